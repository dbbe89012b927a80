package report

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// The most bytes that a report keeps of a message, of one on the timeline, and of a file name.
const (
	longestText    = conditions.LongestQuote
	longestCaption = 240
	longestPath    = 1024
)

// clean is how log text gets into a Report.
func clean(text string, limit int) string { return wording.Printable(text, limit) }
