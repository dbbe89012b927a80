// Package identity says whose log a log is: which component wrote it, on which
// node, and in which run. It goes by names alone, such as those of files, pods,
// units and streams, and does no I/O.
package identity

import (
	"regexp"
	"slices"
	"strings"
)

// Component is a control-plane program.
type Component string

// The components. A combined log, such as that of k3s, counts as APIServer, apart from etcd's records in it.
const (
	APIServer         Component = "kube-apiserver"
	Etcd              Component = "etcd"
	ControllerManager Component = "kube-controller-manager"
	Scheduler         Component = "kube-scheduler"
	// Audit is the component of audit events, also where kube-apiserver writes them to its own log.
	Audit   Component = "audit"
	Unknown Component = "unknown"
)

// program lists the names under which a component runs.
type program struct {
	component Component
	// containers also start the names of its static pods and of its streams on EKS. The longest comes first.
	containers []string
	// shortNames are what supervisors, managed clusters and people call it.
	shortNames []string
}

var programs = []program{
	{APIServer, []string{"kube-apiserver"}, []string{"apiserver", "api-server", "kube-audit-admin", "kube-audit"}},
	{Etcd, []string{"etcd-manager", "etcd"}, []string{"etcd"}},
	{ControllerManager, []string{"kube-controller-manager"}, []string{"controller-manager"}},
	{Scheduler, []string{"kube-scheduler"}, []string{"scheduler"}},
}

var (
	// otherProgram matches the names of programs whose logs could pass for those of the control plane.
	otherProgram = regexp.MustCompile(`(^|[^a-z])(kubelet|kube-proxy|coredns|metrics-server|cloud-controller-manager|descheduler|` +
		`(openshift|oauth|calico|metrics|aggregated|extension|custom|sample|clustermesh|karmada)-(api-?server|controller-manager)|` +
		`(apiserver|etcd|manager|scheduler)-(operator|guard|cert-|check-endpoints|insecure-readyz|recovery-controller)|` +
		`apiserver-startup-monitor|etcd-quorum-guard)|^apiserver-watcher`)
	// helperPod matches the pods that are named after a component which they only look after.
	helperPod = regexp.MustCompile(`^(etcd|kube-[a-z-]+)-(backup|defrag|proxy)`)
	// replicaSuffix is what a StatefulSet or a Deployment adds to the names of its pods, in place of a node.
	replicaSuffix = regexp.MustCompile(`^(\d+|[b-df-hj-np-tv-xz2-9]{6,10}-[b-df-hj-np-tv-xz2-9]{5})$`)
	// ourControllerManager leaves out NAME-controller-manager and the pods of a
	// Deployment called controller-manager, as most operators are named.
	ourControllerManager = regexp.MustCompile(`(^|[^a-z])(kube|daemon)-controller-manager|^controller-manager([._]|$|-[^-]*$)`)
)

// IsOtherProgram reports whether the name of a file, pod or unit shows a program
// that logs as the control plane does, but is no part of it.
func IsOtherProgram(name string) bool { return otherProgram.MatchString(name) }

// IsRuntime reports whether a program in a journal is a container runtime.
func IsRuntime(program string) bool {
	return strings.Contains(program, "containerd") || strings.Contains(program, "dockerd") || program == "crio"
}

// OnlyStartsPods reports whether an emitter of a journal is RKE2's supervisor. Its records count
// as the apiserver's, as those of k3s do, but the apiserver runs in a pod with a log of its own.
func OnlyStartsPods(emitter string) bool { return strings.HasSuffix(emitter, " rke2") }

// IsSupervisor reports whether a program runs a control plane or its datastore, as k3s does.
func IsSupervisor(program string) bool {
	switch program {
	case "k3s", "rke2", "k0s", "kine", "vcluster":
		return true
	default:
		return strings.Contains(program, "dqlite") || strings.Contains(program, "kubelite")
	}
}

// OfContainer returns the component that runs in a container of exactly this name.
// An aggregated apiserver's container is often just "apiserver", so short names do not count.
func OfContainer(name string) Component {
	for _, p := range programs {
		if slices.Contains(p.containers, name) {
			return p.component
		}
	}
	return Unknown
}

// OfLabel returns the component that has this name in flags and labels.
func OfLabel(name string) Component {
	if name == string(Audit) {
		return Audit
	}
	return OfContainer(name)
}

// OfProgram returns the component that has exactly this name as a container, a
// unit, a supervisor's child, a category of AKS or a component of GKE.
func OfProgram(name string) Component {
	for _, p := range programs {
		if slices.Contains(p.containers, name) || slices.Contains(p.shortNames, name) {
			return p.component
		}
	}
	return Unknown
}

// OfPod reads the name of a static pod or of a stream on EKS, which are both
// COMPONENT-NODE. The node is empty if the name is only the component's.
func OfPod(name string) (component Component, node string) {
	if IsOtherProgram(name) || helperPod.MatchString(name) {
		return Unknown, ""
	}
	// Of OpenShift's static pods, only the scheduler's has a prefix.
	name = strings.Replace(name, "openshift-kube-scheduler", "kube-scheduler", 1)
	for _, p := range programs {
		for _, container := range p.containers {
			if node, found := strings.CutPrefix(name, container+"-"); found || name == container {
				return p.component, nodeOfPod(container, node)
			}
		}
	}
	return Unknown, ""
}

// NodeOfPodIn finds the node in a name such as "POD/CONTAINER" or "NAMESPACE POD CONTAINER".
func NodeOfPodIn(name string) string {
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ' ' }) {
		if _, node := OfPod(part); node != "" {
			return node
		}
	}
	return ""
}

// nodeOfPod takes what follows the container's name in the name of a pod or a stream.
func nodeOfPod(container, rest string) string {
	if rest == container || replicaSuffix.MatchString(rest) {
		return ""
	}
	// kOps has two etcd clusters, and EKS a second stream for each apiserver.
	for _, role := range []string{"main-", "events-"} {
		if container == "etcd-manager" {
			rest = strings.TrimPrefix(rest, role)
		}
	}
	return strings.TrimPrefix(rest, "audit-")
}

// OfPath guesses from the name of a file or a unit. Only the last element
// counts, unless it is a container's numbered file.
func OfPath(path string) Component {
	elements := strings.Split(strings.ToLower(path), "/")
	name := elements[len(elements)-1]
	if n := len(elements); n > 1 && startsWithDigit(name) && OfContainer(elements[n-2]) != Unknown {
		return OfContainer(elements[n-2])
	}
	// An audit log may be named after its apiserver, as on kOps and Talos. Its content tells.
	isAuditLog := strings.Contains(name, "apiserver-audit") || strings.Contains(path, "audit/kube/")
	if isAuditLog || IsOtherProgram(name) {
		return Unknown
	}
	// The earliest word wins: the rest may be a node's name or a remark.
	found := Unknown
	earliest := len(name)
	for _, p := range programs {
		for _, word := range p.shortNames {
			if at := strings.Index(name, word); at >= 0 && at < earliest && !strings.Contains(word, "audit") {
				found = p.component
				earliest = at
			}
		}
	}
	return found
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

const kubeSystem = "kube-system"

// IsSystemNamespace reports whether a namespace can hold the control plane. A
// tenant's pod must not pass for part of it, whatever its name.
func IsSystemNamespace(namespace string) bool {
	return namespace == kubeSystem || strings.HasPrefix(namespace, "openshift-")
}

// IsControlPlane reports whether a container is part of the control plane.
func IsControlPlane(namespace, container string) bool {
	return IsSystemNamespace(namespace) && OfContainer(container) != Unknown
}
