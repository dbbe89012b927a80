package parser

import (
	"encoding/json"
	"fmt"
	"time"
)

// state is what a parser has learned from lines that it will not see again.
type state struct {
	Component  Component     `json:"component"`
	Etcd       bool          `json:"etcd,omitzero"`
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
	who := p.streams[stderr].who
	return json.Marshal(state{who.component, who.etcd, p.clientLogs, p.clock.zone, timeOf(p.clock.anchor), timeOf(p.clock.now()), p.echoes})
}

// Restore takes a Snapshot of this or any earlier release. On error it changes nothing.
func (p *Parser) Restore(snapshot []byte) error {
	var s state
	if err := json.Unmarshal(snapshot, &s); err != nil {
		return fmt.Errorf("parser snapshot: %w", err)
	}
	who := p.streams[stderr].who
	who.infer(ComponentOfContainer(string(s.Component)))
	who.etcd, p.clientLogs = s.Etcd, s.ClientLogs
	p.clock.zone, p.clock.anchor, p.echoes = s.Zone, instantOf(s.Anchor), s.Echoes
	p.clock.own, p.clock.at, p.clock.minuteOf = stamp{}, instantOf(s.Latest), minuteKey{}
	return nil
}
