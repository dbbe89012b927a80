package analyze

import (
	"hash/maphash"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// repeats counts each record of some copies once, during one reading.
type repeats struct {
	seed  maphash.Seed
	store digestStore
	// copies holds the tracks of each save that has a copy.
	copies map[saveID][]*copyTrack
	isRead map[saveID]bool
}

// copyTrack is a track that shares records with others.
type copyTrack struct {
	*track
	set    *copies
	ledger *ledger
	// previous is the save that should be read before this one, if any.
	previous *save
	// shared is the time that other tracks cover too.
	shared facts.Interval
	// leavesLast is set if the last record may be cut, and a later save has it whole.
	leavesLast bool
	asked      uint64
}

func newRepeats(sets []*copies) *repeats {
	r := &repeats{seed: maphash.MakeSeed(), copies: map[saveID][]*copyTrack{}, isRead: map[saveID]bool{}}
	for _, set := range sets {
		ledger := &ledger{store: &r.store}
		for i, t := range set.tracks {
			c := &copyTrack{track: t, set: set, ledger: ledger}
			if i > 0 && set.tracks[i-1].save != t.save {
				c.previous = set.tracks[i-1].save
			}
			for _, other := range set.tracks {
				if other != t && other.covers(t.span) {
					c.shared = c.shared.Cover(other.span)
				}
			}
			end := facts.At(t.span.To())
			goesOn := slices.ContainsFunc(set.tracks[i+1:], func(next *track) bool { return next.covers(end) })
			c.leavesLast = t.save.endsInRecord && t.span.End == t.save.span.End && goesOn
			r.copies[t.save.saveID] = append(r.copies[t.save.saveID], c)
		}
	}
	return r
}

// mustWait reports whether an earlier save of the same log is still to be read.
func (r *repeats) mustWait(id saveID) bool {
	return slices.ContainsFunc(r.copies[id], func(c *copyTrack) bool { return c.previous != nil && !r.isRead[c.previous.saveID] })
}

func (r *repeats) isUnread(id saveID) bool { return r.copies[id] != nil && !r.isRead[id] }

func (r *repeats) allRead() bool {
	for id := range r.copies {
		if !r.isRead[id] {
			return false
		}
	}
	return true
}

// endSave makes the records of a save known to the saves that follow.
func (r *repeats) endSave(id saveID) {
	if r.copies[id] == nil {
		return
	}
	r.isRead[id] = true
	for _, c := range r.copies[id] {
		c.ledger.endSave()
	}
}

func (r *repeats) isRepeat(c *copyTrack, record *parser.Fingerprint) bool {
	c.asked++
	if c.leavesLast && c.asked == c.records {
		return true
	}
	at := facts.At(record.Time)
	if !at.IsZero() && c.shared.Overlap(at) < -longestDisorder {
		return false
	}
	return c.ledger.take(at, maphash.Bytes(r.seed, record.Key))
}

func copyOf(tracks []*copyTrack, emitter string) *copyTrack {
	for _, c := range tracks {
		if c.emitter == emitter {
			return c
		}
	}
	return nil
}
