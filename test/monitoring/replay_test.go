package monitoring

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	scrapeInterval = 15 * time.Second
	// afterTheLogs is how long a replay goes on, so that an alert that comes late is seen.
	afterTheLogs = time.Minute
)

type sample struct {
	at    time.Time
	value float64
}

// A history holds the samples of each series, by the series' name and labels.
type history map[string][]sample

func shippedRules(t *testing.T) string { return harness.Root(t, "deploy", "prometheus", "rules.yaml") }

func shippedAlerts(t *testing.T) []string {
	var names []string
	for _, match := range regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(string(harness.ReadFile(t, shippedRules(t))), -1) {
		names = append(names, match[1])
	}
	return slices.Compact(names)
}

// add backfills logs, keeping the series that the rules read. It takes the paths and flags of `analyze`.
// instance is the target of logs that name no node.
func (h history) add(t *testing.T, instance string, logs ...string) history {
	t.Helper()
	isRead := map[string]bool{"up": true}
	for _, name := range regexp.MustCompile(`kubelog_\w+`).FindAllString(string(harness.ReadFile(t, shippedRules(t))), -1) {
		isRead[name] = true
	}
	args := append([]string{"analyze", "--output=openmetrics"}, logs...)
	for line := range strings.Lines(harness.Output(t, harness.ExporterPath(t), args...)) {
		name, _, _ := strings.Cut(line, "{")
		if !isRead[name] || strings.HasSuffix(name, "_bucket") && !strings.Contains(line, `le="5`) {
			continue
		}
		labelsEnd := strings.LastIndex(line, "}") + 1
		var value float64
		var seconds int64
		_, err := fmt.Sscan(line[labelsEnd:], &value, &seconds)
		harness.Must(t, err)
		series := strings.Replace(line[:labelsEnd], `instance="saved-logs"`, fmt.Sprintf("instance=%q", instance), 1)
		h[series] = append(h[series], sample{at: time.Unix(seconds, 0), value: value})
	}
	return h
}

// A firing is an alert at one evaluation.
type firing struct {
	at                  time.Time
	labels, annotations model.LabelSet
}

func (f firing) name() string     { return string(f.labels["alertname"]) }
func (f firing) severity() string { return string(f.labels["severity"]) }

// text is what the alert says of the trouble, without the commands that follow.
func (f firing) text() string {
	description, _, _ := strings.Cut(string(f.annotations["description"]), "First run")
	return string(f.annotations["summary"]) + " " + strings.TrimSpace(description)
}

// replay runs the shipped rules on a history that is scraped at an interval, and returns all that fired above info.
func (h history) replay(t *testing.T, interval time.Duration) []firing {
	t.Helper()
	s := h.schedule(interval)
	scraped := map[string]string{}
	for series, samples := range h {
		// Counters that stay at zero would only cost time.
		if !strings.Contains(series, "_total{") || samples[len(samples)-1].value > 0 {
			scraped[series] = h.scrapes(series, s)
		}
	}
	return slices.DeleteFunc(s.evaluate(t, scraped), func(f firing) bool { return f.severity() == "info" })
}

// A schedule says when series are scraped and rules evaluated.
type schedule struct {
	start, end time.Time
	interval   time.Duration
}

