// Package demo replays a recorded incident into a pod log tree.
//
// The logs are excerpts from a real Kubernetes 1.34 control plane with injected
// faults: slow requests and failing webhooks, spliced in from a second run,
// then a slow disk, a leader change, a loss of quorum and the recovery. The
// audit log was not recorded: it was written to match the traces and the webhook
// failures, and adds a throttled client and a forbidden one.
package demo

import (
	"cmp"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"
)

//go:embed incident/*.log
var incident embed.FS

// auditLog stands in Log.Container for the audit log, which the apiserver writes to its standard output.
const auditLog = "audit"

// Log is what one container wrote, with its recorded times.
type Log struct {
	Container, Text string
}

// Recorded returns the day of the incident, which gives klog's headers their year.
func Recorded() time.Time { return time.Date(2026, time.December, 25, 12, 0, 0, 0, time.UTC) }

// Logs returns the incident.
func Logs() ([]Log, error) {
	files, err := fs.ReadDir(incident, "incident")
	if err != nil {
		return nil, err
	}
	var logs []Log
	for _, file := range files {
		text, err := fs.ReadFile(incident, "incident/"+file.Name())
		if err != nil {
			return nil, err
		}
		logs = append(logs, Log{Container: strings.TrimSuffix(file.Name(), ".log"), Text: string(text)})
	}
	return logs, nil
}

// line is one line of a log. at is its time of day, or that of its record's first line.
type line struct {
	container, text string
	at              time.Duration
}

// timeline returns the lines of all logs in order of time.
func timeline(logs []Log) []line {
	var lines []line
	for _, log := range logs {
		var at time.Duration
		for text := range strings.Lines(log.Text) {
			dated := text
			if log.Container == auditLog {
				_, dated, _ = strings.Cut(text, `"stageTimestamp"`)
			}
			if match := timestamp.FindStringSubmatch(dated); match != nil && !strings.HasPrefix(text, "Trace[") {
				at = timeOfDay(match[2])
			}
			lines = append(lines, line{container: log.Container, text: strings.TrimSuffix(text, "\n"), at: at})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.at, b.at) })
	return lines
}

// timestamp matches a time of day, and the date before it in klog's form, a trace's or RFC 3339.
var timestamp = regexp.MustCompile(`(\d{4} |\d\d-\w{3}-\d{4} |\d{4}-\d\d-\d\dT|\()(\d\d:\d\d:\d\d\.\d+)`)

func timeOfDay(clock string) time.Duration {
	t, _ := time.Parse(time.TimeOnly, clock) // The pattern lets nothing else through.
	return t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))
}

// redate moves every time in a line to the day that began at midnight, which need not be 00:00.
func redate(text string, midnight time.Time) string {
	return timestamp.ReplaceAllStringFunc(text, func(old string) string {
		match := timestamp.FindStringSubmatch(old)
		return midnight.Add(timeOfDay(match[2])).UTC().Format(layoutOf(match[1], match[2]))
	})
}

// layoutOf takes the two groups of timestamp. Each form of date has its own length.
func layoutOf(date, clock string) string {
	const finest = "15:04:05.000000000"
	clockLayout := finest[:min(len(clock), len(finest))]
	for _, dateLayout := range []string{"0102 ", "02-Jan-2006 ", "2006-01-02T"} {
		if len(dateLayout) == len(date) {
			return dateLayout + clockLayout
		}
	}
	// A step of a trace has a parenthesis in place of a date.
	return date + clockLayout
}
