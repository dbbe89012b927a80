package logpath

import (
	"path"
	"regexp"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

var (
	// otherProgram matches the names of programs whose logs could pass for those of the control plane.
	otherProgram = regexp.MustCompile(`(^|[^a-z])(kubelet|kube-proxy|coredns|metrics-server|cloud-controller-manager|` +
		`(openshift|oauth|calico|metrics|aggregated|extension|custom|sample|clustermesh|karmada)-(api-?server|controller-manager)|` +
		`(apiserver|etcd|manager|scheduler)-(operator|guard|cert-|check-endpoints|insecure-readyz|recovery-controller))`)
	// ourControllerManager leaves out NAME-controller-manager and the pods of a
	// Deployment called controller-manager, as most operators are named.
	ourControllerManager = regexp.MustCompile(`(^|[^a-z])(kube|daemon)-controller-manager|^controller-manager([._]|$|-[^-]*$)`)
	// staticPod matches the start of the name of a control-plane pod, which is its container's.
	staticPod = regexp.MustCompile(`^(kube-apiserver|etcd-manager|etcd|kube-controller-manager|kube-scheduler)-`)
)

func isOtherProgram(name string) bool { return otherProgram.MatchString(name) }

func isComponent(container string) bool {
	return parser.ComponentOfContainer(container) != parser.UnknownComponent
}

// containerOfPod returns the main container of a control-plane pod. For any
// other pod it returns the pod's own name.
func containerOfPod(pod string) string {
	m := staticPod.FindStringSubmatch(pod)
	if m == nil || isOtherProgram(pod) {
		return pod
	}
	return m[1]
}

// IsTenant reports whether the directory is that of a pod outside the control plane.
func (d PodDir) IsTenant() bool {
	return !IsSystemNamespace(d.Namespace) || parser.ComponentOfPath(d.Pod) == parser.UnknownComponent
}

// Component returns whose log the file is. Unless Container is set, that is only
// a guess from the name of the file or of its directory.
func (l Location) Component() parser.Component {
	if l.Foreign {
		return parser.UnknownComponent
	}
	if l.Container != "" {
		return parser.ComponentOfContainer(l.Container)
	}
	guess := parser.ComponentOfPath(l.Stem)
	isAnyManager := guess == parser.ControllerManager && strings.Contains(l.name(), "controller-manager")
	if guess == parser.UnknownComponent || isAnyManager && !ourControllerManager.MatchString(l.name()) {
		return parser.ComponentOfContainer(path.Base(path.Dir(l.Stem)))
	}
	return guess
}
