package reliability

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func slowWrite(end time.Time) harness.SlowWrite {
	return harness.SlowWrite{End: end, Duration: time.Second}
}

// traceHeader opens a block, and returns the prefix of its other lines too.
func traceHeader() (header, prefix string) {
	header, rest, _ := strings.Cut(slowWrite(time.Now()).Trace(), "\n")
	return header + "\n", rest[:strings.Index(rest, " ")+1]
}

func TestHugeLine(t *testing.T) {
	t.Parallel()
	head := strings.TrimSuffix(frame(failure("huge")), "\n")
	partial := strings.Replace(frame(strings.Repeat("x", 16384)), " F ", " P ", 1)
	for name, write := range map[string]func(*node){
		"in one record": func(n *node) {
			flood(n.t, n.log.Path(), 1, same(head))
			flood(n.t, n.log.Path(), 200, same(strings.Repeat("x", mib)))
			flood(n.t, n.log.Path(), 1, same("\n"))
		},
		"in partial records": func(n *node) {
			flood(n.t, n.log.Path(), 1, same(strings.Replace(head, " F ", " P ", 1)+"\n"))
			flood(n.t, n.log.Path(), 200*mib/len(partial), same(partial))
			n.log.Print("\n")
		},
		"in partial records that never end": func(n *node) {
			flood(n.t, n.log.Path(), 1, same(strings.Replace(head, " stderr F ", " stdout P ", 1)+"\n"))
			flood(n.t, n.log.Path(), 300*mib/len(partial), same(strings.Replace(partial, " stderr ", " stdout ", 1)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			write(n)
			m := n.survives()
			harness.Must(t, errors.Join(
				m.Expect(parseErrors, reason("line_too_long"), 1),
				m.Expect(parseErrors, nil, 1),
				m.Expect(failures, webhook("huge"), 1),
			))
		})
	}
}

func TestEndlessTraceBlock(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	header, prefix := traceHeader()
	n.log.Print(header)
	step := frame(prefix + `---"step" 0ms (10:00:00.000)`)
	flood(t, n.log.Path(), 100*mib/len(step), same(step))
	m := n.survives()
	harness.Must(t, errors.Join(
		m.Expect(parseErrors, reason("trace_too_long"), 1),
		m.Expect(parseErrors, nil, 1),
		m.Expect("kubelog_traces_total", nil, 1),
	))
}

func TestDeepNesting(t *testing.T) {
	t.Parallel()
	const levels = 10_000
	n := newNode(t)
	header, prefix := traceHeader()
	n.log.Print(header)
	flood(t, n.log.Path(), levels, func(i int) string {
		return frame(prefix + strings.Repeat(" ", i) + `["span" 1ms (10:00:00.000)`)
	})
	n.log.Print(prefix, `---"step" 1ms (10:00:00.000)`, strings.Repeat("]", levels), "\n", prefix, "[1s] [1s] END\n")
	n.log.Print(harness.EtcdWarning(time.Now(), "slow fdatasync",
		`"deep":`+strings.Repeat(`{"a":[`, levels)+strings.Repeat("]}", levels)+`,"took":"2s"`))
	m := n.survives()
	harness.Must(t, errors.Join(m.Expect(parseErrors, reason("trace_too_deep"), 1), m.Expect("kubelog_traces_total", nil, 1)))
}

func TestMillionLabelValues(t *testing.T) {
	t.Parallel()
	const million = 1_000_000
	canceled := harness.KlogLine('W', time.Now(), "dispatcher.go:208", "Context canceled when calling webhook hook-NUMBER.test")
	get := harness.KlogLine('I', time.Now(), "trace.go:236",
		`Trace[1]: "Get" url:/api/v1/nodes/a,user-agent:agent-NUMBER (01-Jan-2026 10:00:00.000) (total time: 600ms):`+
			"\nTrace[1]: [600ms] [600ms] END")
	for name, c := range map[string]struct {
		line, metric string
		// room is how many of the values get a series, and others how many good lines the metric counts too.
		room, others float64
	}{
		"webhook names": {line: canceled, metric: failures, room: 999, others: 2},
		"user agents":   {line: get, metric: "kubelog_slow_requests_total", room: 200},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			flood(t, n.log.Path(), million, numbered(frame(c.line)))
			m := n.survives()
			harness.Must(t, errors.Join(
				m.Expect(c.metric, nil, million+c.others),
				m.Expect("kubelog_series_overflow_total", harness.Labels{"metric": harness.Value(c.metric)}, million-c.room),
			))
		})
	}
}

// labelSources has a line for each label that comes from the log, with this text as its value.
func labelSources(text string) string {
	now := time.Now()
	write := harness.SlowWrite{End: now, Duration: time.Second, Resource: "VALUE", Client: "VALUE", AuditID: "VALUE"}
	lines := failure("VALUE") +
		harness.KlogLine('W', now, "dispatcher.go:225", `rejected by webhook "VALUE": &errors.StatusError{}`) +
		harness.KlogLine('I', now, "leaderelection.go:297", "failed to renew lease kube-system/VALUE: context deadline exceeded") +
		harness.APIServerStart(now, "v1.34.3-VALUE") +
		strings.ReplaceAll(write.Trace(), "group:,", "group:VALUE,") +
		strings.ReplaceAll(write.RequestStats(), "/registry/", "/registry/VALUE.test/") +
		harness.EtcdWarning(now, "apply request took too long",
			`"took":"1s","prefix":"read-only range ","request":"key:\"/registry/VALUE.test/VALUE/a\" "`)
	return strings.ReplaceAll(lines, "VALUE", text)
}

