package conditions

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// longestStart is how long a program may log before its banner, and how long after that a failure is one of its start.
	longestStart = time.Minute
	// longestShutdown is how long a program may log after it was asked to stop. The apiserver drains requests for a minute or two.
	longestShutdown = 3 * time.Minute
	// longestExit is how long it may log after it has failed, or has lost a lease that it first tries to release.
	longestExit = 15 * time.Second
	// longestBackOff is how long the kubelet may wait before it starts a program again.
	longestBackOff = 5 * time.Minute
)

// The reasons of the kinds that stand for a program being down.
const (
	plannedReason = "planned"
	overdueReason = "overdue"
	failedReason  = "failed"
	silentReason  = "silent"
	// unsaidReason is silentReason for the controller manager, which logs nothing when it is asked to stop.
	unsaidReason = "unsaid"
)

// program is one component on one node, through its restarts and its pods. Where nothing names the node, it is that of one log.
type program struct {
	node string
	writerKey
}

func (w *writer) program() program {
	if w.Node == "" {
		return program{writerKey: w.writerKey}
	}
	return program{node: w.Node, writerKey: writerKey{Component: w.Component}}
}

// sharesProcessWith reports whether two components run as one process, as those of k3s do.
func (w *writer) sharesProcessWith(other *writer) bool {
	return w.Source == other.Source && w.Emitter == other.Emitter
}

func (w *writer) isExcerpt() bool { return w.process != nil && w.process.IsExcerpt }

// life is what the logs show of a program's starts and ends.
type life struct {
	writers []*writer
	logged  facts.Interval
	// followed is logged without the excerpts, in which starts and stops are missing.
	followed facts.Interval
	// events are its starts, stops and exits, in order.
	events []*sign
}

func (l *life) latestWriter() *writer {
	return slices.MaxFunc(l.writers, func(a, b *writer) int { return cmp.Compare(a.Logged.End, b.Logged.End) })
}

// followPrograms adds a sign for each time that a program was down, and drops the exits that only end a shutdown.
func (e *evaluation) followPrograms() {
	lives := e.lives()
	var downs []*sign
	sequels := map[*sign]bool{}
	for _, l := range lives {
		var start, ending *sign
		for _, s := range l.events {
			// The kubelet keeps the log of only the last run that failed, so others may have failed unseen.
			switch {
			case s.role == exitRole && ending != nil:
				s.Lead = max(s.Lead, min(longestBackOff, time.Duration(s.Start-ending.Start)))
			case s.role == exitRole && s.Start-s.writer.Logged.Start <= int64(longestStart):
				s.Lead = longestBackOff
			}
			switch {
			case s.role == startRole:
				if start != nil || ending != nil || !l.followed.IsZero() && l.followed.Start < s.Start-int64(longestStart) {
					downs = append(downs, e.restart(l, lives, ending, s)...)
				}
				start = s
				ending = nil
			case ending != nil && s.isSequelOf(ending):
				sequels[s] = true
			case ending != nil && ending.role == stopRole && ending.writer.isExcerpt():
				// The stop excuses what came with it, though the excerpt does not show when the program was back.
				downs = append(downs, e.downtime(l, ending, ending.End))
				ending = s
			case ending == nil || ending.role == stopRole || !ending.Near(s.Interval, longestShutdown):
				ending = s
			}
		}
		if ending != nil && l.logged.End <= ending.End+int64(longestShutdown) {
			downs = append(downs, e.downtime(l, ending, max(l.logged.End, e.downUntil(l, lives, ending))))
		}
		l.excuseFailedStart(sequels, e.horizon(l.latestWriter()))
	}
	e.signs = slices.DeleteFunc(e.signs, func(s *sign) bool { return sequels[s] })
	e.signs = append(e.signs, downs...)
	slices.SortStableFunc(e.signs, compareSigns)
}

func (e *evaluation) lives() []*life {
	var lives []*life
	byProgram := map[program]*life{}
	byLog := map[writerKey][]*life{}
	for _, w := range e.writers {
		isStandIn := w.process != nil && w.process.Folded
		if w.Component == parser.Audit || isStandIn {
			continue
		}
		l := byProgram[w.program()]
		if l == nil {
			l = &life{}
			byProgram[w.program()] = l
			lives = append(lives, l)
		}
		l.writers = append(l.writers, w)
		l.logged = l.logged.Cover(w.Logged)
		if !w.isExcerpt() {
			l.followed = l.followed.Cover(w.Logged)
		}
		log := writerKey{Source: w.Source, Emitter: w.Emitter}
		byLog[log] = append(byLog[log], l)
	}
	for _, s := range e.signs {
		if s.IsZero() || s.role == troubleRole || s.role == recoveryRole {
			continue
		}
		// The components of one process end together, but each has its own banner.
		for _, l := range byLog[writerKey{Source: s.writer.Source, Emitter: s.writer.Emitter}] {
			if s.role != startRole || l == byProgram[s.writer.program()] {
				l.events = append(l.events, s)
			}
		}
	}
	// Records from before a log's component could be told are of no program of their own.
	return slices.DeleteFunc(lives, func(l *life) bool { return l.writers[0].Component == parser.UnknownComponent })
}

// isSequelOf reports whether a stop or an exit is only a later line of an ending that had begun.
func (s *sign) isSequelOf(ending *sign) bool {
	// A new pod, or a new run with a bad flag, can fail before it has logged its banner.
	cause := cmp.Or(s.kind.Reason(s.reason).Cause, s.kind.Cause)
	switch {
	case !s.writer.sharesProcessWith(ending.writer):
		return false
	case ending.role == stopRole:
		return !cause.IsSpecific() && ending.Near(s.Interval, longestShutdown)
	default:
		return s.kind != ending.kind && ending.Near(s.Interval, longestExit)
	}
}

