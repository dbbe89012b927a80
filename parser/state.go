package parser

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/framing"
)

// state is what a parser has learned from lines that it will not see again.
type state struct {
	Component  Component     `json:"component"`
	Etcd       bool          `json:"etcd,omitzero"`
	Supervisor bool          `json:"supervisor,omitzero"`
	ClientLogs bool          `json:"client_logs,omitzero"`
	Zone       time.Duration `json:"zone,omitzero"`
	Anchor     time.Time     `json:"anchor,omitzero"`
	Latest     time.Time     `json:"latest,omitzero"`
	Echoes     []echo        `json:"echoes,omitempty"`
}

// Snapshot returns, as JSON, what the parser has learned about its log, such
// as the component and the year. It holds no unfinished line or block; see
// Unsettled.
func (p *Parser) Snapshot() ([]byte, error) {
	who := p.streams[framing.Stderr].who
	return json.Marshal(state{
		Component:  who.component,
		Etcd:       who.etcd,
		Supervisor: who.supervisor,
		ClientLogs: p.clientLogs,
		Zone:       p.clock.Zone,
		Anchor:     p.clock.Anchor.Time(),
		Latest:     p.clock.Now().Time(),
		Echoes:     p.echoes,
	})
}

// Restore takes a Snapshot of this or any earlier release. On error it changes nothing.
func (p *Parser) Restore(snapshot []byte) error {
	var s state
	if err := json.Unmarshal(snapshot, &s); err != nil {
		return fmt.Errorf("parser snapshot: %w", err)
	}
	who := p.streams[framing.Stderr].who
	who.infer(identity.OfContainer(string(s.Component)))
	who.etcd = s.Etcd
	who.supervisor = s.Supervisor
	p.clientLogs = s.ClientLogs
	p.echoes = s.Echoes
	p.clock.Zone = s.Zone
	p.clock.Anchor = clock.InstantOf(s.Anchor)
	p.clock.Resume(clock.InstantOf(s.Latest))
	return nil
}
