// Package render writes a finished report as text, JSON or HTML.
package render

import (
	"encoding/json"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// view is a report, with what the text and the page have in common.
type view struct {
	*report.Report
}

// JSON writes the report in the shape that docs/report.md describes.
func JSON(w io.Writer, finished *report.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(finished)
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