// restart returns the signs of a program that was down until a start. ending is nil if it gave no word of why.
func (e *evaluation) restart(l *life, lives []*life, ending, start *sign) []*sign {
	var down *sign
	switch {
	case ending == nil:
		down = e.downtime(l, start, start.Start)
		down.Lead = e.silenceBefore(l, start)
	case witnessedUntil(l, lives, ending.Start, start.Start) > ending.Start:
		down = e.downtime(l, ending, start.Start)
	case ending.Near(start.Interval, overdueAfter(e.kindOfDowntime(l))):
		down = e.downtime(l, ending, start.Start)
	default:
		// Everything was off meanwhile, so nothing waited for this program.
		down = e.downtime(l, ending, ending.End)
	}
	down.Count = 1
	down.Outside = start.Outside
	back := *down
	back.role = recoveryRole
	back.Mark = start.Mark
	return []*sign{down, &back}
}

// downtime returns the sign of a program that was down from an event until a time. It counts as a restart only once the program is back.
func (e *evaluation) downtime(l *life, event *sign, until int64) *sign {
	down := &sign{Mark: event.Mark, writer: l.latestWriter(), kind: e.kindOfDowntime(l)}
	down.End = max(down.End, until)
	down.Time = down.Duration()
	down.Longest = down.Duration()
	down.Count = 0
	switch {
	case event.role == startRole && down.writer.Component == parser.ControllerManager:
		down.reason = unsaidReason
	case event.role == startRole:
		down.reason = silentReason
	case event.role == exitRole:
		down.reason = failedReason
	case down.Longest > overdueAfter(down.kind):
		down.reason = overdueReason
	default:
		down.reason = plannedReason
	}
	return down
}

func (e *evaluation) kindOfDowntime(l *life) *catalog.Kind {
	switch l.writers[0].Component {
	case parser.Etcd:
		return e.rules.Kind(catalog.EtcdStopped)
	case parser.APIServer:
		return e.rules.Kind(catalog.APIServerStopped)
	default:
		return e.rules.Kind(catalog.ControllerStopped)
	}
}

// overdueAfter returns how long a program may be down before that alone is more than a note.
func overdueAfter(kind *catalog.Kind) time.Duration {
	for _, step := range kind.Escalate {
		if step.Longest > 0 {
			return step.Longest
		}
	}
	return longestBackOff
}

// downUntil returns until when a program that has not started again is known to have been down.
func (e *evaluation) downUntil(l *life, lives []*life, ending *sign) int64 {
	if w := l.latestWriter(); e.isRunning(w) {
		return e.horizon(w)
	}
	return witnessedUntil(l, lives, ending.Start, e.lastLogged)
}

// witnessedUntil returns until when some other program ran on, from one time towards another, with no start of its own.
func witnessedUntil(l *life, lives []*life, from, to int64) int64 {
	until := from
	for _, other := range lives {
		reached := min(other.followed.End, to)
		if reached <= until || other.followed.Start > from || other.writers[0].sharesProcessWith(l.writers[0]) {
			continue
		}
		if !other.startedBetween(from, to+int64(longestStart)) {
			until = reached
		}
	}
	return until
}

func (l *life) startedBetween(from, to int64) bool {
	first := sort.Search(len(l.events), func(i int) bool { return l.events[i].Start >= from })
	for _, s := range l.events[first:] {
		if s.role == startRole {
			return s.Start <= to
		}
	}
	return false
}

// silenceBefore returns for how long before a start the program had logged nothing of note. It ended within that time.
func (e *evaluation) silenceBefore(l *life, start *sign) time.Duration {
	// The new run may warn of its flags just before its banner.
	const preamble = 2 * time.Second
	i, _ := slices.BinarySearchFunc(e.signs, start, compareSigns)
	for _, s := range slices.Backward(e.signs[:i]) {
		silence := time.Duration(start.Start - s.End)
		if time.Duration(start.Start-s.Start) > longestBackOff {
			break
		}
		if silence > preamble && slices.Contains(l.writers, s.writer) {
			return silence
		}
	}
	return longestBackOff
}

// excuseFailedStart makes a note of a start that failed once and then succeeded, as in a race at boot.
func (l *life) excuseFailedStart(sequels map[*sign]bool, horizon int64) {
	// Most starts that are going to fail do so within this time of their banner.
	const proof = 10 * time.Second
	events := slices.DeleteFunc(slices.Clone(l.events), func(s *sign) bool { return sequels[s] })
	isExitNear := func(i int, failure *sign) bool {
		return i >= 0 && i < len(events) && events[i].role == exitRole && events[i].Near(failure.Interval, 2*longestBackOff)
	}
	for i, s := range events[:max(0, len(events)-1)] {
		began := l.logged.Start
		if i > 0 {
			began = events[i-1].Start
		}
		next := events[i+1]
		// No race loses a lease that was held, or damages a database.
		mayBeRace := s.kind.Name != catalog.LeaseLost && !s.kind.Cause.IsSpecific()
		failedAtStart := s.role == exitRole && mayBeRace && s.Count == 1 && s.Start-began <= int64(longestStart)
		succeeded := next.role == startRole && next.Near(s.Interval, longestBackOff) && horizon-next.Start >= int64(proof)
		isAlone := !isExitNear(i-2, s) && !isExitNear(i-1, s) && !isExitNear(i+2, s)
		s.excused = s.excused || failedAtStart && succeeded && isAlone
	}
}
