package analyze

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// zones returns the zone of each save whose local times were read in the wrong one.
// It comes from a later record of the save, or else from its log, or else from its node.
func (s *survey) zones(assumed parser.Zone) map[saveID]parser.Zone {
	tracks := s.datedTracks()
	nodes := nodesOf(tracks, forgetNothing)
	// Neither a member's name nor the name of one of two saves sets a log apart from those beside it.
	named := nodesOf(tracks, func(log *identity.Log) {
		log.MemberName = ""
		log.Last = log.First
	})
	witnesses := slices.DeleteFunc(slices.Clone(tracks), func(t *track) bool { return len(t.save.dating.Shown) == 0 })

	zones := map[saveID]parser.Zone{}
	for _, t := range tracks {
		if !t.save.dating.AssumedZone {
			continue
		}
		for _, isWitness := range []func(*track) bool{
			func(w *track) bool { return w.save == t.save },
			func(w *track) bool { return w.save.log == t.save.log },
			func(w *track) bool { return nodes[w] == nodes[t] && nodes[t] != "" },
			func(w *track) bool { return named[w] == named[t] },
		} {
			witness := bestWitness(t.save, assumed, witnesses, isWitness)
			if witness == nil {
				continue
			}
			if witness.corrects(t.save, assumed) {
				zones[t.save.saveID] = witness.shownZone
			}
			break
		}
	}
	return zones
}

// bestWitness returns the witness whose zone brings a save nearest to it. The
// programs of a node can differ, since a container has a zone of its own.
func bestWitness(of *save, assumed parser.Zone, witnesses []*track, isWitness func(*track) bool) *save {
	var best *save
	for _, w := range witnesses {
		if isWitness(w) && (best == nil || compareFit(of, assumed, w.save, best) > 0) {
			best = w.save
		}
	}
	return best
}

func compareFit(of *save, assumed parser.Zone, a, b *save) int {
	inA := of.spanIn(a.shownZone, assumed)
	inB := of.spanIn(b.shownZone, assumed)
	return cmp.Or(cmp.Compare(inA.Overlap(a.span), inB.Overlap(b.span)), cmp.Compare(apart(inB.End, b.span.End), apart(inA.End, a.span.End)))
}

func apart(a, b int64) time.Duration { return time.Duration(a - b).Abs() }

// spanIn returns the time that the save would cover if it were read in another zone.
func (s *save) spanIn(zone, assumed parser.Zone) facts.Interval {
	return shift(s.span, assumed(s.span.From())-zone(s.span.From()))
}

func shift(span facts.Interval, by time.Duration) facts.Interval {
	return facts.Interval{Start: span.Start + int64(by), End: span.End + int64(by)}
}

// shownZone is the zone that the save's records show. The first offset also holds before them.
func (s *save) shownZone(at time.Time) time.Duration {
	offset := s.dating.Shown[0].FromUTC
	for _, shown := range s.dating.Shown {
		if !shown.Since.After(at) {
			offset = shown.FromUTC
		}
	}
	return offset
}

// corrects reports whether another save must be read again in the zone that this one shows.
func (s *save) corrects(other *save, assumed parser.Zone) bool {
	disagrees := slices.ContainsFunc(s.dating.Shown, func(shown parser.Offset) bool { return shown.FromUTC != assumed(shown.Since) })
	// Two logs that cover the same time stay as they are if the zone would pull them apart.
	wouldPart := s.log != other.log && other.span.Overlap(s.span) > 0 && other.spanIn(s.shownZone, assumed).Overlap(s.span) <= 0
	return disagrees && !wouldPart
}

// nearEnds is how far apart the ends of two logs may be and still line up.
const nearEnds = 3 * time.Minute

// logSpan is the time that all the saves of a log cover.
type logSpan struct {
	log string
	facts.Interval
	// hasZone is set if the log's own records settle its times.
	hasZone bool
}

// hoursApart looks for a log without a zone that would line up with another if it were moved by whole hours.
func (s *survey) hoursApart() (log, other string, by time.Duration) {
	logs := s.logSpans()
	for _, l := range logs {
		if l.hasZone || slices.ContainsFunc(logs, l.isConfirmedBy) {
			continue
		}
		for _, o := range logs {
			if by := l.shiftTo(o); by != 0 {
				return l.log, o.log, by
			}
		}
	}
	return "", "", 0
}

// isConfirmedBy reports whether a log with a zone starts or ends with this one, or starts where it ends, as the next pod's does.
func (l *logSpan) isConfirmedBy(other *logSpan) bool {
	return other.hasZone && (other.linedUpEnds(l.Interval) > 0 || apart(l.End, other.Start) <= nearEnds)
}

// logSpans leaves out excerpts, whose ends line up with those of others only by chance.
func (s *survey) logSpans() []*logSpan {
	var logs []*logSpan
	byName := map[string]*logSpan{}
	for _, t := range s.datedTracks() {
		if t.save.place.IsExcerpt {
			continue
		}
		l := byName[t.save.log]
		if l == nil {
			l = &logSpan{log: t.save.log}
			byName[l.log] = l
			logs = append(logs, l)
		}
		l.Interval = l.Cover(t.span)
		l.hasZone = l.hasZone || !t.save.dating.AssumedZone || len(t.save.dating.Shown) > 0
	}
	return logs
}

// shiftTo returns the difference of zones that would line the log up with another, or 0.
// Logs that are saved together end together, and often start together.
func (l *logSpan) shiftTo(other *logSpan) time.Duration {
	const least, most = time.Hour, 14 * time.Hour
	for _, difference := range []int64{other.End - l.End, other.Start - l.Start} {
		by := time.Duration(difference).Round(30 * time.Minute)
		moved := shift(l.Interval, by)
		ends := other.linedUpEnds(moved)
		wasDisjoint := l.Overlap(other.Interval) < 0 && moved.Overlap(other.Interval) >= 0
		if least <= by.Abs() && by.Abs() <= most && (ends == 2 || ends == 1 && wasDisjoint) {
			return by
		}
	}
	return 0
}

// linedUpEnds counts how many of a span's two ends are near the log's.
func (l *logSpan) linedUpEnds(span facts.Interval) int {
	ends := 0
	for _, distance := range []time.Duration{apart(l.Start, span.Start), apart(l.End, span.End)} {
		if distance <= nearEnds {
			ends++
		}
	}
	return ends
}
