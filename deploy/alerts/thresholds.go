package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// threshold is a number that the chart takes from its values.
type threshold struct {
	Name  string
	value float64
	// Unit reads between the number and its window.
	Unit string
	// Kind and Step are where in the catalog the number comes from.
	Kind string
	Step catalog.Escalation
}

func (g *generator) thresholds() []threshold {
	step := func(kind string, to catalog.Severity, measure func(catalog.Escalation) float64) (float64, catalog.Escalation) {
		steps := g.kinds(kind)[0].Escalate
		found := steps[slices.IndexFunc(steps, func(e catalog.Escalation) bool { return e.To == to && measure(e) > 0 })]
		return measure(found), found
	}
	seconds := func(e catalog.Escalation) float64 { return e.Time.Seconds() }
	longest := func(e catalog.Escalation) float64 { return e.Longest.Seconds() }
	count := func(e catalog.Escalation) float64 { return float64(e.Count) }
	share := func(e catalog.Escalation) float64 { return e.Share }

	var all []threshold
	for _, t := range []struct {
		name, kind string
		to         catalog.Severity
		measure    func(catalog.Escalation) float64
		unit       string
	}{
		{"stallWarningSeconds", catalog.WriteStall, catalog.Warning, seconds, "of stalled writes"},
		{"stallCriticalSeconds", catalog.WriteStall, catalog.Critical, seconds, "of stalled writes"},
		{"txnCriticalSeconds", catalog.WriteStall, catalog.Critical, longest, "or 1, 2.5, 10, 30 or 60, for any one txn"},
		{"etcdUnavailableErrors", "etcd_calls_failing", catalog.Critical, count, "calls that etcd failed"},
		{"etcdDownSeconds", catalog.EtcdUnavailable, catalog.Critical, seconds, "without an answer from etcd"},
		{"throttledRequests", catalog.AuditThrottled, catalog.Warning, count, "of one user"},
		{"failedShare", catalog.AuditServerErrors, catalog.Warning, share, "of audited requests"},
	} {
		value, from := step(t.kind, t.to, t.measure)
		all = append(all, threshold{Name: t.name, value: value, Unit: t.unit, Kind: t.kind, Step: from})
	}
	// The catalog knows nothing of the exporter's own trouble.
	return append(all,
		threshold{Name: "lagBytes", value: 1 << 20, Unit: "unread at every scrape"},
		threshold{Name: "parseErrors", value: 10, Unit: "of one reason", Step: catalog.Escalation{Within: 15 * time.Minute}},
	)
}

func (g *generator) threshold(name string) threshold {
	all := g.thresholds()
	return all[slices.IndexFunc(all, func(t threshold) bool { return t.Name == name })]
}

// Value returns the number as Helm's toJson writes it.
func (t threshold) Value() string { return strconv.FormatFloat(t.value, 'f', -1, 64) }

// String returns the number with the mark by which the chart finds it.
func (t threshold) String() string { return t.Value() + " # chart: " + t.Name }

// Window returns the time in which the number must be reached, in words.
func (t threshold) Window() string { return fmt.Sprint(t.Step.Window().Minutes(), " minutes") }

// Range returns the window as a range of PromQL.
func (t threshold) Range() string {
	return "[" + model.Duration(t.Step.Window()+time.Second).String() + "]"
}

// For outlasts the window by the time for which the number must stay reached, so that a shorter burst is quiet.
func (t threshold) For() model.Duration { return model.Duration(t.Step.Window() + t.Step.For) }

// Growth returns the expression of what some counters gained in the window.
func (t threshold) Growth(selector string) string {
	return fmt.Sprintf("last_over_time(%[1]s%[2]s)\n          - min_over_time(%[1]s%[2]s)", selector, t.Range())
}
