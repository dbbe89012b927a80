package parser

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
)

// State is what a parser has learned from lines that it will not see again, such
// as the component and the year. Its JSON is part of the checkpoint.
type State struct {
	Component  Component     `json:"component"`
	Etcd       bool          `json:"etcd,omitzero"`
	Supervisor bool          `json:"supervisor,omitzero"`
	ClientLogs bool          `json:"client_logs,omitzero"`
	Zone       time.Duration `json:"zone,omitzero"`
	ZoneShown  bool          `json:"zone_shown,omitzero"`
	Anchor     time.Time     `json:"anchor,omitzero"`
	Latest     time.Time     `json:"latest,omitzero"`
	Echoes     []echo        `json:"echoes,omitempty"`
}

// State holds no unfinished line or block; see Unsettled.
func (p *Parser) State() State {
	who := p.streams[framing.Stderr].who
	state := State{
		Component:  who.component,
		Etcd:       who.etcd,
		Supervisor: who.supervisor,
		ClientLogs: p.clientLogs,
		Anchor:     p.clock.Anchor.Time(),
		Latest:     p.clock.Now().Time(),
		Echoes:     slices.Clone(p.echoes),
	}
	if len(p.clock.Shown) > 0 {
		state.Zone = p.clock.Offset()
		state.ZoneShown = true
	}
	return state
}

// Restore takes a State of this or any earlier release.
func (p *Parser) Restore(s State) {
	who := p.streams[framing.Stderr].who
	who.infer(identity.OfContainer(string(s.Component)))
	who.etcd = s.Etcd
	who.supervisor = s.Supervisor
	p.clientLogs = s.ClientLogs
	p.echoes = slices.Clone(s.Echoes)
	if s.ZoneShown || s.Zone != 0 {
		p.clock.Show(s.Zone, clock.InstantOf(s.Latest))
	}
	p.clock.Anchor = clock.InstantOf(s.Anchor)
	p.clock.Resume(clock.InstantOf(s.Latest))
}