// evaluate runs the shipped rules on series in promtool's notation, and returns all that fired, oldest first.
// promtool shows alerts only where they are not the expected ones, so it is told to expect none.
func (s schedule) evaluate(t *testing.T, scraped map[string]string) []firing {
	t.Helper()
	var test strings.Builder
	fmt.Fprintf(&test, "rule_files: [%q]\nevaluation_interval: %[2]s\ntests:\n- interval: %[2]s\n  input_series:\n", shippedRules(t), s.interval)
	for series, values := range scraped {
		fmt.Fprintf(&test, "  - {series: %q, values: %q}\n", series, values)
	}
	test.WriteString("  alert_rule_test:\n")
	for _, name := range shippedAlerts(t) {
		for at := s.start; !at.After(s.end); at = at.Add(s.interval) {
			fmt.Fprintf(&test, "  - {alertname: %s, eval_time: %.0fs}\n", name, at.Sub(s.start).Seconds())
		}
	}
	result := harness.Run(t, harness.Command{
		Path: harness.Program(t, "promtool"),
		Args: []string{"test", "rules", harness.TempFile(t, "replay_test.yaml", test.String())},
	})
	fired := parseFirings(t, result.Stdout+result.Stderr, s.start)
	if result.ExitCode != 0 && len(fired) == 0 || strings.Contains(result.Stderr, "rule: ") {
		t.Fatalf("promtool: %s%s", result.Stdout, result.Stderr)
	}
	slices.SortStableFunc(fired, func(a, b firing) int { return a.at.Compare(b.at) })
	for _, f := range fired {
		if strings.Contains(f.text(), "error expanding template") {
			t.Fatalf("%s: %s", f.name(), f.text())
		}
	}
	return fired
}

func (h history) schedule(interval time.Duration) schedule {
	var times []time.Time
	for _, samples := range h {
		times = append(times, samples[0].at, samples[len(samples)-1].at)
	}
	last := slices.MaxFunc(times, time.Time.Compare)
	return schedule{start: slices.MinFunc(times, time.Time.Compare), end: last.Add(afterTheLogs), interval: interval}
}

// scrapes writes a series in promtool's notation. A series ends with its samples,
// unless it is a counter or a target that lasted until about the end of all logs.
func (h history) scrapes(series string, s schedule) string {
	samples := h[series]
	isCondition := strings.HasPrefix(series, "kubelog_condition{")
	goesOn := !isCondition && s.end.Sub(samples[len(samples)-1].at) < afterTheLogs+time.Minute
	var values []string
	var latest sample
	for at := s.start; !at.After(s.end); at = at.Add(s.interval) {
		for len(samples) > 0 && !samples[0].at.After(at) {
			latest = samples[0]
			samples = samples[1:]
		}
		isOver := isCondition || len(samples) == 0 && !goesOn
		if latest.at.IsZero() || isOver && at.Sub(latest.at) >= scrapeInterval {
			values = append(values, "stale")
		} else {
			values = append(values, fmt.Sprint(latest.value))
		}
	}
	return strings.Join(values, " ")
}

func parseFirings(t *testing.T, output string, start time.Time) []firing {
	t.Helper()
	timeOrAlert := regexp.MustCompile(`time: (\w+),|Labels:(.*)\n\s*Annotations:(.*)`)
	var fired []firing
	var at time.Time
	for _, match := range timeOrAlert.FindAllStringSubmatch(output, -1) {
		if match[1] == "" {
			fired = append(fired, firing{at: at, labels: parseLabels(t, match[2]), annotations: parseLabels(t, match[3])})
			continue
		}
		since, err := model.ParseDuration(match[1])
		harness.Must(t, err)
		at = start.Add(time.Duration(since))
	}
	return fired
}

var labelPair = regexp.MustCompile(`(\w+)=("(?:[^"\\]|\\.)*")`)

func parseLabels(t *testing.T, text string) model.LabelSet {
	t.Helper()
	labels := model.LabelSet{}
	for _, pair := range labelPair.FindAllStringSubmatch(text, -1) {
		value, err := strconv.Unquote(pair[2])
		harness.Must(t, err)
		labels[model.LabelName(pair[1])] = model.LabelValue(value)
	}
	return labels
}

// describe lists each text of each alert once, with the time at which it first showed.
func describe(fired []firing) string {
	var lines strings.Builder
	seen := map[string]bool{}
	figures := regexp.MustCompile(` [0-9.]+%? `)
	for _, f := range fired {
		line := fmt.Sprint(f.name(), " ", f.severity(), ": ", f.text())
		if key := figures.ReplaceAllString(line, ""); !seen[key] {
			seen[key] = true
			fmt.Fprintln(&lines, f.at.UTC().Format(time.TimeOnly), line)
		}
	}
	return lines.String()
}
