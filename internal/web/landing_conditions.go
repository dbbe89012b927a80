package web

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
)

// conditionList is the conditions of now, or those that are over.
type conditionList struct {
	Rows []conditionRow
	// More counts those that have no row.
	More int
}

// conditionRow leaves out a condition's subject, which comes from the log.
type conditionRow struct {
	Severity, Kind, Why, Node, Start, End string
}

// listConditions takes the latest first, and puts the worst first. Trouble that names a cause comes before its symptoms.
func listConditions(all []serve.ConditionStatus) (now, recent conditionList) {
	const mostRows = 15
	slices.SortStableFunc(all, func(a, b serve.ConditionStatus) int { return b.Worst.Compare(a.Worst) })
	isCause := func(c serve.ConditionStatus) bool { return c.Cause != "" && c.Worst.Above(catalog.Info) }
	causes := slices.DeleteFunc(slices.Clone(all), func(c serve.ConditionStatus) bool { return !isCause(c) })
	all = slices.Concat(causes, slices.DeleteFunc(all, isCause))
	for _, c := range all {
		list := &now
		severity := c.Severity
		// The gauge holds a condition for a while after its recovery, but a reader wants to know that it is over.
		if c.Severity == "" || c.Recovered {
			list = &recent
			severity = c.Worst
		}
		if len(list.Rows) == mostRows {
			list.More++
			continue
		}
		row := conditionRow{Severity: string(severity), Kind: c.Kind.Name, Node: c.Node, Start: utc(c.Start), End: utc(c.End), Why: c.Reason.Title}
		if row.Why == "" && c.Cause != "" {
			row.Why = c.Cause.Info().Title
		}
		list.Rows = append(list.Rows, row)
	}
	return now, recent
}

func utc(t time.Time) string { return t.UTC().Format(time.DateTime) }
