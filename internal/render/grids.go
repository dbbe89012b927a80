package render

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// grid is a table as the text and the page show it.
type grid struct {
	ID, Title string
	Columns   []column
	Rows      [][]field
	// pageOnly grids would only repeat the findings on a terminal.
	pageOnly bool
}

type column struct {
	Name    string
	Numeric bool
	// Long columns are left out on a terminal, and may wrap on a page.
	Long bool
}

// field sorts by Rank if that is set, and else by Text.
type field struct {
	Text, Rank string
}

func textColumn(name string) column   { return column{Name: name} }
func numberColumn(name string) column { return column{Name: name, Numeric: true} }
func longColumn(name string) column   { return column{Name: name, Long: true} }

func textField(text string) field { return field{Text: text} }
func countField(n uint64) field   { return field{wording.Number(n), fmt.Sprint(n)} }

func secondsField(s report.Seconds) field {
	return field{s.String(), fmt.Sprint(time.Duration(s).Microseconds())}
}

func (w view) timeField(t time.Time) field {
	if t.IsZero() {
		return field{"-", "0"}
	}
	return field{w.Notation.Clock(t), fmt.Sprint(t.UnixMicro())}
}

func timedColumns(leading ...column) []column {
	return append(leading, numberColumn("Count"), numberColumn("Total"), numberColumn("Longest"), longColumn("Slowest at"))
}

// century is the most seconds that a table shows.
const century = 100 * 365 * 24 * 3600

func (w view) timedFields(t report.Timing, leading ...field) []field {
	total := floatSecondsField(t.Total)
	if t.Total > century {
		total.Text = "> " + total.Text
	}
	return append(leading, countField(t.Count), total, secondsField(t.Longest), textField(w.Notation.Where(t.Slowest)))
}

func talliedColumns(leading ...column) []column {
	return append(leading, numberColumn("Count"), textColumn("First"), textColumn("Last"), longColumn("First message"))
}

func (w view) talliedFields(t report.Tally, leading ...field) []field {
	return append(leading, countField(t.Count), w.timeField(t.Start), w.timeField(t.End), textField(w.Notation.Where(t.First)+": "+t.Example))
}

// grids returns the tables that have rows.
func (r view) grids() []grid {
	d, w := r, r
	grids := []grid{
		{
			ID: "episodes", Title: "Longest stall episodes", pageOnly: true,
			Columns: []column{textColumn("From"), textColumn("To"), numberColumn("Stalled"), longColumn("Meanwhile")},
			Rows: convert(d.StallEpisodes, func(e report.Episode) []field {
				return []field{w.timeField(e.Start), w.timeField(e.End), secondsField(e.Stalled), textField(e.Coincided())}
			}),
		},
		{
			ID: "txns", Title: "Slow txns by resource, from apiserver traces",
			Columns: timedColumns(textColumn("Resource"), textColumn("Operation"), numberColumn("Failed")),
			Rows: convert(d.Txns, func(t report.TxnRow) []field {
				return w.timedFields(t.Timing, textField(t.FullName()), textField(t.Operation), countField(t.Errors))
			}),
		},
		r.etcdGrid(report.EtcdRequest, "Slow etcd requests by resource, from etcd's log"),
		r.etcdGrid(report.EtcdApply, "Slow etcd applies by resource (these overlap with requests)"),
		{
			ID: "webhooks", Title: "Webhook failures by reason",
			Columns: talliedColumns(textColumn("Webhook"), textColumn("Mode"), textColumn("Reason")),
			Rows: convert(d.WebhookFailures, func(f report.WebhookRow) []field {
				return w.talliedFields(f.Tally, textField(f.Webhook), textField(f.Mode), textField(f.Reason))
			}),
		},
		{
			ID: "clients", Title: "Top clients of slow requests",
			Columns: timedColumns(textColumn("Client"), textColumn("Cause")),
			Rows: convert(d.Clients, func(c report.ClientRow) []field {
				return w.timedFields(c.Timing, textField(c.Client), textField(c.Cause))
			}),
		},
		{
			ID: "requests", Title: "Slow requests by resource", pageOnly: true,
			Columns: timedColumns(textColumn("Resource"), textColumn("Verb")),
			Rows: convert(d.SlowRequests, func(q report.RequestRow) []field {
				return w.timedFields(q.Timing, textField(q.FullName()), textField(q.Verb))
			}),
		},
		{
			ID: "events", Title: "Other events, routine ones included", pageOnly: true,
			Columns: talliedColumns(textColumn("Kind"), textColumn("What")),
			Rows: convert(d.Events, func(e report.EventRow) []field {
				what := e.Value + either(e.Value != "" && e.Subject != "", " ", "") + e.Subject
				return w.talliedFields(e.Tally, textField(wording.Spaced(e.Kind)), textField(what))
			}),
		},
	}
	grids = append(grids, userGrids(r.Users)...)
	return slices.DeleteFunc(grids, func(g grid) bool { return len(g.Rows) == 0 })
}