// labelledCounts names what each set of labelSources adds one to.
func labelledCounts() []string {
	return []string{
		"kubelog_webhook_denials_total", "kubelog_leases_lost_total", "kubelog_slow_requests_total", txns + "_count",
		"kubelog_slow_request_duration_seconds_count",
		"kubelog_etcd_server_request_duration_seconds_count", "kubelog_etcd_server_apply_duration_seconds_count",
	}
}

func TestHostileLabelValues(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	values := []string{"a\xff\xfe\xc0b", "a\x00b", "a\x1b[31mb\x1b]0;title\x07", "a\u009b\u202eb", "a\rb\x7f", strings.Repeat("é", 5000)}
	for _, value := range values {
		n.log.Print(labelSources(value))
		for _, sample := range n.countsAGoodLine() {
			for name, value := range sample.Metric {
				v := string(value)
				if len(v) > 253 || !utf8.ValidString(v) || strings.ContainsFunc(v, func(r rune) bool { return !unicode.IsPrint(r) }) {
					t.Errorf("%s is %q", name, v)
				}
			}
		}
	}
	// Only these two formats carry the audit id, as an exemplar.
	for _, format := range []string{
		"application/openmetrics-text;version=1.0.0",
		"application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited",
	} {
		response, err := harness.Get(n.URL("/metrics"), http.Header{"Accept": {format}})
		harness.Must(t, errors.Join(err, response.Err()))
		hasRawText := strings.Contains(response.Body, "\x1b[31m") || strings.Contains(response.Body, "\xff\xfe\xc0")
		if hasRawText || !strings.Contains(response.Body, "kubelog_webhook_failures") {
			t.Errorf("the scrape as %s is incomplete, or has raw log text", format)
		}
	}
	m := n.survives()
	for _, name := range labelledCounts() {
		harness.Must(t, m.Expect(name, nil, float64(len(values))))
	}
	harness.Must(t, m.Expect(failures, nil, n.good+float64(len(values))))

	// The labels must also come back from the checkpoint.
	restored := harness.StartExporter(t, "serve", "--source.pods-dir="+n.pods, "--state.dir="+n.state).Scrape(t)
	harness.Must(t, errors.Join(restored.Expect(failures, nil, m.Sum(failures, nil)), restored.Expect(sourceErrors, nil, 0)))
}

func TestAbsurdDurations(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	durations := []string{"-1000ms", "9999999999999ms", "99999999999999999999999999ms", "2562047h", "NaNms", "1e309ms"}
	write := slowWrite(time.Now())
	for i, duration := range durations {
		for j, line := range []string{
			strings.Replace(write.Trace(), `succeeded" 1000ms`, `succeeded" `+duration, 1),
			strings.Replace(write.RequestStats(), `"1s"`, `"`+duration+`"`, 1),
		} {
			n.log.Print(line)
			if err := n.countsAGoodLine().Expect(parseErrors, reason("bad_duration"), float64(2*i+j+1)); err != nil {
				t.Fatalf("%v, after %s", err, line)
			}
		}
	}
	n.log.Print(write.Trace())
	m := n.survives()
	harness.Must(t, errors.Join(m.Expect(txns+"_count", nil, 1), m.Expect(txns+"_sum", nil, 1), m.Expect(stall, nil, 1)))
}

// logStallsAt logs stalls of one second each. The node's clock stamps both the line and its record.
func (n *node) logStallsAt(at time.Time, count int) {
	flood(n.t, n.log.Path(), count, func(i int) string {
		end := at.Add(time.Duration(i) * 2 * time.Second)
		prefix := end.UTC().Format(time.RFC3339Nano) + " stderr F "
		return prefix + strings.ReplaceAll(strings.TrimSuffix(slowWrite(end).Trace(), "\n"), "\n", "\n"+prefix) + "\n"
	})
}

func TestStallsDatedHoursAheadHideNoRealOnes(t *testing.T) {
	t.Parallel()
	const ahead, actual = 4200, 50
	n := newNode(t)
	n.logStallsAt(time.Now().Add(8*time.Hour), ahead)
	n.logStallsAt(time.Now().Add(-5*time.Minute), actual)
	harness.Must(t, n.countsAGoodLine().Expect(stall, nil, ahead+actual))
}

func TestClockJumps(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	now, written := time.Now(), 0.0
	logAt := func(at time.Time, count int) {
		n.logStallsAt(at, count)
		written += float64(count)
	}
	const day, moreThanAreKept = 24 * time.Hour, 5000
	logAt(now.Add(-day), 1)
	logAt(time.Unix(100, 0), 1)
	logAt(now.Add(-2*day), 1)
	logAt(now.AddDate(50, 0, 0), moreThanAreKept)
	logAt(now, 1)
	harness.Must(t, n.countsAGoodLine().Expect(stall, nil, written))

	// A jump back into what was forgotten may count a stall twice, so it is left out and reported.
	logAt(now.Add(-day/2), moreThanAreKept)
	logAt(now.Add(-3*day), 1)
	m := n.survives()
	harness.Must(t, errors.Join(
		m.Expect(txns+"_count", nil, written),
		m.Expect(stall, nil, written-1),
		m.Expect(parseErrors, reason("too_late"), 1),
	))
}
