package parser

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// maxDoubtfulLines is how many lines of one message may start with "Error: ". More are a crash loop.
const maxDoubtfulLines = 16

// doubtfulLine starts with "Error: " and follows a klog record. It is either the last words of a
// process or a further line of that record's message, and only what comes next tells which.
type doubtfulLine struct {
	text      []byte
	line      int64
	stamp     clock.Stamp
	frameTime []byte
}

// bareRecord takes what may be the last words of a process. It reports whether
// they were a component's, since any program could print them.
func (p *Parser) bareRecord(r *record.Record) bool {
	s := p.current
	isFlagError := record.IsFlagError(r.Message)
	// A component that refuses its flags logs nothing else to know it by.
	mayBeFailedStart := s.who.name == "" && isFlagError
	if !s.who.isControlPlane() && !mayBeFailedStart {
		return false
	}
	r.Stamp = p.stampOfFrame()
	mayContinueMessage := scan.HasPrefix(r.Message, "Error: ") && !isFlagError
	switch {
	case mayContinueMessage && p.lineNo == s.denialGoesOnAt:
		s.denialGoesOnAt++
	case mayContinueMessage && p.clock.Stamp().Format == clock.Klog && len(s.doubtful) < maxDoubtfulLines:
		p.keepDoubtful(r)
	default:
		p.lastWords(r)
	}
	return true
}

// lastWords counts what a process printed as it ended, and looks for its event.
func (p *Parser) lastWords(r *record.Record) {
	who := p.current.who
	component := who.component
	if component == UnknownComponent && who.etcd {
		component = Etcd
	}
	p.current.traces.Close()
	p.count(component, r)
	p.applyRules(r)
}

func (p *Parser) keepDoubtful(r *record.Record) {
	s := p.current
	s.who.exiting = true
	s.doubtful = append(s.doubtful, doubtfulLine{
		text:      bytes.Clone(r.Message),
		line:      p.lineNo,
		stamp:     clock.Stamp{Format: r.Stamp.Format, Text: bytes.Clone(r.Stamp.Text)},
		frameTime: bytes.Clone(p.frameTime),
	})
}

// settleDoubtful takes the record after the doubtful lines, or nil at the end of the log.
// They count as last words unless the same process goes on.
func (p *Parser) settleDoubtful(next *record.Record) {
	doubtful := p.current.doubtful
	p.current.doubtful = nil
	if next != nil && !showsEnd(next) {
		return
	}
	lineNo, frameTime := p.lineNo, p.frameTime
	for _, d := range doubtful {
		p.lineNo, p.frameTime = d.line, d.frameTime
		var r record.Record
		r.Reset(record.Bare, record.Fatal, d.text)
		r.Stamp = d.stamp
		p.lastWords(&r)
	}
	p.lineNo, p.frameTime = lineNo, frameTime
}

// showsEnd reports whether a record tells of a process's end, or is what a new one logs first.
func showsEnd(r *record.Record) bool {
	return r.Severity == record.Fatal || r.Format == record.Host || scan.HasAnyPrefix(r.Message,
		"FLAG: --", "Version: v", schedulerBanner, "external host was not specified", "Generated self-signed cert",
		"Registering EvenPodsSpread", "Setting GA feature gate", "Setting deprecated feature gate", "feature gates: ",
		"No CIDR for service cluster IPs specified", "Starting kubelite", "Starting k3s v", "Starting rke2 v", "Acquiring lock file",
	)
}
