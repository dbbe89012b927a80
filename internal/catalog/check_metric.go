package catalog

import (
	"regexp"
	"slices"
	"strings"
)

var validMetricName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

// isReservedLabel recognizes the labels that histograms use and that every scrape adds.
func isReservedLabel(name string) bool {
	return strings.HasPrefix(name, "__") || slices.Contains([]string{"le", "quantile", "job", "instance"}, name)
}

func (r *Rule) checkMeasure() error {
	m := r.Measure
	if m == nil {
		return nil
	}
	switch {
	case r.Severity == Routine:
		return r.errorAt("metric", "a routine rule counts nothing, so it cannot have a metric; use the severity info")
	case m.Name == "":
		return r.errorAt("metric", "a metric needs a name")
	case !validMetricName.MatchString(m.Name) || len(m.Name) > maxNameLength:
		return r.errorAt("metric.name", "a metric's name is up to %d letters, digits and underscores, and starts with no digit", maxNameLength)
	case strings.HasPrefix(m.Name, customPrefix):
		return r.errorAt("metric.name", "leave %s out of the metric's name, since it is added", customPrefix)
	case m.Observe != "" && strings.HasSuffix(m.Name, "_total"):
		return r.errorAt("metric.name", "observe makes a histogram, whose name cannot end in _total")
	case len(m.Labels) > MaxLabels:
		return r.errorAt("metric.labels", "a metric has more labels than the limit of %d", MaxLabels)
	}
	for i, label := range m.Labels {
		switch {
		case !validMetricName.MatchString(labelName(label)) || len(label) > maxNameLength:
			return r.errorAt("metric.labels", "the label %q must be letters, digits, hyphens and underscores, and start with no digit", label)
		case isReservedLabel(labelName(label)):
			return r.errorAt("metric.labels", "the label %q is reserved by Prometheus", label)
		case slices.ContainsFunc(m.Labels[:i], func(earlier string) bool { return labelName(earlier) == labelName(label) }):
			return r.errorAt("metric.labels", "the label %q is there twice", label)
		}
	}
	for label, value := range m.Fixed {
		if value == "" || !slices.Contains(m.Labels, label) {
			return r.errorAt("metric.fixed", "fixed must give a value for one of the labels, and %q does not", label)
		}
	}
	return nil
}

// checkSharedMetrics lets rules feed one metric if they agree on it, and lets
// no metric take the name of a series of another.
func checkSharedMetrics(rules []*Rule) error {
	owners := map[string]*Rule{}
	for _, rule := range rules {
		if rule.Metric == nil {
			continue
		}
		for _, name := range rule.Metric.takenNames() {
			owner := owners[name]
			switch {
			case owner == nil:
				owners[name] = rule
			case owner.Metric.Name != rule.Metric.Name:
				return rule.errorAt("metric.name", "%s collides with %s of the rule at %s", rule.Metric.Name, owner.Metric.Name, owner.Position)
			case !owner.Metric.sameShape(rule.Metric):
				return rule.errorAt("metric.name", "%s has other labels or another type in the rule at %s", name, owner.Position)
			}
		}
	}
	return nil
}

// takenNames lists the names of the metric's family and series, in the Prometheus and OpenMetrics formats.
func (m *Metric) takenNames() []string {
	if m.Histogram {
		return []string{m.Name, m.Name + "_bucket", m.Name + "_count", m.Name + "_sum", m.Name + "_created"}
	}
	family := strings.TrimSuffix(m.Name, "_total")
	return []string{m.Name, family, family + "_created"}
}

func (m *Metric) sameShape(other *Metric) bool {
	sameName := func(a, b Label) bool { return a.Name == b.Name }
	return m.Histogram == other.Histogram && slices.EqualFunc(m.Labels, other.Labels, sameName)
}

// accepts reports whether every series of one rule's metric is also a series of m.
func (m *Metric) accepts(one *Metric) bool {
	within := func(mine, theirs Label) bool {
		return mine.Values == nil || theirs.Values != nil && slices.Contains(mine.Values, theirs.Values[0])
	}
	return m.sameShape(one) && slices.EqualFunc(m.Labels, one.Labels, within)
}
