package identity

import (
	"path"
	"regexp"
	"strings"
)

// Place is what the path of a log says about its node.
type Place struct {
	// Node is set if a pod's name or a bundle's layout proves it.
	Node string
	// Path is that of the log. Its names may hint at a node.
	Path string
	// Tree is the folder that holds the files of one machine, such as the one
	// above the kubelet's pods. It ends in a slash, and is empty if the path shows none.
	Tree string
	// IsExcerpt marks a log that holds only parts of runs. Starts and stops are missing
	// from it, and its end says nothing of when the other logs were saved.
	IsExcerpt bool
}

// nodeInPath matches the layouts that name a node, which is the first group.
var nodeInPath = []*regexp.Regexp{
	// analyze --cluster
	regexp.MustCompile(`/nodes/([^/]+)/[^/]+$`),
	// must-gather
	regexp.MustCompile(`/audit_logs/kube-apiserver/([^/]+)-audit\.log$`),
	// talosctl support
	regexp.MustCompile(`/([^/]+)/(?:service-logs|kubernetes-logs/kube-system)/[^/]+$`),
}

// kubeletTree matches the folder above the kubelet's logs.
var kubeletTree = regexp.MustCompile(`^(.*?/)(?:var/log/)?(?:pods/[^/]+/[^/]+|containers)/[^/]+$`)

// excerptPath matches OpenShift's termination log, which holds only what an apiserver
// logged while it stopped, and the last lines of a pod that Insights saved at some time.
var excerptPath = regexp.MustCompile(`/kube-apiserver/(?:[^/]+-)?termination\.log$|/config/pod/[^/]+/logs/[^/]+/[^/]+$`)

// Place returns what the path says about the node.
func (l Location) Place() Place {
	place := Place{Path: l.Log, Tree: l.Bundle, IsExcerpt: excerptPath.MatchString(l.Log)}
	if m := kubeletTree.FindStringSubmatch(l.Stem); m != nil && l.Pod != "" {
		place.Tree = m[1]
	}
	_, place.Node = OfPod(l.Pod)
	for _, layout := range nodeInPath {
		if m := layout.FindStringSubmatch(l.Log); m != nil && place.Node == "" {
			place.Node = m[1]
		}
	}
	return place
}

// PlaceOfContainer is for a container's directory under the pod log directory of
// this machine. Every other file of the machine is on its node too.
func PlaceOfContainer(dir string) Place {
	pod, _ := ParsePodDir(path.Base(path.Dir(dir)))
	_, node := OfPod(pod.Pod)
	return Place{Node: node, Path: dir, Tree: "/"}
}

const (
	componentWord = `(?:(?:kube-system[-_]|openshift-)?(?:kube-)?(?:api-?server(?:-audit)?|controller-manager|scheduler)|` +
		`(?:kube-system[-_])?etcd|audit|k3s|rke2|journal|syslog|messages)`
	remarkWord = `(?:previous|prev|current|later|earlier|before|after|old|new|full|all|copy|errors|outage|incident|crash|logs?|` +
		`\(\d+\)|20\d\d-?\d\d-?\d\d[\dtz_.:-]*)`
)

var (
	extensions      = regexp.MustCompile(`(\.(log|txt|out|jsonl?|tar|tgz|zip|gz|xz|zst|bz2))+$`)
	remarks         = regexp.MustCompile(`((^|[-_. ]+)` + remarkWord + `)+$`)
	componentAround = regexp.MustCompile(`^` + componentWord + `([-_.]+|$)|[-_.]+` + componentWord + `$`)
	// sosreport and Rancher's collector name a bundle after its host.
	bundleOfHost = regexp.MustCompile(`^sosreport-(.+?)(?:-\d{6,})?-20\d\d-?\d\d-?\d\d|^(.+)-20\d\d-\d\d-\d\d_\d\d_\d\d_\d\d$`)
	// plainFolder matches the folders that lie between a node's own and its logs.
	plainFolder = regexp.MustCompile(`^(var|logs?|pods|containers|kubernetes|kube|kube-system|journald|systemlogs|` + componentWord + `)$`)

	// numberedHost matches the names that only a machine has.
	numberedHost = regexp.MustCompile(`(^|-)((cp|master|control-?plane|ctrl|controller|node|server|srv|host|vm)-?\d{1,3}[a-z]?|` +
		`ip(-\d{1,3}){4}|i-[0-9a-f]{17})($|-|\.[a-z])|^(etcd|m|n)\d{1,2}$|^\d{1,3}(\.\d{1,3}){3}$`)
	// roleOfHost matches the words that show a machine if they stand beside a component's name.
	roleOfHost = regexp.MustCompile(`(^|-)(master|control-?plane|minikube)`)
	hostName   = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)
)

// hint is a name in a path that may be a node's.
type hint struct {
	name string
	// isHost is set if the name looks like that of a machine.
	isHost bool
}

// hints returns the file's name without its component and remarks, and then the
// nearest folder that is not named after what it holds. Either may be missing.
func (p Place) hints() []hint {
	dir, file := path.Split(strings.ToLower(p.Path))
	name := withoutRemarks(file)
	rest := withoutRemarks(componentAround.ReplaceAllString(name, ""))
	isPodName := rest != name && roleOfHost.MatchString(rest)

	dir = path.Clean(dir)
	for plainFolder.MatchString(path.Base(dir)) {
		dir = path.Dir(dir)
	}
	var hints []hint
	for _, h := range []hint{{name: rest, isHost: isPodName || numberedHost.MatchString(rest)}, folderHint(dir), folderHint(p.Tree)} {
		if hostName.MatchString(h.name) {
			hints = append(hints, h)
		}
	}
	return hints
}

func folderHint(dir string) hint {
	name := extensions.ReplaceAllString(strings.ToLower(path.Base(dir)), "")
	if m := bundleOfHost.FindStringSubmatch(name); m != nil {
		return hint{name: m[1] + m[2], isHost: true}
	}
	name = withoutRemarks(name)
	return hint{name: name, isHost: numberedHost.MatchString(name)}
}

func withoutRemarks(name string) string {
	return remarks.ReplaceAllString(extensions.ReplaceAllString(name, ""), "")
}
