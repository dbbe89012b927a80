package backfill

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// unnamedInstance is the target of logs that are all of one node, and of those whose node nothing names.
const unnamedInstance = "saved-logs"

// target is what one exporter would have served.
type target struct {
	// labels are those that a scrape would add. The dashboards select by them.
	labels string
	// series is indexed by metrics.ID.
	series     []map[metrics.LabelValues]seriesID
	gauges     []metrics.Sample
	measured   []facts.Measured
	conditions []*conditions.Condition
}

func (h *History) newTarget(instance string, gauges []metrics.Sample) *target {
	t := &target{labels: `job="kubelog-exporter"` + labelPair("instance", instance), gauges: gauges}
	for _, set := range h.sets {
		series := map[metrics.LabelValues]seriesID{}
		for _, labels := range set.Metric.ZeroSeries() {
			series[labels] = 0
		}
		t.series = append(t.series, series)
	}
	return t
}

// divide makes the targets of a concluded history: one for each node, if the logs tell nodes apart.
func (h *History) divide() {
	byNode := map[string]*target{}
	nodes := slices.Sorted(maps.Keys(h.summary.GaugesByNode))
	for _, node := range nodes {
		t := h.newTarget(cmp.Or(node, unnamedInstance), h.summary.GaugesByNode[node])
		t.measured = h.measuredOn(node)
		byNode[node] = t
		h.targets = append(h.targets, t)
	}
	if len(nodes) == 0 {
		t := h.newTarget(unnamedInstance, h.summary.Gauges)
		t.measured = h.summary.Measured
		h.targets = []*target{t}
	}
	// What is of no node, such as a file that could not be read, goes to the first target.
	targetOf := func(node string) *target {
		return cmp.Or(byNode[node], h.targets[0])
	}
	for _, c := range h.conditions {
		t := targetOf(c.Node)
		t.conditions = append(t.conditions, c)
	}
	h.joinShares(targetOf)
}

// joinShares makes one series of the shares that the writers on a node have in it.
func (h *History) joinShares(targetOf func(node string) *target) {
	joined := make([]seriesID, len(h.shares)+1)
	for s, id := range h.shares {
		process := s.writer.process
		if process == nil {
			process = h.processOfFile[s.writer.file]
		}
		node := ""
		if process != nil {
			node = process.Node
		}
		series := targetOf(node).series[s.metric]
		if series[s.series.Labels] == 0 {
			series[s.series.Labels] = id
		}
		joined[id] = series[s.series.Labels]
	}
	for i := range h.gains.list {
		h.gains.list[i].series = joined[h.gains.list[i].series]
	}
	h.gains.merge()
}

func (h *History) measuredOn(node string) []facts.Measured {
	var all []facts.Measured
	for _, whole := range h.summary.Measured {
		var onNode facts.Union
		for key, own := range h.intervals {
			if key.metric != whole.Metric || key.process.Node != node {
				continue
			}
			for _, in := range own.Periods().Intervals {
				onNode.Add(h.summary.Window.Clip(in))
			}
		}
		all = append(all, facts.Measured{Metric: whole.Metric, Periods: new(onNode.Periods())})
	}
	return all
}
