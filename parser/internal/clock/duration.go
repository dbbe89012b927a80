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
	if len(b) > longest {
		return 0, false
	}
	d, ok := parseUsualDuration(b)
	if !ok {
		var err error
		d, err = time.ParseDuration(string(b))
		ok = err == nil
	}
	if !ok || d < 0 || d > limit {
		return 0, false
	}
	return d, true
}

// parseUsualDuration reads "1205ms", "92.2µs", "70ns" and "1.2s", as traces, latency annotations
// and etcd's warnings have them. FuzzParseUsualDuration holds it to
// time.ParseDuration, and BenchmarkParseDuration compares their speed.
func parseUsualDuration(b []byte) (time.Duration, bool) {
	const largest, mostDecimalsOfSecond, mostDecimalsOfMillisecond, mostDecimalsOfMicrosecond = 1e9, 9, 6, 3
	whole, rest := scan.LeadingNumber(b)
	if len(rest) == len(b) || whole > largest {
		return 0, false
	}
	fraction, unit := cutFraction(rest)
	decimals := len(rest) - len(unit) - len(".")
	switch {
	case string(unit) == "ms" && decimals <= mostDecimalsOfMillisecond:
		return time.Duration(whole)*time.Millisecond + fraction/1000, true
	case string(unit) == "µs" && decimals <= mostDecimalsOfMicrosecond:
		return time.Duration(whole)*time.Microsecond + fraction/1e6, true
	case string(rest) == "ns":
		return time.Duration(whole), true
	case string(unit) == "s" && decimals <= mostDecimalsOfSecond:
		return time.Duration(whole)*time.Second + fraction, true
	default:
		return 0, false
	}
}