func (r view) etcdGrid(kind, title string) grid {
	g := grid{
		ID: "etcd-" + kind, Title: title, Columns: timedColumns(textColumn("Resource"), textColumn("Operation")),
		pageOnly: kind == report.EtcdApply && r.Totals.EtcdSlowRequests > 0,
	}
	for _, e := range r.EtcdOperations {
		if e.Kind == kind {
			g.Rows = append(g.Rows, r.timedFields(e.Timing, textField(e.FullName()), textField(e.Operation)))
		}
	}
	return g
}

func (r view) sourceGrid() grid {
	w := r
	return grid{
		ID: "sources", Title: "Sources",
		Columns: []column{
			textColumn("Component"), textColumn("Version"), textColumn("Traces"), numberColumn("Records"), numberColumn("Errors"),
			textColumn("First"), textColumn("Last"), longColumn("Log"),
		},
		Rows: convert(r.Sources, func(s report.Source) []field {
			return []field{
				textField(string(s.Component)), textField(s.Version), textField(s.Traces), countField(s.Records), countField(s.Errors),
				w.timeField(s.Start), w.timeField(s.End), textField(w.Notation.Log(s.Name, s.Emitter)),
			}
		}),
	}
}

// timeRange is the heading's "2026-01-02 10:05:14 to 10:06:58 UTC (1 min 44 s)".
func (r view) timeRange() string {
	d := r
	if d.Start.IsZero() {
		return "no dated records"
	}
	end := d.End.Format(either(r.Notation.Layout == time.TimeOnly, time.TimeOnly, time.DateTime))
	return fmt.Sprintf("%s to %s UTC (%s)", d.Start.Format(time.DateTime), end, wording.Duration(d.End.Sub(d.Start)))
}

// narrowed is a sentence if the report has a window.
func (r view) narrowed() string {
	var bounds []string
	if since := r.Since; !since.IsZero() {
		bounds = append(bounds, "since "+since.Format(time.DateTime))
	}
	if until := r.Until; !until.IsZero() {
		bounds = append(bounds, "until "+until.Format(time.DateTime))
	}
	return either(len(bounds) > 0, "Narrowed to what was logged "+wording.And(bounds)+" UTC.", "")
}

// versions gives "etcd 3.6.5 (3 logs)" for each component and version.
func (r view) versions() []string {
	names := convert(r.Sources, func(s report.Source) string {
		name := either(s.Component == parser.UnknownComponent, "an unknown component", string(s.Component))
		return name + either(s.Version == parser.Unknown, "", " "+s.Version)
	})
	logs := map[string]int{}
	for _, name := range names {
		logs[name]++
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(logs[b]-logs[a], cmp.Compare(a, b)) })
	return convert(slices.Compact(names), func(name string) string {
		return name + either(logs[name] > 1, " ("+wording.Count(logs[name], "log")+")", "")
	})
}
