package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
)

// breach is a threshold that some of a run's events passed.
type breach struct {
	// events spans those that it took, and Spell begins when they had passed it.
	events facts.Interval
	Spell
}

// judgeRun cuts a run into the trouble that passed a threshold, and notes of the rest.
// So one bad minute does not make a day of slight events a warning.
func (e *evaluation) judgeRun(r *run) []*Condition {
	breaches := e.breachesOf(r)
	slices.SortStableFunc(breaches, func(a, b breach) int { return cmp.Compare(a.events.Start, b.events.Start) })
	rest := r.signs
	takeWhile := func(belongs func(*sign) bool) []*sign {
		n := 0
		for n < len(rest) && belongs(rest[n]) {
			n++
		}
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	var conditions []*Condition
	add := func(signs []*sign, breaches []breach) {
		if len(signs) > 0 {
			conditions = append(conditions, e.newCondition(signs).raise(breaches))
		}
	}
	for len(breaches) > 0 {
		span := breaches[0].events
		n := 1
		for n < len(breaches) && span.Near(breaches[n].events, r.signs[0].kind.Gap) {
			span = span.Cover(breaches[n].events)
			n++
		}
		add(takeWhile(func(s *sign) bool { return s.End < span.Start }), nil)
		add(takeWhile(func(s *sign) bool { return s.Start <= span.End }), breaches[:n])
		breaches = breaches[n:]
	}
	add(rest, nil)
	conditions[len(conditions)-1].Recovered = r.recovered
	return conditions
}

// raise gives a condition its severity, with one spell for breaches of one severity that are close.
func (c *Condition) raise(breaches []breach) *Condition {
	slices.SortStableFunc(breaches, func(a, b breach) int { return cmp.Compare(a.Start, b.Start) })
	latest := map[catalog.Severity]int{}
	for _, b := range breaches {
		if b.Severity.Above(c.Severity) {
			c.Severity = b.Severity
		}
		i, found := latest[b.Severity]
		if found && c.Spells[i].Near(b.Interval, c.Kind.Gap) {
			c.Spells[i].Interval = c.Spells[i].Cover(b.Interval)
			continue
		}
		latest[b.Severity] = len(c.Spells)
		c.Spells = append(c.Spells, b.Spell)
	}
	return c
}

// breachesOf returns those that are worse than a note.
func (e *evaluation) breachesOf(r *run) []breach {
	kind := r.signs[0].kind
	if r.signs[0].excused {
		return nil
	}
	marks := make([]Events, 0, len(r.signs))
	breaches := []breach{from(r.Start, r.Interval, kind.Severity)}
	for _, s := range r.signs {
		marks = append(marks, s.Events)
		if severity := kind.Reason(s.reason).Severity; severity != "" {
			breaches = append(breaches, from(s.Start, s.Interval, severity))
		}
	}
	marks = withoutOverlap(marks)
	if since := goesOnSince(marks); since != 0 {
		breaches = append(breaches, from(since, r.Interval, kind.GoesOn))
	}
	for _, step := range kind.Escalate {
		if step.After > 0 && r.Duration() >= step.After {
			breaches = append(breaches, from(r.Start+int64(step.After), r.Interval, step.To))
		}
		for _, s := range r.signs {
			if step.Longest > 0 && s.Longest > step.Longest {
				breaches = append(breaches, from(s.End-int64(s.Longest-step.Longest), s.Interval, step.To))
			}
		}
		breaches = append(breaches, e.breachesInWindows(marks, step, r.signs[0].writer.Node)...)
	}
	return slices.DeleteFunc(breaches, func(b breach) bool { return !b.Severity.Above(catalog.Info) })
}

// from returns a breach that lasts from a time to the end of its events.
func from(start int64, events facts.Interval, severity catalog.Severity) breach {
	return breach{events: events, Spell: Spell{Interval: facts.Interval{Start: start, End: events.End}, Severity: severity}}
}

// goesOnSince returns the time from which the marks count as going on, or 0.
func goesOnSince(marks []Events) int64 {
	var count uint64
	for _, mark := range marks {
		count += mark.Count
		if catalog.HasGoneOn(time.Duration(mark.End-marks[0].Start), count) {
			return mark.End
		}
	}
	return 0
}

func (e *evaluation) breachesInWindows(marks []Events, step catalog.Escalation, node string) []breach {
	var breaches []breach
	if step.Time > 0 {
		breaches = windowsReaching(marks, step, float64(step.Time+1), func(m *Events) float64 { return float64(m.Time) })
	}
	if step.Count > 0 {
		breaches = append(breaches, windowsReaching(marks, step, float64(step.Count), func(m *Events) float64 { return float64(m.Count) })...)
	}
	if step.Share > 0 && len(breaches) > 0 {
		requests := e.requestsByNode[node]
		breaches = slices.DeleteFunc(breaches, func(b breach) bool {
			window := facts.Interval{Start: b.End - int64(step.Window()), End: b.End}
			return countDuring(marks, window) <= step.Share*countDuring(requests, window)
		})
	}
	return thoseThatLast(breaches, step.For)
}

// windowsReaching returns a breach for each shortest row of marks that reaches a threshold within a window.
// Slight events before and after a burst are in none, since the burst does not need them.
func windowsReaching(marks []Events, step catalog.Escalation, threshold float64, measure func(*Events) float64) []breach {
	window := step.Window()
	amount := func(i int) float64 {
		return measure(&marks[i]) * min(1, float64(window)/float64(marks[i].Duration()+1))
	}
	var breaches []breach
	var sum float64
	first := 0
	for last, mark := range marks {
		sum += amount(last)
		for first < last && (marks[first].End < mark.End-int64(window) || sum-amount(first) >= threshold) {
			sum -= amount(first)
			first++
		}
		lacking := threshold - (sum - amount(last))
		if sum < threshold || lacking <= 0 {
			continue
		}
		reached := mark.Start + int64(float64(mark.Duration())*lacking/measure(&mark))
		breaches = append(breaches, from(reached, marks[first].Cover(mark.Interval), step.To))
	}
	return breaches
}

// thoseThatLast joins the breaches that follow one another, and keeps what lasts for long enough.
func thoseThatLast(breaches []breach, least time.Duration) []breach {
	const longestBreak = 15 * time.Second
	var joined []breach
	for _, b := range breaches {
		last := len(joined) - 1
		if last < 0 || !joined[last].events.Near(b.events, longestBreak) {
			joined = append(joined, b)
			continue
		}
		joined[last].events = joined[last].events.Cover(b.events)
		joined[last].Interval = joined[last].Cover(b.Interval)
	}
	joined = slices.DeleteFunc(joined, func(b breach) bool { return b.Duration() < least })
	for i := range joined {
		joined[i].Start += int64(least)
	}
	return joined
}

// countDuring counts the events of the sorted marks that touch a span.
func countDuring(marks []Events, span facts.Interval) float64 {
	first, _ := slices.BinarySearchFunc(marks, span.Start, func(m Events, start int64) int { return cmp.Compare(m.End, start) })
	var count float64
	for _, mark := range marks[first:] {
		if mark.Start > span.End {
			break
		}
		count += float64(mark.Count) * float64(mark.Overlap(span)+1) / float64(mark.Duration()+1)
	}
	return count
}

// failureReason is that of an unexplained record which holds one of catalog.Errors.
const failureReason = "failure"

// judgeUnexplained drops the unexplained records that do not go on. Those that do
// are a warning only if they carry a failure, or began with other trouble.
func judgeUnexplained(conditions []*Condition) []*Condition {
	const together = 30 * time.Second
	var onsets []int64
	for _, c := range conditions {
		if c.IsTrouble() && c.Kind.Name != catalog.UnexplainedRecords {
			onsets = append(onsets, c.Start)
		}
	}
	slices.Sort(onsets)
	var kept []*Condition
	for _, c := range conditions {
		if c.Kind.Name != catalog.UnexplainedRecords {
			kept = append(kept, c)
			continue
		}
		if !c.IsTrouble() {
			continue
		}
		beganWithTrouble := firstBetween(onsets, c.Start-int64(together), c.Start+int64(together)) != 0
		if c.Reason.Name != failureReason && !beganWithTrouble {
			c.Severity = catalog.Info
			c.Spells = nil
		}
		kept = append(kept, c)
	}
	return kept
}
