package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

const (
	// longestShutdown is how long a process may take to stop. The apiserver drains requests for a minute.
	longestShutdown = 2 * time.Minute
	// lastWordsSpan is how long before an exit a record may still explain it.
	lastWordsSpan = time.Minute
	// longestExit is how long a process may go on logging after it has failed or lost its lease, which it first tries to release.
	longestExit = 15 * time.Second
)

// ending is a sign that a run of a process is about to end.
type ending struct {
	moment
	manner manner
	// rule found the exit. It is nil for a fatal record that no rule explains.
	rule *catalog.Rule
	// lastWords are the problems that it logged just before it failed, the latest first.
	lastWords []sample
}

// manner is how a run ended.
type manner int

const (
	// endedUnannounced is a run that gave no reason. The last problem that it logged stands in as its record.
	endedUnannounced manner = iota
	endedOnRequest
	endedByError
	endedByLostLease
)

func compareEndings(a, b ending) int { return mostUsefulFirst(&a.moment, &b.moment) }

// isLeaving reports whether an exit at this time is only the end of a stop that was asked for, or of a lost lease.
func (p *process) isLeaving(at facts.Interval) bool {
	return follows(at, p.askedToStop, longestShutdown) || near(at, p.lostLease, longestExit)
}

func (b *Builder) noteStopping(f *facts.Fact, o occurrence) {
	// A shutdown has several such lines, and the first is its start.
	if follows(o.span, o.by.askedToStop, longestShutdown) {
		return
	}
	o.by.askedToStop = o.span
	b.endings.add(ending{moment: momentOf(f, o), manner: endedOnRequest})
}

func (b *Builder) noteExit(f *facts.Fact, o occurrence) {
	if f.Rule != nil {
		o.by.explainedExit = o.span
	}
	b.endings.add(ending{moment: momentOf(f, o), manner: endedByError, rule: f.Rule, lastWords: o.by.lastWords.before(o)})
}

// noteLastProblem takes the banner of a run. If the run before it did not say
// why it ended, the last problem that it logged is the best hint.
func (b *Builder) noteLastProblem(f *facts.Fact, banner occurrence) {
	// The new run may have warned of its flags just before its banner.
	const preamble = 100 * time.Millisecond
	for _, u := range banner.by.lastWords {
		if !u.span.IsZero() && time.Duration(banner.span.Start-u.span.End) > preamble {
			problem := occurrence{span: u.span, location: u.location, by: banner.by, text: string(u.text)}
			b.endings.add(ending{moment: momentOf(f, problem), manner: endedUnannounced})
			return
		}
	}
}

// lostLease is a holder losing the lease of this name.
type lostLease struct {
	at   facts.Interval
	name string
}

func compareLostLeases(a, b lostLease) int {
	return cmp.Or(cmp.Compare(b.at.Start, a.at.Start), cmp.Compare(a.name, b.name))
}

func (b *Builder) noteLostLease(f *facts.Fact, name string, o occurrence) {
	o.by.lostLease = o.span
	b.endings.add(ending{moment: momentOf(f, o), manner: endedByLostLease})
	if f.Position == facts.Inside {
		b.lostLeases.add(lostLease{at: o.span, name: metrics.CleanLabel(name)})
	}
}

// lastWords holds the latest problem record of each of a few origins, the latest first.
type lastWords [3]problemRecord

type problemRecord struct {
	// origin is the rule, or else the caller.
	origin   string
	span     facts.Interval
	location Location
	// text is raw, and its space is used again.
	text []byte
}

func (w *lastWords) add(o occurrence, origin string, text []byte) {
	replaced := slices.IndexFunc(w[:], func(u problemRecord) bool { return u.origin == origin })
	if replaced < 0 {
		replaced = len(w) - 1
	}
	space := w[replaced].text[:0]
	copy(w[1:replaced+1], w[:replaced])
	w[0] = problemRecord{origin: origin, span: o.span, location: o.location, text: append(space, text...)}
}

// before returns those that came shortly before an exit.
func (w *lastWords) before(exit occurrence) []sample {
	var words []sample
	for _, u := range w {
		if follows(exit.span, u.span, lastWordsSpan) && u.location != exit.location {
			words = append(words, sample{span: u.span, location: u.location, text: clean(string(u.text), longestText)})
		}
	}
	return words
}
