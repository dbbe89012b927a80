package parser

import (
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Component is a control-plane program.
type Component string

// The components. A combined log, such as that of k3s, counts as APIServer,
// apart from etcd's records in it.
const (
	APIServer         Component = "kube-apiserver"
	Etcd              Component = "etcd"
	ControllerManager Component = "kube-controller-manager"
	Scheduler         Component = "kube-scheduler"
	UnknownComponent  Component = Unknown
)

// ComponentOfContainer returns the component that runs in a container of
// exactly this name, or UnknownComponent.
func ComponentOfContainer(name string) Component {
	switch c := Component(name); c {
	case APIServer, Etcd, ControllerManager, Scheduler:
		return c
	case "etcd-manager":
		return Etcd
	default:
		return UnknownComponent
	}
}

// ComponentOfPath guesses from a file, unit or program name. Only the last
// element counts, unless the file lies in a folder named like a container.
func ComponentOfPath(path string) Component {
	elements := strings.Split(strings.ToLower(path), "/")
	if n := len(elements); n > 1 {
		if c := ComponentOfContainer(elements[n-2]); c != UnknownComponent && startsWithDigit(elements[n-1]) {
			return c
		}
	}
	name := elements[len(elements)-1]
	// An audit log may be named after its apiserver, as on kOps and Talos. Its content tells.
	if strings.Contains(name, "apiserver-audit") || strings.Contains(path, "audit/kube/") {
		return UnknownComponent
	}
	// The earliest word wins: the rest may be a node's name or a remark.
	found := UnknownComponent
	at := len(name)
	for _, known := range []struct {
		word      string
		component Component
	}{
		{"apiserver", APIServer},
		{"api-server", APIServer},
		{"etcd", Etcd},
		{"controller-manager", ControllerManager},
		{"scheduler", Scheduler},
	} {
		if i := strings.Index(name, known.word); i >= 0 && i < at {
			found = known.component
			at = i
		}
	}
	return found
}

func startsWithDigit(s string) bool { return s != "" && scan.IsDigit(s[0]) }
