package clock

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// The longest believable call and trace. Anything longer comes from a damaged
// line or a suspended machine, and would swamp every sum that it joined.
const (
	MaxCall  = time.Hour
	MaxTrace = 24 * time.Hour
)

// ParseDuration parses a Go duration from zero to limit.
func ParseDuration(b []byte, limit time.Duration) (time.Duration, bool) {
	const longest = 32
	// Every line of a trace has a duration in whole milliseconds.
	// BenchmarkParseDuration shows what reading those here saves.
	ms, unit := scan.LeadingNumber(b)
	if string(unit) == "ms" && len(unit) < len(b) && ms <= limit.Milliseconds() {
		return time.Duration(ms) * time.Millisecond, true
	}
	if len(b) > longest {
		return 0, false
	}
	d, err := time.ParseDuration(string(b))
	if err != nil || d < 0 || d > limit {
		return 0, false
	}
	return d, true
}
