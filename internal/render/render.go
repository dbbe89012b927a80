// Package render writes a finished report as text, JSON or HTML. It decides
// nothing about the logs: every sentence and number comes from the report.
package render

import (
	"encoding/json"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// JSON writes the report in the shape that docs/report.md describes.
func JSON(w io.Writer, finished *report.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(finished)
}

func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func firstOf[T any](items []T, n int) []T { return items[:min(len(items), n)] }
