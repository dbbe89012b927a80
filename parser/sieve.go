package parser

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/audit"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// Fingerprint stands for one record. It is valid only during the call that it is given to.
type Fingerprint struct {
	Origin
	// Key is the same in every save of the record, whatever its envelope.
	Key []byte
}

// Sieve sees records before they count, so that a caller can find those that it has read in another file.
type Sieve struct {
	// IsRepeat is asked about each record. A repeat is parsed, but makes no event.
	IsRepeat func(*Fingerprint) bool
	// OnlyFirst, if set, limits the questions to so many early records of each emitter, and keeps the fast path.
	OnlyFirst int
}

// sieving is the state of a Sieve.
type sieving struct {
	Sieve
	// seesAll makes each record a Tally of its own, so that none takes its time from a repeat.
	seesAll bool
	print   Fingerprint
}

// SetSieve must be called before the first Write.
func (p *Parser) SetSieve(sieve Sieve) {
	p.sieve.Sieve = sieve
	if sieve.OnlyFirst > 0 {
		return
	}
	p.sieve.seesAll = true
	p.withoutSkim = true
	emit := p.emit
	p.emit = func(event Event) {
		// A tally holds only the records that were no repeats.
		if _, isTally := event.(*Tally); isTally || !p.current.inRepeat {
			emit(event)
		}
	}
}

// InRecord reports whether the input so far ends within a line or a record of several lines.
func (p *Parser) InRecord() bool {
	return p.held.Open() || slices.ContainsFunc(p.streams, (*stream).open)
}

func (p *Parser) isSieving() bool {
	return p.sieve.IsRepeat != nil && (p.sieve.seesAll || p.current.who.sieved < p.sieve.OnlyFirst)
}

// isRepeat takes the record whose stamp the clock has.
func (p *Parser) isRepeat(component Component, r *record.Record) bool {
	// A journal may cut a long message.
	const timeSize, longestMessage = 8, 256
	who := p.current.who
	at := p.clock.Now()
	if r.Format == record.Bare {
		// It has no time of its own, so it is known by that of the record before.
		who.key = who.key[:min(len(who.key), timeSize)]
	} else {
		who.key = binary.LittleEndian.AppendUint64(who.key[:0], uint64(at))
	}
	who.key = append(who.key, r.File()...)
	who.key = append(who.key, scan.TrimEnd(r.Message[:min(len(r.Message), longestMessage)])...)
	return p.askSieve(component, at.Time())
}

func (p *Parser) isRepeatedAuditEvent(e *audit.Event, at time.Time) bool {
	who := p.current.who
	who.key = binary.LittleEndian.AppendUint64(who.key[:0], uint64(at.UnixNano()))
	who.key = append(who.key, e.ID...)
	return p.askSieve(Audit, at)
}

func (p *Parser) askSieve(component Component, at time.Time) bool {
	who := p.current.who
	who.sieved++
	p.sieve.print = Fingerprint{Origin: Origin{Time: at, Component: component, Emitter: who.name, Line: p.lineNo}, Key: who.key}
	p.current.inRepeat = p.sieve.IsRepeat(&p.sieve.print)
	return p.current.inRepeat
}
