package main

import (
	"fmt"
	"slices"
	"strings"
)

// A window is a span of time that Grafana fills in.
type window string

const (
	wholeRange window = "$__range"
	oneStep    window = "$__interval"
)

// series selects a metric on the chosen nodes.
func series(name string, matchers ...string) string {
	chosenNodes := []string{`job=~"$job"`, `cluster=~"$cluster"`, `instance=~"$instance"`}
	return name + "{" + strings.Join(append(chosenNodes, matchers...), ", ") + "}"
}

// A counter is a set of series that only grow, and what it takes to trust their silence.
type counter struct {
	name     string
	matchers []string
	coverage coverage
}

func (c counter) where(matcher string) counter {
	c.matchers = append(slices.Clone(c.matchers), matcher)
	return c
}

// part is the _count, _sum or _bucket series of a histogram.
func (c counter) part(suffix string) counter {
	c.name += "_" + suffix
	return c
}

// growth is how much each series grew in the window: its last sample less the
// last one before the window, or less its first if it is new. So counts are
// whole, and the steps of a graph add up to the total. increase() extrapolates,
// and would show 3 failures as 4; it is used only across a counter reset.
func (c counter) growth(w window) string {
	return fmt.Sprintf(`(
  last_over_time(%[1]s[%[2]s])
  - (last_over_time(%[1]s[5m] offset %[2]s) or min_over_time(%[1]s[%[2]s])) >= 0
  unless resets(%[1]s[%[2]s]) > 0
  or increase(%[1]s[%[2]s])
)`, series(c.name, c.matchers...), w)
}

// grown sums the growth by some labels, and leaves out what did not grow. A
// zero must come from the coverage, which knows whether it means anything.
func (c counter) grown(w window, by ...string) string {
	growth := c.growth(w)
	if slices.Contains(by, "group") {
		growth = fmt.Sprintf(`label_replace(%s, "group", "core", "group", "")`, growth)
	}
	if len(by) == 0 {
		return fmt.Sprintf("sum(%s > 0)", growth)
	}
	return fmt.Sprintf("sum by (%s) (%s > 0)", strings.Join(by, ", "), growth)
}

// firstOf gives, for each set of labels, the first expression that has a value.
func firstOf(expressions ...string) string { return strings.Join(expressions, "\nor ") }

// perNode is value for each node on which the condition gives any series.
func perNode(value int, condition string) string {
	return fmt.Sprintf("%d * group by (instance) (%s)", value, condition)
}
