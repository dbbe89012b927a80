package parser

import (
	"bytes"
	"strings"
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
	// The earliest word wins: the rest may be a node's name or a remark.
	found, at := UnknownComponent, len(name)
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
			found, at = known.component, i
		}
	}
	return found
}

func startsWithDigit(s string) bool { return s != "" && isDigit(s[0]) }

// emitter is one program that writes to the log, and what is known about it.
type emitter struct {
	name string
	// component wrote the klog records. Unless it is named, by the caller or by
	// the framing, it is inferred from them.
	component Component
	named     bool
	// etcd is set once a record could only have come from an etcd server.
	etcd bool
}

func newEmitter(name string, c Component) *emitter {
	return &emitter{name: name, component: c, named: c != UnknownComponent}
}

// emitterOfProgram knows a program by its name in the journal.
func emitterOfProgram(name, program string) *emitter {
	if strings.Contains(program, "kubelet") || strings.Contains(program, "kube-proxy") {
		return &emitter{name: name, component: UnknownComponent, named: true}
	}
	return newEmitter(name, ComponentOfPath(program))
}

// foreign reports whether the program shares the control plane's libraries, and so its messages, but is no part of it.
func (e *emitter) foreign() bool { return e.named && e.component == UnknownComponent }

// infer takes evidence about the component. In a combined log the apiserver wins.
func (e *emitter) infer(c Component) {
	if !e.named && (c == APIServer || e.component == UnknownComponent) {
		e.component = c
	}
}

// inferFromRecord knows a component by what only it logs.
func (e *emitter) inferFromRecord(r *record) {
	if e.named || e.component == APIServer {
		return
	}
	switch string(r.file()) {
	case "cacher.go", "dispatcher.go", "apf_controller.go", "storage_rbac.go", "storage_scheduling.go",
		"crd_finalizer.go", "autoregister_controller.go", "apiservice_controller.go", "aggregator.go",
		"available_controller.go", "remote_available_controller.go", "alloc.go", "cidrallocator.go":
		e.infer(APIServer)
	case "garbagecollector.go", "replica_set.go", "deployment_controller.go", "job_controller.go",
		"node_lifecycle_controller.go", "resource_quota_monitor.go", "resource_quota_controller.go",
		"namespace_controller.go", "endpointslice_controller.go", "attach_detach_controller.go":
		e.infer(ControllerManager)
	case "schedule_one.go", "scheduling_queue.go", "eventhandlers.go":
		e.infer(Scheduler)
	case "options.go", "server.go", "controller.go", "handler.go", "watcher.go":
		if hasAnyPrefix(r.message, "external host was not specified", "quota admission added", "Adding GroupVersion", "watch chan error") {
			e.infer(APIServer)
		}
	}
}

// isEtcdPackage reports whether a zap caller or a capnslog package is etcd's
// own. Other programs use both formats too.
func isEtcdPackage(name []byte) bool {
	name, _, _ = bytes.Cut(name, []byte("/"))
	switch string(name) {
	case "etcdserver", "etcdmain", "embed", "mvcc", "raft", "rafthttp", "traceutil", "v3rpc", "wal", "txn", "etcdhttp":
		return true
	}
	return false
}
