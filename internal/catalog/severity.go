package catalog

import (
	"cmp"
	"slices"
	"time"
)

// Severity says how much trouble matters.
type Severity string

// What is routine is not reported, unless it escalates. Info is shown as a note.
const (
	Routine  Severity = "routine"
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

func severities() []Severity { return []Severity{Routine, Info, Warning, Critical} }

// Compare is negative if s is slighter than other. No severity is the slightest.
func (s Severity) Compare(other Severity) int { return cmp.Compare(s.rank(), other.rank()) }

// rank follows the order of severities. Sorting conditions would be slow with a search of that list.
func (s Severity) rank() int {
	switch s {
	case Routine:
		return 1
	case Info:
		return 2
	case Warning:
		return 3
	case Critical:
		return 4
	default:
		return 0
	}
}

// Above reports whether s is worse than other.
func (s Severity) Above(other Severity) bool { return s.Compare(other) > 0 }

const (
	// DefaultGap is long enough that a fault which returns every five minutes goes on.
	DefaultGap = 6 * time.Minute
	// DefaultWindow is the default of Escalation.Within.
	DefaultWindow = 5 * time.Minute
)

// Escalation raises a condition's severity when any one of After, Longest, Count and Time is reached.
type Escalation struct {
	// After is how long the condition has lasted, and Longest how long one event in it took.
	After   time.Duration `yaml:"after,omitempty"`
	Longest time.Duration `yaml:"longest,omitempty"`
	// Count is a number of events, and Time the time that they must more than fill, within one window.
	Count  int           `yaml:"count,omitempty"`
	Time   time.Duration `yaml:"time,omitempty"`
	Within time.Duration `yaml:"within,omitempty"`
	// Share is the part of all audited requests that Count must also exceed.
	Share float64 `yaml:"share,omitempty"`
	// For is how long Count or Time must stay reached.
	For time.Duration `yaml:"for,omitempty"`
	To  Severity      `yaml:"to"`
}

// Window returns Within, or its default.
func (e Escalation) Window() time.Duration { return cmp.Or(e.Within, DefaultWindow) }

// HasGoneOn reports whether so many events over so long a time are trouble that goes on.
// The more often it comes, the sooner it does: eight events in two minutes, or three in five.
func HasGoneOn(lasted time.Duration, count uint64) bool {
	const (
		soonest      = 2 * time.Minute
		fewest       = 3
		eventMinutes = 15
	)
	return lasted >= soonest && count >= fewest && float64(count)*lasted.Minutes() >= eventMinutes
}

// StaysRoutine reports whether no number of events makes the kind worth reporting.
func (k *Kind) StaysRoutine() bool {
	return k.Severity == Routine && k.GoesOn == "" && len(k.Escalate) == 0
}

// SeverityAfter returns the severity of trouble that has been logged steadily for so long.
func (k *Kind) SeverityAfter(lasted time.Duration) Severity {
	reached := []Severity{k.Severity}
	if HasGoneOn(lasted, uint64(lasted.Minutes())) {
		reached = append(reached, k.GoesOn)
	}
	for _, step := range k.Escalate {
		if step.After > 0 && lasted >= step.After {
			reached = append(reached, step.To)
		}
	}
	return slices.MaxFunc(reached, Severity.Compare)
}
