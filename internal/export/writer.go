package export

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// label is one of the things that a record may say about the program that wrote its line.
type label int

const (
	streamLabel   label = iota // CloudWatch's
	categoryLabel              // the name that AKS or GKE has for the component
	clusterLabel
	namespaceLabel
	podLabel
	containerLabel
	fileLabel
	programLabel
	hostLabel
	labelCount
)

// labels holds the values, still escaped. Any may be empty.
type labels [labelCount][]byte

// labelTable has the paths of each label, best first.
type labelTable [labelCount]paths

// usualLabels are the names that log stores and shippers use.
var usualLabels = labelTable{
	streamLabel: {
		"cloudwatch.log.stream", "aws.log.stream.names", "log_stream", "__aws_cloudwatch_log_stream", "aws.cloudwatch.log_stream",
	},
	categoryLabel:  {"component_name"},
	clusterLabel:   {"cluster", "cluster_name", "k8s.cluster.name", "k8s_cluster_name"},
	namespaceLabel: {"namespace", "namespace_name", "pod_namespace", "k8s.namespace.name", "k8s_namespace_name"},
	podLabel:       {"pod_name", "pod.name", "k8s.pod.name", "k8s_pod_name", "pod"},
	containerLabel: {"container_name", "container.name", "k8s.container.name", "k8s_container_name", "container"},
	fileLabel:      {"filename", "log.file.path", "file"},
	programLabel:   {"unit", "component", "app", "service.name", "service_name", "job"},
	hostLabel:      {"node_name", "node.name", "k8s.node.name", "host.name", "hostname", "node", "host", "instance"},
}

// labelPaths is a labelTable by path, since a record has fewer fields than the table has paths.
type labelPaths map[string]rankedLabel

type rankedLabel struct {
	label label
	rank  int
}

func labelsAt(table labelTable) labelPaths { return table.under("") }

// labelsUnder returns the usual labels under each of the prefixes, of which the first is best.
func labelsUnder(prefixes ...string) labelPaths { return usualLabels.under(prefixes...) }

func (t *labelTable) under(prefixes ...string) labelPaths {
	all := labelPaths{}
	for _, prefix := range slices.Backward(prefixes) {
		for l, names := range t {
			for _, name := range slices.Backward(names) {
				all[prefix+name] = rankedLabel{label: label(l), rank: len(all)}
			}
		}
	}
	return all
}

// read sets the labels that the record gives.
func (p labelPaths) read(r *record, values *labels) {
	var ranks [labelCount]int
	for i := range r.fields {
		f := &r.fields[i]
		found, isLabel := p[string(f.path)]
		// "container" is a name in one shape and an object in another.
		if isLabel && len(f.data) > 0 && f.data[0] != '{' && found.rank >= ranks[found.label] {
			ranks[found.label] = found.rank
			values[found.label] = f.data[:min(len(f.data), scan.MaxText)]
		}
	}
}

// writer is the program that wrote a line.
type writer struct {
	// name is empty if the export does not tell writers apart. No two components get the same.
	name      string
	hash      uint64
	component identity.Component
	node      string
	// foreign is set if the writer is known to be no part of the control plane.
	foreign bool
}

// writers remembers what labels mean, since a few sets of them stand on all records.
type writers struct {
	known map[string]*writer
	key   []byte
}

func (ws *writers) of(values *labels, ofAuditEvent bool) *writer {
	const maxKnown = 4096
	ws.key = ws.key[:0]
	for _, value := range values {
		ws.key = append(append(ws.key, value...), 0)
	}
	if ofAuditEvent {
		ws.key = append(ws.key, 0)
	}
	if w := ws.known[string(ws.key)]; w != nil {
		return w
	}
	if ws.known == nil || len(ws.known) == maxKnown {
		ws.known = map[string]*writer{}
	}
	w := namesOf(values).writer(ofAuditEvent)
	ws.known[string(ws.key)] = w
	return w
}

// names are labels as text.
type names [labelCount]string

func namesOf(values *labels) *names {
	var n names
	var buffer []byte
	for l, value := range values {
		// The Collector gives a stream's name in an array.
		for first := range jsonscan.Elements(value) {
			value = bytes.Trim(first, `"`)
			break
		}
		n[l] = string(bytes.TrimSpace(jsonscan.Unescape(&buffer, value)))
	}
	if file := identity.Locate(n[fileLabel]); n[containerLabel] == "" && file.Container != "" {
		n[namespaceLabel] = file.Namespace
		n[podLabel] = file.Pod
		n[containerLabel] = file.Container
	}
	return &n
}

func (n *names) writer(ofAuditEvent bool) *writer {
	w := &writer{component: identity.Unknown, foreign: true}
	if isTenant := n[namespaceLabel] != "" && !identity.IsSystemNamespace(n[namespaceLabel]); !isTenant {
		w.component, w.foreign = n.component()
		// Only an apiserver writes audit events, though a sidecar or an agent may be what prints them.
		if ofAuditEvent && n.name(identity.Unknown) != "" {
			w.component = identity.APIServer
			w.foreign = false
		}
	}
	w.name = n.name(w.component)
	w.hash = xxhash.Sum64String(w.name)
	w.node = scan.Text([]byte(n.node()))
	return w
}

func (n *names) node() string {
	_, node := identity.OfPod(cmp.Or(n[podLabel], n[streamLabel]))
	node = cmp.Or(node, n[hostLabel])
	if node == "" && n[categoryLabel] != "" {
		// GKE names no instance, so a cluster's whole control plane counts as one node.
		return n[clusterLabel]
	}
	return node
}

// component goes by the most exact name. foreign is set if that shows another program.
func (n *names) component() (component identity.Component, foreign bool) {
	switch {
	case isOtherEKSStream(n[streamLabel]):
		component = identity.Unknown
	case n[categoryLabel] != "":
		component = identity.OfProgram(n[categoryLabel])
	case n[containerLabel] != "":
		component = identity.OfContainer(n[containerLabel])
	case n[podLabel] != "":
		component, _ = identity.OfPod(n[podLabel])
	default:
		// Such labels may name a distribution, a whole job or a machine, so most values say nothing.
		program := strings.TrimSuffix(path.Base(n[programLabel]), ".service")
		component, _ = identity.OfPod(n[streamLabel])
		if component == identity.Unknown {
			component = identity.OfProgram(program)
		}
		return component, identity.IsOtherProgram(program)
	}
	return component, component == identity.Unknown
}

func (n *names) name(component identity.Component) string {
	own := cmp.Or(n[podLabel], n[streamLabel])
	program := string(component)
	if component == identity.Unknown {
		program = cmp.Or(n[containerLabel], n[programLabel], n[fileLabel], n[categoryLabel])
	}
	if own != "" && (component == identity.Unknown || strings.Contains(own, program)) {
		program = ""
	}
	parts := slices.DeleteFunc([]string{n[clusterLabel], cmp.Or(own, n[hostLabel]), program}, func(part string) bool { return part == "" })
	return scan.Text([]byte(strings.Join(parts, "/")))
}

func isOtherEKSStream(name string) bool {
	return strings.HasPrefix(name, "authenticator-") || strings.HasPrefix(name, "cloud-controller-manager-")
}

func isEKSStream(name string) bool {
	component, node := identity.OfPod(name)
	return strings.HasPrefix(name, "kube-") && component != identity.Unknown && node != "" || isOtherEKSStream(name)
}
