package monitoring

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var overviewLogs = flag.String("overview-logs", "",
	"a folder whose cluster/ and outages/ hold the logs to show on Overview, in place of testdata")

// A conditionRow is a row of Overview's table. until is zero while the condition goes on.
type conditionRow struct {
	condition, node, about, cause, worst string
	since, until                         time.Time
	rank                                 model.SampleValue
}

// conditionRows joins and sorts the table's queries as its transformations do.
func (v view) conditionRows(t *testing.T) []conditionRow {
	t.Helper()
	banner, _ := v.find(t, worstInRange)
	timeOf := func(milliseconds model.SampleValue) time.Time {
		if milliseconds == 0 {
			return time.Time{}
		}
		return time.UnixMilli(int64(milliseconds)).UTC()
	}
	byKey := map[model.Fingerprint]conditionRow{}
	for _, refID := range []string{"A", "B", "C", "D"} {
		_, query := v.find(t, conditionsTable+"/"+refID)
		result := v.run(t, query)
		for _, series := range result {
			labels, value := series.Metric, series.Values[0].Value
			about := string(labels["about"])
			delete(labels, "about")
			row := byKey[labels.Fingerprint()]
			switch refID {
			case "A":
				row = conditionRow{
					condition: string(labels["condition"]), node: string(labels["instance"]), cause: string(labels["cause"]),
					about: about, worst: banner.look(value).Text,
				}
			case "B":
				row.since = timeOf(value)
			case "C":
				row.until = timeOf(value)
			case "D":
				row.rank = value
			}
			byKey[labels.Fingerprint()] = row
		}
		if len(result) != len(byKey) {
			t.Errorf("column %s has %d of the %d rows", refID, len(result), len(byKey))
		}
	}
	rows := slices.SortedFunc(maps.Values(byKey), func(a, b conditionRow) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), a.since.Compare(b.since))
	})
	for i := range rows {
		rows[i].rank = 0
	}
	return rows
}

// A shownRecording is saved logs and what was done to their cluster, from an expected.json.
type shownRecording struct {
	Severity string    // those that are right, with | between
	Start    time.Time // of the fault, if known

	path   string
	length time.Duration
	// shift is what was added to its times.
	shift time.Duration
}

func (r *shownRecording) isControl() bool { return strings.Contains(r.Severity, "info") }

func loadShownRecordings(t *testing.T) map[string]*shownRecording {
	all := map[string]*shownRecording{}
	for _, set := range []string{"cluster", "outages"} {
		dir := filepath.Join(cmp.Or(*overviewLogs, harness.Root(t, "testdata")), set)
		var expected map[string]*shownRecording
		harness.Must(t, json.Unmarshal(harness.ReadFile(t, filepath.Join(dir, "expected.json")), &expected))
		for name, r := range expected {
			r.path = filepath.Join(dir, name)
			all[set+"-"+name] = r
		}
	}
	return all
}

// firstScreenQueries returns, as one text, the queries above Overview's first heading.
func firstScreenQueries(t *testing.T) string {
	const cellsOnALaptop = 16
	var queries strings.Builder
	for _, p := range loadDashboards(t)["overview"].Panels {
		if p.Type == "row" {
			if p.GridPos.Y > cellsOnALaptop {
				t.Errorf("the first screen is %d cells high, want at most %d", p.GridPos.Y, cellsOnALaptop)
			}
			break
		}
		for _, query := range p.Targets {
			queries.WriteString(query.Expr)
		}
	}
	return queries.String()
}

// backfill gives the series that some queries read, as those of a cluster. It moves them
// in time to end together with all others, so that one small block holds every recording.
func (r *shownRecording) backfill(t *testing.T, cluster, queries string, end time.Time) string {
	type point struct {
		seriesAndValue string
		at             int64
	}
	var points []point
	for line := range strings.Lines(harness.Output(t, harness.ExporterPath(t), "analyze", "--output=openmetrics", r.path)) {
		name, _, hasLabels := strings.Cut(line, "{")
		if !hasLabels || !strings.Contains(queries, name+"{") {
			continue
		}
		cut := strings.LastIndex(line, " ")
		at, err := strconv.ParseInt(strings.TrimSpace(line[cut:]), 10, 64)
		harness.Must(t, err)
		points = append(points, point{seriesAndValue: strings.Replace(line[:cut], "{", fmt.Sprintf("{cluster=%q,", cluster), 1), at: at})
	}
	byTime := func(a, b point) int { return cmp.Compare(a.at, b.at) }
	first, last := slices.MinFunc(points, byTime).at, slices.MaxFunc(points, byTime).at
	r.length = time.Duration(last-first) * time.Second
	r.shift = end.Sub(time.Unix(last, 0))
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, "%s %d\n", p.seriesAndValue, p.at+end.Unix()-last)
	}
	return text.String()
}

func TestOverviewIsWarmForEachOutageAndForNoControl(t *testing.T) {
	t.Parallel()
	recordings := loadShownRecordings(t)
	queries := firstScreenQueries(t)
	end := time.Date(2025, time.March, 1, 1, 59, 0, 0, time.UTC)
	var series strings.Builder
	for name, r := range recordings {
		series.WriteString(r.backfill(t, name, queries, end))
	}
	all := viewOfHistory(t, series.String()+"# EOF\n")

	for name, r := range recordings {
		t.Run(name, func(t *testing.T) {
			v := all
			v.cluster = name
			v.length = r.length + time.Minute
			r.check(t, v)

			// Prometheus goes on giving a backfilled series' last value for five minutes.
			v.end = end.Add(3 * time.Minute)
			v.length = time.Hour
			v.expectText(t, stateNow, "Cannot tell")
		})
	}
}

func (r *shownRecording) check(t *testing.T, v view) {
	colorOf := map[string]string{"critical": "red", "warning": "orange"}
	isWarm := func(l look) bool { return l.Color == "red" || l.Color == "orange" }
	banner := v.looks(t, worstInRange)[0]
	timeline := v.looks(t, stateByNode)
	rows := v.conditionRows(t)

	if r.isControl() {
		if isWarm(banner) || isWarm(v.looks(t, stateNow)[0]) || slices.ContainsFunc(timeline, isWarm) || len(rows) > 0 {
			t.Errorf("a control shows %v, the states %v and the conditions %+v", banner, timeline, rows)
		}
		hasBlindSpot := v.looks(t, blindSpots)[0].Text != "None"
		if (banner.Color == "green") == hasBlindSpot {
			t.Errorf("it shows %v, and has a blind spot: %t", banner, hasBlindSpot)
		}
		return
	}
	isRight := func(severity string) bool { return colorOf[severity] == banner.Color }
	if !slices.ContainsFunc(strings.Split(r.Severity, "|"), isRight) {
		t.Fatalf("the banner is %v, want the color of %s", banner, r.Severity)
	}
	if !slices.Contains(timeline, banner) {
		t.Errorf("the states are %v, want %v among them", timeline, banner)
	}
	if !slices.ContainsFunc(rows, func(row conditionRow) bool { return row.worst == banner.Text }) {
		t.Errorf("the conditions are %+v, want one that is %s", rows, banner.Text)
	}
	for _, row := range rows {
		began := row.since.Add(-r.shift)
		if row.since.IsZero() || began.Before(r.Start) {
			t.Errorf("%s on %s shows since %v, but the fault began at %v", row.condition, row.node, began, r.Start)
		}
	}
}
