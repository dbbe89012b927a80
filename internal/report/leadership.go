package report

import (
	"slices"
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// leaderEventKind is what an etcd member logged about its leader.
type leaderEventKind int

const (
	memberStarted leaderEventKind = iota
	leaderLost
	leaderElected
	leaderChanged
	// noLeaderSeen is a run of other signs of having no leader, such as elections that come to nothing.
	noLeaderSeen
)

type leaderEvent struct {
	moment
	kind leaderEventKind
	// leader and term are set where the record gives them.
	leader string
	term   uint64
	advice string
}

func compareLeaderEvents(a, b *leaderEvent) int { return mostUsefulFirst(&a.moment, &b.moment) }

// leaderKindOf takes the value of an etcd_server_event.
func leaderKindOf(value string) (kind leaderEventKind, ok bool) {
	switch value {
	case "leader_lost":
		return leaderLost, true
	case "leader_elected":
		return leaderElected, true
	case "leader_changed":
		return leaderChanged, true
	default:
		return 0, false
	}
}

func (b *Builder) noteLeaderSignal(f *facts.Fact, e *parser.Match, o occurrence) {
	kind, ok := leaderKindOf(e.Value)
	if !ok {
		return
	}
	// A term that cannot be read is 0, which no election has.
	term, _ := strconv.ParseUint(e.Subject, 10, 64)
	b.noteLeaderEvent(f, o, leaderEvent{kind: kind, leader: metrics.CleanLabel(e.Detail), term: term, advice: f.Rule.Advice})
}

func (b *Builder) noteLeaderEvent(f *facts.Fact, o occurrence, e leaderEvent) {
	o.by.noLeader = nil
	if o.span.IsZero() {
		return
	}
	e.moment = momentOf(f, o)
	b.leaderEvents.add(&e)
	if e.kind == noLeaderSeen {
		o.by.noLeader = &e
	}
}

// noteNoLeader keeps one event for a run of signs, of which a member logs one every second or two.
func (b *Builder) noteNoLeader(f *facts.Fact, o occurrence) {
	run := o.by.noLeader
	if run == nil || !follows(o.span, run.span, f.Rule.Gap) || run.location.File != o.location.File {
		b.noteLeaderEvent(f, o, leaderEvent{kind: noLeaderSeen, advice: f.Rule.Advice})
		return
	}
	run.span = run.span.Cover(o.span)
	run.inWindow = run.inWindow || f.Position == facts.Inside
}

// leadership is what the etcd members' logs say about their leader.
type leadership struct {
	// elections holds the first sight of each term's, in order.
	elections []*leaderEvent
	// periods are in order, and do not overlap.
	periods []leaderless
	all     stat
}

// leaderless is a time in which some member had no leader.
type leaderless struct {
	// Interval is the part of whole that lies in the window.
	facts.Interval
	whole facts.Interval
	// began is the record with which it began.
	began *leaderEvent
	// endSeen is false if the log does not show a leader being found.
	endSeen bool
	members []*process
}

func (p *leaderless) isResolved() bool { return p.endSeen && p.End == p.whole.End }

// member follows one etcd process.
type member struct {
	// starting is set from its banner until it first knows a leader.
	starting bool
	term     uint64
	// While it has no leader, lost is the first record that says so, and lastSign is the time of the latest.
	lost     *leaderEvent
	lastSign facts.Interval
}

// isLeaderlessAt reports whether the member's period without a leader reaches
// a time. One that is known only from signs ends when they stop.
func (m *member) isLeaderlessAt(at facts.Interval) bool {
	return m.lost != nil && (m.lost.kind == leaderLost || near(m.lastSign, at, catalog.BurstGap))
}

// isElection tells an election from a member that joins, or finds its old leader again.
func (m *member) isElection(e *leaderEvent) bool {
	const firstTerm = 2
	switch {
	case e.kind == leaderChanged:
		return true
	case m.starting:
		return false
	case m.term != 0:
		return e.term != m.term
	case m.lost != nil && m.lost.kind == leaderLost:
		return e.term != m.lost.term || e.leader != m.lost.leader
	default:
		return e.term > firstTerm
	}
}

func (d *diagnosis) followLeaders() {
	events := d.leaderEvents.sorted()
	slices.SortFunc(events, func(a, b *leaderEvent) int { return earliestFirst(a.sample, b.sample) })
	members := map[*process]*member{}
	electedTerms := map[uint64]bool{}
	for _, e := range events {
		m := members[e.by]
		if m == nil {
			m = &member{}
			members[e.by] = m
		}
		switch e.kind {
		case memberStarted:
			d.endUnseen(m)
			*m = member{starting: true}
		case leaderLost, noLeaderSeen:
			d.loseLeader(m, e)
		case leaderElected, leaderChanged:
			if m.isElection(e) {
				d.countElection(e, electedTerms)
			}
			d.regainLeader(m, e)
		}
	}
	for p, m := range members {
		// A member that has said that it lost its leader has none until it says otherwise.
		if m.lost != nil && m.lost.kind == leaderLost {
			m.lastSign = m.lastSign.Cover(endOf(p.of.Logged))
		}
		d.endUnseen(m)
	}
	d.joinLeaderless()
	d.report.Totals.Elections = uint64(len(d.leadership.elections))
}

func (d *diagnosis) countElection(e *leaderEvent, electedTerms map[uint64]bool) {
	l := &d.leadership
	if e.inWindow {
		l.all.add(e.occurrence())
	}
	if e.inWindow && !electedTerms[e.term] {
		l.elections = append(l.elections, e)
	}
	// An election whose term could not be read is never taken for the repeat of another.
	if e.term != 0 {
		electedTerms[e.term] = true
	}
}

func (d *diagnosis) loseLeader(m *member, e *leaderEvent) {
	if e.kind == noLeaderSeen && m.isLeaderlessAt(e.span) {
		m.lastSign = endOf(e.span)
		return
	}
	// If an earlier period is still open, the lines that ended it are missing.
	d.endUnseen(m)
	m.lost = e
	m.lastSign = endOf(e.span)
	m.starting = m.starting && e.kind == noLeaderSeen
}

func (d *diagnosis) regainLeader(m *member, e *leaderEvent) {
	if m.isLeaderlessAt(e.span) {
		d.addLeaderless(m, e.span, true)
	} else {
		d.endUnseen(m)
	}
	*m = member{term: e.term}
}

// endUnseen ends a member's time without a leader at the last sign of it.
func (d *diagnosis) endUnseen(m *member) {
	if m.lost != nil {
		d.addLeaderless(m, m.lastSign, false)
	}
}

func (d *diagnosis) addLeaderless(m *member, end facts.Interval, endSeen bool) {
	// The members of a new cluster campaign until enough of them have started.
	const longestStartUp = 30 * time.Second
	whole := startOf(m.lost.span).Cover(end)
	if m.starting && whole.Duration() < longestStartUp {
		return
	}
	if m.lost.kind == noLeaderSeen && whole.Duration() < catalog.LeaderlessWarning {
		return
	}
	part := d.summary.Window.Clip(whole)
	if part.IsZero() {
		return
	}
	l := &d.leadership
	o := m.lost.occurrence()
	o.span = part
	l.all.add(o)
	l.periods = append(l.periods, leaderless{
		Interval: part,
		whole:    whole,
		began:    m.lost,
		endSeen:  endSeen,
		members:  []*process{m.lost.by},
	})
}

// joinLeaderless makes one period of those of several members that overlap.
func (d *diagnosis) joinLeaderless() {
	l := &d.leadership
	slices.SortFunc(l.periods, func(a, b leaderless) int { return earliestFirst(a.began.sample, b.began.sample) })
	var joined []leaderless
	for _, p := range l.periods {
		if len(joined) == 0 || !near(joined[len(joined)-1].Interval, p.Interval, 0) {
			joined = append(joined, p)
			continue
		}
		last := &joined[len(joined)-1]
		if p.whole.End > last.whole.End {
			last.endSeen = p.endSeen
		}
		last.Interval = last.Cover(p.Interval)
		last.whole = last.whole.Cover(p.whole)
		last.members = append(last.members, p.members...)
	}
	for i := range joined {
		p := &joined[i]
		slices.SortFunc(p.members, compareProcesses)
		p.members = slices.Compact(p.members)
		d.report.Totals.Leaderless += Seconds(p.Duration())
	}
	l.periods = joined
	d.report.LeaderlessPeriods = convert(l.longest(maxEpisodes), func(p leaderless) LeaderlessPeriod {
		return LeaderlessPeriod{
			Period:   periodOf(p.Interval),
			Resolved: p.isResolved(),
			Sources:  sourceNames(p.members),
			Location: p.began.location,
		}
	})
}

// longest returns at most n periods, the longest first.
func (l *leadership) longest(n int) []leaderless {
	periods := slices.Clone(l.periods)
	slices.SortFunc(periods, func(a, b leaderless) int { return longestFirst(a.Interval, b.Interval) })
	return firstOf(periods, n)
}
