package parser

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// A supervisor is the program by which a distribution such as k3s runs the
// control plane and its datastore. It logs with logrus.

var supervisorCaller = []byte("supervisor")

// isSupervisor takes a program's name in a journal, or a supervisor's name for its child.
func isSupervisor(program []byte) bool { return identity.IsSupervisor(string(program)) }

// revealsServer reports whether only the supervisor of a control plane logs this message. That of a worker node does not.
func revealsServer(message []byte) bool {
	return scan.HasAnyPrefix(message,
		"Starting k3s v", "Starting rke2 v", "Running kube-apiserver", "Kine available", "Slow SQL", "error in txn",
		"Failed to test data store", "Failed to test etcd", "Failed to check local etcd", "Waiting for etcd server", "apiserver panic",
		"apiserver exited", "Waiting for API server to become", "Polling for API server readiness", "Pod for kube-apiserver",
	)
}

// SupervisesServer reports whether an emitter has shown that it is the supervisor of a control plane,
// even if its records have no component. That of a worker node has the same name, but never calls etcd.
func (p *Parser) SupervisesServer(emitter string) bool {
	return slices.ContainsFunc(p.streams, func(s *stream) bool { return s.who.supervisor && s.who.usesEtcd && s.who.name == emitter })
}

// logrusRecord counts a supervisor's record and looks for its event. It reports
// whether the record was one: containerd and Docker log with logrus too.
func (p *Parser) logrusRecord(r *record.Record) bool {
	who := p.current.who
	if revealsServer(r.Message) && !who.foreign() {
		who.supervisor = true
		who.infer(APIServer)
	}
	// A supervisor that fails at once logs nothing to know it by.
	mayBeFailedStart := who.name == "" && r.Severity == record.Fatal
	if !who.isControlPlane() && !mayBeFailedStart {
		return false
	}
	if scan.HasAnyPrefix(r.Message, "Starting temporary etcd", "Starting etcd for ", "Starting k3s v", "Starting rke2 v") {
		who.temporaryEtcd = scan.HasPrefix(r.Message, "Starting temporary etcd")
	}
	if r.Stamp.Format == clock.None {
		r.Stamp = p.stampOfFrame()
	}
	p.count(who.component, r)
	p.takeZone(r.Stamp)
	p.applyRules(r)
	return true
}

// wrappedLine parses a child's line in a stream of its own.
func (p *Parser) wrappedLine(w framing.Wrapped) {
	outer := p.current
	outer.who.supervisor = true
	var buffer [128]byte
	name := append(buffer[:0], outer.who.name...)
	if len(name) > 0 {
		name = append(name, ' ')
	}
	name = append(name, w.Child...)
	name = name[:min(len(name), scan.MaxText)]
	var child *stream
	switch i := slices.IndexFunc(p.streams, func(s *stream) bool { return s.who.name == string(name) }); {
	case i >= 0:
		child = p.streams[i]
	case len(p.streams) < maxEmitters:
		child = p.addStream(emitterOfChild(string(name), w.Child))
		child.who.writer.Host = outer.who.writer.Host
	default:
		return
	}
	p.use(child)
	p.writtenLine(w.Line)
	p.use(outer)
}

// emitterOfChild knows the names that k0s and vcluster give their children. Any other child is foreign.
func emitterOfChild(name string, child []byte) *emitter {
	component := identity.OfProgram(string(child))
	switch string(child) {
	case "k3s", "k0s", "kine", "konnectivity":
		component = APIServer
	}
	return &emitter{
		name: name, component: component, named: true, child: true,
		supervisor: isSupervisor(child),
		helper:     string(child) == "konnectivity",
	}
}
