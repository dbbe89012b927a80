package main

import (
	"fmt"
	"slices"
	"strings"
)

// node is the labels that name a node. Its name alone may recur in another cluster.
const node = "cluster, instance"

// nodeLegend names a node's series. Grafana leaves out a label that is absent.
const nodeLegend = "{{instance}} {{cluster}}"

// A window is a span of time, in the PromQL that follows a selector.
type window struct {
	// within selects the window's samples.
	within string
	// before selects the samples that precede it.
	before string
}

// An event shows only at the next scrape, so what is asked about the end of the time range looks this far past it.
const pastTheEnd = " offset -30s"

func wholeRange() window {
	return window{within: "[$__range]" + pastTheEnd, before: "[5m] offset $__range"}
}

// oneStep is the step that follows a point of a graph. Grafana rounds the last point's time
// down, so the steps that precede the points would leave out the end of the time range.
func oneStep() window {
	return window{within: "[$__interval] offset -$__interval", before: "[5m]"}
}

// atTheEnd gives the series that are there at the end of the time range. As in the alerts, it looks back for
// a minute: a plain selector would lose a series to one failed scrape, and keep a backfilled one for five minutes.
func atTheEnd(selector string) string {
	return "last_over_time(" + selector + "[1m31s]" + pastTheEnd + ")"
}

// inTheRange gives the series that were there at any time in the time range.
func inTheRange(selector string) string {
	return "(last_over_time(" + selector + "[$__range]) or " + atTheEnd(selector) + ")"
}

// inTheStep gives the series that were there at any time in a step of a graph, or else in the minute before it.
func inTheStep(selector string) string {
	return fmt.Sprintf("(max_over_time(%[1]s%[2]s) or last_over_time(%[1]s[1m1s]))", selector, oneStep().within)
}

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

func counterOf(name string, c coverage) counter { return counter{name: "kubelog_" + name, coverage: c} }

func (c counter) where(matcher string) counter {
	c.matchers = append(slices.Clone(c.matchers), matcher)
	return c
}

// part is the _count, _sum or _bucket series of a histogram.
func (c counter) part(suffix string) counter {
	c.name += "_" + suffix
	return c
}

func (c counter) selector() string { return series(c.name, c.matchers...) }

// growth is how much each series grew in the window: its last sample less the
// last one before the window, or less its first if it is new. So counts are
// whole, and the steps of a graph add up to the total. increase() extrapolates,
// and would show 3 failures as 4; it is used only across a counter reset.
func (c counter) growth(w window) string {
	within := c.selector() + w.within
	start := fmt.Sprintf("last_over_time(%s%s)", c.selector(), w.before)
	if w == wholeRange() {
		// Looking past the end misses a series' birth at the very start.
		start += fmt.Sprintf(" or min_over_time(%s[$__range])", c.selector())
	}
	return fmt.Sprintf(`(
  last_over_time(%[1]s)
  - (%[2]s or min_over_time(%[1]s)) >= 0
  unless resets(%[1]s) > 0
  or increase(%[1]s)
)`, within, start)
}

// grown sums the growth by some labels, and leaves out what did not grow. A
// zero must come from the coverage, which knows whether it means anything.
func (c counter) grown(w window, by ...string) string {
	growth := c.growth(w)
	if slices.Contains(by, "group") {
		growth = fmt.Sprintf(`label_replace(%s, "group", "core", "group", "")`, growth)
	}
	return fmt.Sprintf("sum by (%s) (%s > 0)", strings.Join(by, ", "), growth)
}

// firstOf gives, for each set of labels, the first expression that has a value.
func firstOf(expressions ...string) string { return strings.Join(expressions, "\nor ") }

// perNode is value for each node on which the condition gives any series.
func perNode(value int, condition string) string {
	return fmt.Sprintf("%d * group by (%s) (%s)", value, node, condition)
}

// onNodesWith keeps the series of the nodes on which the condition gives any.
func onNodesWith(expression, condition string) string {
	return fmt.Sprintf("((%s) and on (%s) (%s))", expression, node, condition)
}

// onNodesWithout keeps the series of the other nodes.
func onNodesWithout(expression, condition string) string {
	return fmt.Sprintf("((%s) unless on (%s) (%s))", expression, node, condition)
}
