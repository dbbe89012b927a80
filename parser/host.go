package parser

import (
	"bytes"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// hostLine takes what systemd or the kernel says in a journal about a part of
// the control plane, such as why it ended, as a record of that program. Its
// caller is "systemd" or "kernel". It reports whether the line was such a record.
func (p *Parser) hostLine(f *framing.Frame, content []byte) bool {
	program, message := spokenOf(f.Program, content)
	if program == "" || !p.options.Catalog.MayMatch(message) {
		return false
	}
	about := *f
	about.Program = []byte(program)
	about.Emitter = slices.Concat(bytes.TrimSuffix(f.Emitter, f.Program), about.Program)
	s := p.streamOf(&about, true)
	if s.who.name == "" {
		return false
	}
	p.use(s)
	r := &p.record
	r.Reset(record.Host, record.Info, message)
	r.Caller = f.Program
	r.Stamp = p.stampOfFrame()
	p.count(s.who.component, r)
	p.applyRules(r)
	return true
}

// spokenOf returns the part of the control plane that a line of the host is about, by its name in the journal.
func spokenOf(speaker, content []byte) (program string, message []byte) {
	switch string(speaker) {
	case "systemd":
		if unit, rest, found := scan.Cut(content, ".service: "); found {
			return identity.ProgramOfUnit(string(unit)), rest
		}
	case "kernel":
		// In a syslog file, the seconds since boot come first.
		if scan.HasPrefix(content, "[") {
			_, content, _ = scan.Cut(content, "] ")
		}
		if _, victim, found := scan.Cut(content, "Killed process "); found {
			return identity.ProgramOfProcess(string(scan.Between(victim, "(", ")"))), content
		}
	}
	return "", nil
}
