package render

import (
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// grids returns the tables that have rows: first who suffered and who loads the apiserver, then what failed, then what was slow.
func (v view) grids() []grid {
	grids := slices.Concat(
		[]grid{outcomeGrid(v.Users), listerGrid(v.Users), v.webhookGrid(), v.unexplainedGrid()},
		userGrids(v.Users),
		[]grid{
			v.clientGrid(), v.requestGrid(), v.episodeGrid(), v.txnGrid(),
			v.etcdGrid(report.EtcdRequest, "Slow etcd requests by resource, from etcd's log"),
			v.etcdGrid(report.EtcdApply, "Slow etcd applies by resource (these overlap with requests)"),
			v.eventGrid(),
		},
	)
	return slices.DeleteFunc(grids, func(g grid) bool { return len(g.Rows) == 0 })
}

func (v view) webhookGrid() grid {
	return grid{
		ID: "webhooks", Label: "Webhooks", Title: "Webhook failures by reason",
		Columns: talliedColumns(textColumn("Webhook"), textColumn("Mode"), textColumn("Reason")),
		Rows: convert(v.WebhookFailures, func(row report.WebhookRow) []field {
			return v.talliedFields(row.Tally, textField(row.Webhook), textField(row.Mode), textField(row.Reason))
		}),
	}
}

const unexplainedTitle = "Warnings and errors that no rule explains"

// unexplainedGrid is for the page. A terminal has too few columns for a table with the messages.
func (v view) unexplainedGrid() grid {
	return grid{
		ID: "unexplained", Label: "Unexplained", Title: unexplainedTitle, pageOnly: true,
		Columns: talliedColumns(textColumn("Component"), textColumn("Level"), textColumn("Caller")),
		Rows: convert(v.Unexplained, func(row report.Unexplained) []field {
			return v.talliedFields(row.Tally, textField(string(row.Component)), textField(row.Severity), textField(row.Caller))
		}),
	}
}

func (v view) clientGrid() grid {
	return grid{
		ID: "clients", Label: "Clients", Title: "Top clients of slow requests",
		Columns: timedColumns(textColumn("Client"), textColumn("Cause")),
		Rows: convert(v.Clients, func(row report.ClientRow) []field {
			return v.timedFields(row.Timing, textField(row.Client), textField(row.Cause))
		}),
	}
}

func (v view) requestGrid() grid {
	return grid{
		ID: "requests", Label: "Clients", Title: "Slow requests by resource", pageOnly: true,
		Columns: timedColumns(textColumn("Resource"), textColumn("Verb")),
		Rows: convert(v.SlowRequests, func(row report.RequestRow) []field {
			return v.timedFields(row.Timing, textField(row.FullName()), textField(row.Verb))
		}),
	}
}

func (v view) episodeGrid() grid {
	return grid{
		ID: "episodes", Label: "etcd", Title: "Longest stall episodes", pageOnly: true,
		Columns: []column{textColumn("From"), textColumn("To"), numberColumn("Stalled"), longColumn("Meanwhile")},
		Rows: convert(v.StallEpisodes, func(e report.Episode) []field {
			return []field{v.timeField(e.Start), v.timeField(e.End), secondsField(e.Stalled), textField(e.Coincided())}
		}),
	}
}

func (v view) txnGrid() grid {
	return grid{
		ID: "txns", Label: "etcd", Title: "Slow txns by resource, from apiserver traces",
		Columns: timedColumns(textColumn("Resource"), textColumn("Operation"), numberColumn("Failed")),
		Rows: convert(v.Txns, func(row report.TxnRow) []field {
			return v.timedFields(row.Timing, textField(row.FullName()), textField(row.Operation), countField(row.Errors))
		}),
	}
}

func (v view) etcdGrid(kind, title string) grid {
	g := grid{
		ID: "etcd-" + kind, Label: "etcd", Title: title,
		Columns:  timedColumns(textColumn("Resource"), textColumn("Operation")),
		pageOnly: kind == report.EtcdApply && v.Totals.EtcdSlowRequests > 0,
	}
	for _, row := range v.EtcdOperations {
		if row.Kind == kind {
			g.Rows = append(g.Rows, v.timedFields(row.Timing, textField(row.FullName()), textField(row.Operation)))
		}
	}
	return g
}

func (v view) eventGrid() grid {
	return grid{
		ID: "events", Label: "Other events", Title: "Other events, routine ones included", pageOnly: true,
		Columns: talliedColumns(textColumn("Kind"), textColumn("What")),
		Rows: convert(v.Events, func(row report.EventRow) []field {
			what := strings.TrimSpace(row.Value + " " + row.Subject)
			return v.talliedFields(row.Tally, textField(wording.Spaced(row.Kind)), textField(what))
		}),
	}
}

func (v view) sourceGrid() grid {
	return grid{
		ID: "sources", Label: "Sources", Title: "Sources",
		Columns: []column{
			textColumn("Component"), textColumn("Node"), textColumn("Version"), textColumn("Traces"), numberColumn("Records"), numberColumn("Errors"),
			textColumn("First"), textColumn("Last"), longColumn("Log"),
		},
		Rows: convert(v.Sources, func(s report.Source) []field {
			return []field{
				textField(string(s.Component)), textField(s.Node), textField(s.Version), textField(s.Traces), countField(s.Records), countField(s.Errors),
				v.timeField(s.Start), v.timeField(s.End), textField(v.Notation.Log(s.Name, s.Emitter)),
			}
		}),
	}
}

// fileGrid maps the names in references to files.
func (v view) fileGrid() grid {
	g := grid{ID: "files", Label: "Sources", Title: "Files", Columns: []column{textColumn("Referred to as"), longColumn("File")}}
	if v.Notation.Folder != "" {
		g.Title += ", in " + v.Notation.Folder
	}
	for file, name := range v.Notation.Names {
		g.Rows = append(g.Rows, []field{textField(name), textField(strings.TrimPrefix(file, v.Notation.Folder))})
	}
	slices.SortFunc(g.Rows, func(a, b []field) int { return strings.Compare(a[0].Text, b[0].Text) })
	return g
}
