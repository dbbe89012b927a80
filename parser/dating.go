package parser

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// Zone gives the offset of local time from UTC at a moment.
type Zone = clock.Zone

// Offset is a log's offset from UTC, from the record that first showed it.
type Offset = clock.Offset

// ZoneOf returns the zone of a location.
func ZoneOf(location *time.Location) Zone {
	return func(at time.Time) time.Duration {
		_, seconds := at.In(location).Zone()
		return time.Duration(seconds) * time.Second
	}
}

// AssumeZone gives the zone of records in local time, such as klog's, until the log shows its own. It is UTC at first.
func (p *Parser) AssumeZone(zone Zone) { p.clock.Assumed = zone }

// Dating says what the times of a log rest on.
type Dating struct {
	// Shown holds the offsets that the log has shown, in order.
	Shown []Offset
	// AssumedZone is set if a record in local time came before any of them.
	AssumedZone bool
	// Undated is set if a record had no time at all, and was given the file's date.
	Undated bool
}

// Dating describes the records so far.
func (p *Parser) Dating() Dating {
	return Dating{Shown: slices.Clone(p.clock.Shown), AssumedZone: p.clock.UsedAssumed, Undated: p.clock.UsedDate}
}

// takeZone learns from a record that gives its time with a zone. Once the zone is
// known, a frame's time is the better evidence, because it dates klog's own header.
func (p *Parser) takeZone(stamp clock.Stamp) {
	isKnown := len(p.clock.Shown) > 0
	if stamp.Format != clock.ISO || isKnown && p.frameTime != nil {
		return
	}
	if offset := stamp.Zone(); !isKnown || offset != p.clock.Offset() {
		p.clock.Show(offset, p.clock.Now())
	}
}
