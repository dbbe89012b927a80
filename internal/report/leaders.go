package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// moment is a rare event that is kept whole: a start, a lost lease or a leader event.
type moment struct {
	place
	by       *process
	inWindow bool
	// name is the version, the lease or the leader's id.
	name string
	// event and term are set for a leader event.
	event string
	term  uint64
}

// compareMoments prefers those in the window, then the newest.
func compareMoments(a, b moment) int {
	if a.inWindow != b.inWindow {
		return either(a.inWindow, -1, 1)
	}
	return -chronologically(a, b)
}

func chronologically(a, b moment) int { return comparePlaces(a.place, b.place) }

func (m moment) occurrence() occurrence { return occurrence{place: m.place, by: m.by} }

func leaderMoment(m moment, e *parser.Signal) moment {
	const longestID = 16
	_, rest, _ := strings.Cut(e.Text, " leader ")
	id, _, _ := strings.Cut(rest, " ")
	m.event, m.name = e.Value, strings.Clone(metrics.CleanLabel(id[:min(len(id), longestID)]))
	m.term, _ = strconv.ParseUint(e.Subject, 10, 64)
	return m
}

// leadership is what the etcd members' logs say about their leader.
type leadership struct {
	// elections holds the first sight of each term's, in order.
	elections []moment
	// periods are in order, and do not overlap.
	periods []LeaderlessPeriod
	all     stat
}

// member follows one etcd process.
type member struct {
	// starting is set from its banner until it first knows a leader.
	starting bool
	term     uint64
	lost     *moment
}

// isElection tells an election from a member that joins, or finds its old leader again.
func (m *member) isElection(e moment) bool {
	const firstTerm = 2
	switch {
	case e.event == "leader_changed":
		return true
	case m.starting:
		return false
	case m.term != 0:
		return e.term != m.term
	case m.lost != nil:
		return e.term != m.lost.term || e.name != m.lost.name
	default:
		return e.term > firstTerm
	}
}

func (a *analysis) followLeaders() {
	events := a.leaderEvents.sorted()
	for _, start := range a.starts.sorted() {
		if start.by.component == parser.Etcd && start.start != 0 {
			events = append(events, start)
		}
	}
	slices.SortFunc(events, chronologically)

	l := &a.leadership
	members, terms := map[*process]*member{}, map[uint64]bool{}
	for _, e := range events {
		m := cmp.Or(members[e.by], &member{})
		members[e.by] = m
		switch e.event {
		case "", "leader_lost":
			if m.lost != nil {
				// It stopped, or lines are missing, so the end is not known.
				a.addLeaderless(*m.lost, m.lost.start, false)
			}
			*m = either(e.event == "", member{starting: true}, member{term: m.term, lost: &e})
		default:
			if m.isElection(e) {
				if e.inWindow {
					l.all.add(e.occurrence())
				}
				if e.inWindow && !terms[e.term] {
					l.elections = append(l.elections, e)
					a.drawn[electionLane].add(e.occurrence().span())
				}
				terms[e.term] = e.term != 0
			}
			if m.lost != nil {
				a.addLeaderless(*m.lost, e.start, true)
			}
			*m = member{term: e.term}
		}
	}
	for p, m := range members {
		if m.lost != nil {
			a.addLeaderless(*m.lost, max(m.lost.start, p.logged.End), false)
		}
	}
	a.joinLeaderless()
	a.doc.Totals.Elections = uint64(len(l.elections))
}

// addLeaderless adds the part of one member's period that lies in the window.
func (a *analysis) addLeaderless(lost moment, end int64, resolved bool) {
	span := interval{Start: lost.start, End: end}
	if since := a.window.Since; since.After(timeOf(span.Start)) {
		span.Start = cmp.Or(nanos(since), span.End+1)
	}
	if until := a.window.Until; !until.IsZero() && until.Before(timeOf(span.End)) {
		span.End, resolved = nanos(until), false
	}
	if span.End < span.Start {
		return
	}
	l := &a.leadership
	l.all.add(lost.occurrence().lasting(timeOf(span.Start), span.Duration()))
	l.periods = append(l.periods, LeaderlessPeriod{Period: periodOf(span), Resolved: resolved, Location: lost.location(), members: []*process{lost.by}})
}

