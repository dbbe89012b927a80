package export

import (
	"cmp"
	"regexp"
	"strings"
)

// The components, as the parser names them.
const (
	apiServer         = "kube-apiserver"
	etcd              = "etcd"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"
)

const maxInstance = 256

// writerPaths says where a shape names the program that wrote a line.
type writerPaths struct {
	stream, category, cluster, namespace, pod, container, file, program, host paths
}

// labelsUnder returns the usual names of Kubernetes labels, under each of the prefixes.
func labelsUnder(prefixes ...string) writerPaths {
	under := func(names ...string) paths {
		var all paths
		for _, prefix := range prefixes {
			for _, name := range names {
				all = append(all, prefix+name)
			}
		}
		return all
	}
	return writerPaths{
		stream:    under("cloudwatch.log.stream", "log_stream", "__aws_cloudwatch_log_stream", "aws.cloudwatch.log_stream"),
		category:  under("component_name"),
		cluster:   under("cluster", "cluster_name", "k8s.cluster.name", "k8s_cluster_name"),
		namespace: under("namespace", "namespace_name", "pod_namespace", "k8s.namespace.name", "k8s_namespace_name"),
		pod:       under("pod_name", "pod.name", "k8s.pod.name", "k8s_pod_name", "pod"),
		container: under("container_name", "container.name", "k8s.container.name", "k8s_container_name", "container"),
		file:      under("filename", "log.file.path", "file"),
		program:   under("unit", "component", "app", "service.name", "service_name", "job"),
		host:      under("node_name", "node.name", "k8s.node.name", "host.name", "hostname", "node", "host", "instance"),
	}
}

// writer is what a record says about the program that wrote its line. Any part may be empty.
type writer struct {
	// stream is CloudWatch's, and category is the name that AKS or GKE has for the component.
	stream, category                         string
	cluster, namespace, pod, container, file string
	program, host                            string
	// foreign is set by a shape that can tell another program, whatever the names above say.
	foreign bool
}

// read returns outer with the names that the record gives.
func (p *writerPaths) read(r *record, outer writer) writer {
	name := func(candidates paths, otherwise string) string {
		// "container" is a name in one shape and an object in another.
		if found := r.get(candidates...); found != "" && found[0] != '{' {
			return found
		}
		return otherwise
	}
	return writer{
		stream:    name(p.stream, outer.stream),
		category:  name(p.category, outer.category),
		cluster:   name(p.cluster, outer.cluster),
		namespace: name(p.namespace, outer.namespace),
		pod:       name(p.pod, outer.pod),
		container: name(p.container, outer.container),
		file:      name(p.file, outer.file),
		program:   name(p.program, outer.program),
		host:      name(p.host, outer.host),
	}
}

// componentNames holds the names of containers, units, AKS's categories and GKE's components.
var componentNames = map[string]string{
	apiServer:            apiServer,
	"apiserver":          apiServer,
	"kube-audit":         apiServer,
	"kube-audit-admin":   apiServer,
	etcd:                 etcd,
	"etcd-manager":       etcd,
	controllerManager:    controllerManager,
	"controller-manager": controllerManager,
	scheduler:            scheduler,
	"scheduler":          scheduler,
}

var (
	podLogPath = regexp.MustCompile(`/pods/([^_/]+)_([^_/]+)_[^_/]+/([^/]+)/\d+\.log|` +
		`/containers/([^_/]+)_([^_/]+)_([^/]+)-[0-9a-f]+\.log`)
	// helperPod matches the pods that are named after a component which they only look after.
	helperPod = regexp.MustCompile(`^(etcd|kube-[a-z-]+)-(operator|guard|backup|defrag|proxy)`)
)

// componentOfPrefix recognizes an EKS stream or a static pod, both named COMPONENT-SUFFIX.
func componentOfPrefix(name string) string {
	for _, component := range []string{apiServer, etcd, controllerManager, scheduler} {
		if name == component || strings.HasPrefix(name, component+"-") {
			return component
		}
	}
	return ""
}

func isOtherEKSStream(name string) bool {
	return strings.HasPrefix(name, "authenticator-") || strings.HasPrefix(name, "cloud-controller-manager-")
}

func isEKSStream(name string) bool {
	return strings.HasPrefix(name, "kube-") && componentOfPrefix(name) != "" || isOtherEKSStream(name)
}

// IsSystemNamespace reports whether a namespace can hold the control plane. A
// tenant's pod must not pass for part of it, whatever its name.
func IsSystemNamespace(namespace string) bool {
	return namespace == "kube-system" || strings.HasPrefix(namespace, "openshift-")
}

// withPodOfFile fills in the pod from the path of the file that a shipper read.
func (w writer) withPodOfFile() writer {
	if w.container != "" || w.file == "" {
		return w
	}
	if m := podLogPath.FindStringSubmatch(w.file); m != nil {
		w.namespace = cmp.Or(m[1], m[5])
		w.pod = cmp.Or(m[2], m[4])
		w.container = cmp.Or(m[3], m[6])
	}
	return w
}

func (w writer) isTenant() bool { return w.namespace != "" && !IsSystemNamespace(w.namespace) }

// component returns the writer's component, or none. foreign is set if the writer is known to be another program.
func (w writer) component() (component string, foreign bool) {
	switch {
	case w.foreign, w.isTenant(), isOtherEKSStream(w.stream):
		return "", true
	case w.category != "":
		component = componentNames[w.category]
	case w.container != "":
		// An aggregated apiserver's container is often just "apiserver", so the short names do not count.
		if componentOfPrefix(w.container) != "" {
			component = componentNames[w.container]
		}
	case w.pod != "":
		if !helperPod.MatchString(w.pod) {
			component = componentOfPrefix(w.pod)
		}
	case w.program != "":
		// Such a label may name a distribution or a whole job, so most values say nothing.
		program := strings.TrimSuffix(w.program[strings.LastIndexByte(w.program, '/')+1:], ".service")
		return componentNames[program], strings.Contains(program, "kubelet") || strings.Contains(program, "kube-proxy")
	default:
		return componentOfPrefix(w.stream), false
	}
	return component, component == ""
}

// instance names the writer. No two components get the same name.
func (w writer) instance(component string) string {
	own := cmp.Or(w.pod, w.stream)
	program := cmp.Or(component, w.container, w.program, w.file)
	var parts []string
	for _, part := range []string{w.cluster, cmp.Or(own, w.host)} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if program != "" && (own == "" || !strings.Contains(own, component)) {
		parts = append(parts, program)
	}
	name := strings.Join(parts, "/")
	return name[:min(len(name), maxInstance)]
}

// describe sets the entry's component and instance. Its text must be set.
func (w writer) describe(e *Entry) {
	w = w.withPodOfFile()
	e.Component, e.Foreign = w.component()
	if isAuditEvent(e.Text) && !w.isTenant() {
		// Only an apiserver writes these, though a sidecar or an agent may be what prints them.
		e.Foreign = false
		if e.Component == "" && w.instance("") != "" {
			e.Component = apiServer
		}
	}
	e.Instance = w.instance(e.Component)
}

// isAzureAudit reports whether the entry is in one of the two categories of AKS that overlap.
func (w writer) isAzureAudit() bool { return strings.HasPrefix(w.category, "kube-audit") }
