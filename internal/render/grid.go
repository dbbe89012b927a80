package render

import (
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// grid is a table as the text and the page show it.
type grid struct {
	ID, Title string
	// Label names it in the page's contents. Grids that share one follow each other.
	Label   string
	Columns []column
	Rows    [][]field
	// pageOnly grids would only repeat the findings on a terminal.
	pageOnly bool
	// leads is set for a grid that answers one of the first questions of an incident.
	leads bool
}

type column struct {
	Name    string
	Numeric bool
	// Long columns come last. They are left out on a terminal, and may wrap on a page.
	Long bool
}

// field is one cell of a grid. A page sorts it by Rank if that is set, and otherwise by Text.
type field struct {
	Text, Rank string
}

// IsWide reports whether a page must wrap the field, so that it leaves room for the other columns.
func (f field) IsWide() bool {
	const widest = 44
	return len(f.Text) > widest
}

func textColumn(name string) column   { return column{Name: name} }
func numberColumn(name string) column { return column{Name: name, Numeric: true} }
func longColumn(name string) column   { return column{Name: name, Long: true} }

func textField(text string) field { return field{Text: text} }

func countField(n uint64) field {
	return field{Text: wording.Number(n), Rank: strconv.FormatUint(n, 10)}
}

func secondsField(s report.Seconds) field {
	return field{Text: s.String(), Rank: strconv.FormatInt(time.Duration(s).Microseconds(), 10)}
}

// floatSecondsField takes a sum, which may be too large for a time.Duration.
func floatSecondsField(seconds float64) field {
	const century = 100 * 365 * 24 * 3600
	f := secondsField(report.Seconds(min(seconds, century) * float64(time.Second)))
	if seconds > century {
		f.Text = "> " + f.Text
	}
	return f
}

func (v view) timeField(t time.Time) field {
	if t.IsZero() {
		return field{Text: "-", Rank: "0"}
	}
	return field{Text: v.Notation.Clock(t), Rank: strconv.FormatInt(t.UnixMicro(), 10)}
}

func timedColumns(leading ...column) []column {
	return append(leading, numberColumn("Count"), numberColumn("Total"), numberColumn("Longest"), longColumn("Slowest at"))
}

func (v view) timedFields(t report.Timing, leading ...field) []field {
	return append(leading, countField(t.Count), floatSecondsField(t.Total), secondsField(t.Longest), textField(v.Notation.Where(t.Slowest)))
}

func talliedColumns(leading ...column) []column {
	return append(leading, numberColumn("Count"), textColumn("First"), textColumn("Last"), longColumn("First message"))
}

func (v view) talliedFields(t report.Tally, leading ...field) []field {
	return append(leading, countField(t.Count), v.timeField(t.Start), v.timeField(t.End), textField(v.Notation.Where(t.First)+": "+t.Example))
}