func (a *analysis) joinLeaderless() {
	l := &a.leadership
	slices.SortFunc(l.periods, func(a, b LeaderlessPeriod) int {
		return cmp.Or(a.Start.Compare(b.Start), compareProcesses(a.members[0], b.members[0]), cmp.Compare(a.Location.Line, b.Location.Line))
	})
	joined := l.periods[:0]
	for _, p := range l.periods {
		if len(joined) == 0 || p.Start.After(joined[len(joined)-1].End) {
			joined = append(joined, p)
			continue
		}
		last := &joined[len(joined)-1]
		if p.End.After(last.End) {
			last.End, last.Resolved = p.End, p.Resolved
		}
		last.members = append(last.members, p.members...)
	}
	longest := best[LeaderlessPeriod]{limit: maxEpisodes, compare: func(a, b LeaderlessPeriod) int { return longestFirst(a.interval(), b.interval()) }}
	for i := range joined {
		p := &joined[i]
		slices.SortFunc(p.members, compareProcesses)
		p.members = slices.Compact(p.members)
		p.Sources = sourceNames(p.members)
		a.doc.Totals.Leaderless += Seconds(p.interval().Duration())
		a.drawn[leaderlessLane].add(p.interval())
		longest.add(*p)
	}
	l.periods, a.doc.LeaderlessPeriods = joined, longest.sorted()
}

// An election takes about a second. Clients give up after five.
const (
	briefLeaderless = time.Second
	longLeaderless  = 5 * time.Second
)

func (a *analysis) findLeaderTrouble() {
	l := &a.leadership
	if l.all.count == 0 {
		return
	}
	f := Finding{
		Kind: "etcd_leader", Severity: Info,
		Title:    fmt.Sprintf("etcd elected a leader %s %s", wording.Times(len(l.elections)), a.when(l.all.span)),
		NextStep: "An election is normal when a member restarts. If none did, look for a slow disk, a starved CPU or packet loss on the old leader's node.",
	}
	if crowded(l.elections) {
		f.Severity = Warning
	}
	if len(l.periods) > 0 {
		worst := a.doc.LeaderlessPeriods[0]
		took := worst.interval().Duration()
		who := either(len(worst.members) < len(a.logsOf(parser.Etcd)), "An etcd member", "etcd")
		f.Location = worst.Location
		switch {
		case took >= briefLeaderless:
			f.Severity = either(took > longLeaderless, Critical, Warning)
			f.Title = fmt.Sprintf("%s lost its leader and had none for %s%s from %s",
				who, either(worst.Resolved, "", "at least "), wording.Duration(took), a.Clock(worst.Start))
			f.NextStep = "A member has no leader while it cannot reach a majority. Check whether the other members were up and reachable then, " +
				"and run `etcdctl endpoint status --cluster`."
		case len(l.elections) == 0:
			f.Title = fmt.Sprintf("%s lost its leader %s %s", who, wording.Times(len(l.periods)), a.when(l.all.span))
		}
	}
	for _, p := range chronological(a.doc.LeaderlessPeriods, func(p LeaderlessPeriod) time.Time { return p.Start }) {
		took := p.interval().Duration()
		ending := either(p.Resolved, "found one "+either(took < time.Millisecond, "at once", wording.Duration(took)+" later"), "the end of that is not in what was read")
		who := either(len(p.members) == 1, "a member lost its leader", wording.Number(len(p.members))+" members lost their leader")
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s: %s, and %s (%s).", a.Clock(p.Start), who, ending, a.Where(p.Location)))
	}
	if len(l.periods) > maxEvidence {
		f.Evidence = append(f.Evidence, fmt.Sprintf("These are the longest of %s periods without a leader, %s in all.", wording.Number(len(l.periods)), a.doc.Totals.Leaderless))
	}
	if len(l.elections) > 0 {
		terms := convert(l.elections, func(e moment) string { return fmt.Sprintf("term %d at %s", e.term, a.Clock(timeOf(e.start))) })
		f.Evidence = append(f.Evidence, wording.Count(len(terms), "election")+": "+wording.First(terms, maxEvidence)+".")
	}
	if a.doc.Totals.Leaderless >= Seconds(briefLeaderless) && len(a.logsOf(parser.Etcd)) == 1 {
		f.Evidence = append(f.Evidence, "This is one member's view. If it was only cut off, the others may have had a leader.")
	}
	all := l.all
	all.count = uint64(max(len(l.elections), len(l.periods)))
	a.report(&all, f)
}

// crowded reports whether any three moments, which are in order, came within a quarter of an hour.
func crowded(moments []moment) bool {
	for i := 2; i < len(moments); i++ {
		if moments[i].start != 0 && time.Duration(moments[i].start-moments[i-2].start) <= 15*time.Minute {
			return true
		}
	}
	return false
}

// maxEvidence is how many like things a finding lists.
const maxEvidence = 4

// chronological returns the first maxEvidence items, in order of time.
func chronological[T any](items []T, start func(T) time.Time) []T {
	items = slices.Clone(items[:min(len(items), maxEvidence)])
	slices.SortFunc(items, func(a, b T) int { return start(a).Compare(start(b)) })
	return items
}
