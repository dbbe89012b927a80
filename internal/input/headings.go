package input

import (
	"bytes"
	"regexp"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// sectionFormat is a way of putting the logs of several containers in one text.
type sectionFormat struct {
	// mark is in every heading, and is quick to look for.
	mark string
	// parse reads a line that may be a heading.
	parse func(line []byte) (heading, bool)
	// proof matches a heading that no other kind of text has.
	proof *regexp.Regexp
	// withoutLogs describes such a text that has no log of the control plane.
	withoutLogs string
	// preambleIsForeign is set if the tool writes a log of its own before the
	// first heading. That part then counts only if its content shows a component.
	preambleIsForeign bool
}

// heading starts a section.
type heading struct {
	title                     string
	namespace, pod, container string
	// endMarker, if set, ends the section before the next heading.
	endMarker string
	// linePrefix stands before each line of the section.
	linePrefix string
}

func (h heading) isControlPlane() bool { return identity.IsControlPlane(h.namespace, h.container) }

var clusterInfoHeading = regexp.MustCompile(`^\s*==== START (logs for container (\S+) of pod (\S+)/(\S+) ====)\s*$`)

// clusterInfoFormat is that of `kubectl cluster-info dump`.
var clusterInfoFormat = sectionFormat{
	mark:        "==== START logs for container ",
	parse:       parseClusterInfoHeading,
	proof:       clusterInfoHeading,
	withoutLogs: "a cluster-info dump without the logs of control-plane pods, which a managed cluster does not show",
}

func parseClusterInfoHeading(line []byte) (heading, bool) {
	m := clusterInfoHeading.FindStringSubmatch(string(line))
	if m == nil {
		return heading{}, false
	}
	h := heading{container: m[2], namespace: m[3], pod: m[4], endMarker: "==== END " + m[1]}
	h.title = h.namespace + "/" + h.pod + "/" + h.container
	return h, true
}

// startsLikeClusterInfo recognizes the list of nodes, as JSON or YAML, that may fill the head of a dump.
func startsLikeClusterInfo(head []byte) bool {
	start := head[:min(len(head), bufferSize)]
	return bytes.Contains(start, []byte(`"NodeList"`)) || bytes.Contains(start, []byte("kubeletVersion:"))
}

// minikube heads a section with "==> NAME [ID] <==". The oldest versions have no
// ID, and many put "* " before the heading, or before every line.
var minikubeHeading = regexp.MustCompile(`^\s*(\* )?==> (([^\[]+?)(?: \[[^\]]*\])?) <==\s*$`)

// minikubeFormat is that of `minikube logs`. head and tail write such headings
// too, with the names of files, so the proof asks for one of minikube's own.
var minikubeFormat = sectionFormat{
	mark:  "==> ",
	parse: parseMinikubeHeading,
	proof: regexp.MustCompile(`^\s*(\* )?==> (Audit|Last Start|Docker|CRI-O|containerd|container status|describe nodes|dmesg|kernel|` +
		`coredns|kube-addon-manager|storage-provisioner|\S+ \["?[0-9a-f]{12,64}"?\]) <==\s*$`),
	withoutLogs:       "the output of minikube logs without a section of the control plane, whose containers may never have started",
	preambleIsForeign: true,
}

func parseMinikubeHeading(line []byte) (heading, bool) {
	m := minikubeHeading.FindStringSubmatch(string(line))
	if m == nil {
		return heading{}, false
	}
	// A heading names no namespace, but minikube lists only its own containers.
	return heading{title: m[2], namespace: "kube-system", container: m[3], linePrefix: m[1]}, true
}

// findSections returns the format of a text that has sections, and what precedes the first.
func findSections(head []byte) (format sectionFormat, preamble []byte, found bool) {
	for _, format := range []sectionFormat{clusterInfoFormat, minikubeFormat} {
		if preamble, found := format.preamble(head); found {
			return format, preamble, true
		}
	}
	return sectionFormat{}, nil, false
}

func (f sectionFormat) preamble(head []byte) (preamble []byte, found bool) {
	if !bytes.Contains(head, []byte(f.mark)) {
		return nil, false
	}
	size := 0
	inSections := false
	for line := range bytes.Lines(head) {
		if _, isHeading := f.heading(line); isHeading {
			if f.proof.Match(line) {
				return head[:size], true
			}
			inSections = true
		}
		if !inSections {
			size += len(line)
		}
	}
	return nil, false
}

func (f sectionFormat) heading(line []byte) (heading, bool) {
	if len(line) > longestMarker || !bytes.Contains(line, []byte(f.mark)) {
		return heading{}, false
	}
	return f.parse(line)
}
