package parser

import (
	"bytes"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// emitter is one program that writes to the log, and what is known about it.
type emitter struct {
	name   string
	writer identity.Writer
	// component wrote the klog records. Unless it is named, by the caller or by
	// the framing, it is inferred from them.
	component Component
	named     bool
	// etcd is set once a record could only have come from an etcd server.
	etcd bool
	// usesEtcd is set once it has logged in the format of etcd and its client.
	usesEtcd bool
	// supervisor is set once the program is known to run a control plane or its datastore.
	supervisor bool
	// child is set if its lines come wrapped in the records of a supervisor.
	child bool
	// helper is set for a program whose own errors say little of the control plane. Only those that fit a rule matter.
	helper bool
	// temporaryEtcd is set while k3s or RKE2 runs etcd alone, only to read from it before the real start.
	temporaryEtcd bool
	// exiting is set from a fatal record until the next record. What a program prints then is its stack or its usage.
	exiting bool
	// sieved counts the records that the Sieve has seen, and key is that of the last.
	sieved int
	key    []byte
}

func newEmitter(name string, c Component) *emitter {
	return &emitter{name: name, component: c, named: c != UnknownComponent}
}

// emitterOfFrame knows a program by the name of its container, or by its name in the journal.
func emitterOfFrame(name string, f *framing.Frame) *emitter {
	if f.Container != nil {
		return newEmitter(name, identity.OfContainer(string(f.Container)))
	}
	program := scan.Text(f.Program)
	if identity.IsOtherProgram(program) || identity.IsRuntime(program) {
		return &emitter{name: name, component: UnknownComponent, named: true}
	}
	return newEmitter(name, identity.OfPath(program))
}

// hostOfFrame returns the node that the name of a frame's emitter holds, if any.
func hostOfFrame(name string, f *framing.Frame) string {
	switch {
	case f.Exported:
		return f.Node
	case f.Container != nil:
		return identity.NodeOfPodIn(name)
	case f.Program == nil:
		return name
	default:
		// A journal gives "HOST PROGRAM", or only the program.
		return strings.TrimSpace(strings.TrimSuffix(name, string(f.Program)))
	}
}

// foreign reports whether the program shares the control plane's libraries, and so its messages, but is no part of it.
func (e *emitter) foreign() bool { return e.named && e.component == UnknownComponent }

// isControlPlane reports whether the program is known to be a part of the control plane.
func (e *emitter) isControlPlane() bool {
	return e.component != UnknownComponent || e.etcd || e.supervisor
}

// isCombined reports whether the program may run several components, as k3s does.
func (e *emitter) isCombined() bool { return e.supervisor || !e.named && e.name != "" }

// isSettled reports whether no further evidence can change the component.
func (e *emitter) isSettled() bool { return e.named || e.component == APIServer }

// infer takes evidence about the component. In a combined log the apiserver wins.
func (e *emitter) infer(c Component) {
	if !e.named && (c == APIServer || e.component == UnknownComponent) {
		e.component = c
	}
}

// inferFromRecord knows a component by what only it logs.
func (e *emitter) inferFromRecord(r *record.Record) {
	if e.isSettled() {
		return
	}
	file := r.File()
	switch string(file) {
	case "options.go", "server.go", "controller.go", "handler.go", "watcher.go":
		// Every component has files of these names.
		if scan.HasAnyPrefix(r.Message,
			"external host was not specified", "quota admission added", "Adding GroupVersion", "watch chan error",
		) {
			e.infer(APIServer)
		}
	default:
		e.infer(componentOfFile(file))
	}
}

// componentOfFile knows the source files that only one component has.
func componentOfFile(file []byte) Component {
	switch string(file) {
	case "cacher.go", "dispatcher.go", "apf_controller.go", "storage_rbac.go", "storage_scheduling.go",
		"crd_finalizer.go", "autoregister_controller.go", "apiservice_controller.go", "aggregator.go",
		"available_controller.go", "remote_available_controller.go", "alloc.go", "cidrallocator.go":
		return APIServer
	case "garbagecollector.go", "replica_set.go", "deployment_controller.go", "job_controller.go",
		"node_lifecycle_controller.go", "resource_quota_monitor.go", "resource_quota_controller.go",
		"namespace_controller.go", "endpointslice_controller.go", "attach_detach_controller.go":
		return ControllerManager
	case "schedule_one.go", "scheduling_queue.go", "eventhandlers.go":
		return Scheduler
	default:
		return UnknownComponent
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
