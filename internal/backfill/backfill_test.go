package backfill

import (
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

var start = time.Date(2026, time.December, 25, 10, 0, 0, 0, time.UTC)

func origin(after time.Duration) parser.Origin {
	return parser.Origin{Time: start.Add(after), Component: parser.APIServer}
}

func failure(webhook string, after time.Duration) parser.Event {
	return &parser.WebhookFailure{Origin: origin(after), Webhook: webhook, Mode: parser.FailOpen, Reason: "timeout"}
}

func txn(after, took time.Duration) parser.Event {
	return &parser.Trace{Origin: origin(after + took), Txns: []parser.Txn{
		{Operation: parser.OpCreate, Resource: parser.Resource{Name: "pods"}, Start: start.Add(after), Duration: took},
	}}
}

func historyOf(events ...parser.Event) *History { return fill(New(nil), events) }

func fill(h *History, events []parser.Event) *History {
	reader := facts.NewReader(facts.Options{}, h)
	source := reader.Source("log", parser.APIServer)
	for _, event := range events {
		source.Observe(event)
	}
	reader.Finish()
	return h
}

// failures returns count of them, a pause apart, of so many webhooks in turn.
func failures(count, webhooks int, pause time.Duration) []parser.Event {
	var events []parser.Event
	for i := range count {
		events = append(events, failure(strconv.Itoa(i%webhooks), time.Duration(i)*pause))
	}
	return events
}

func write(t *testing.T, h *History) (string, Resolution) {
	t.Helper()
	var out strings.Builder
	resolution, err := h.WriteOpenMetrics(&out, nil)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), resolution
}

// point is a sample, some seconds after start.
type point struct {
	after int64
	value float64
}

// points returns the samples of the series that have this name and label.
func points(t *testing.T, text, name, label string) (all []point) {
	t.Helper()
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, name+"{") || !strings.Contains(line, label) {
			continue
		}
		fields := strings.Fields(line[strings.LastIndex(line, "}")+1:])
		value, valueErr := strconv.ParseFloat(fields[0], 64)
		at, timeErr := strconv.ParseInt(fields[1], 10, 64)
		if valueErr != nil || timeErr != nil {
			t.Fatalf("bad line %q", line)
		}
		all = append(all, point{at - start.Unix(), value})
	}
	return all
}

func TestSeriesStartAtZeroAndGrowAtTheTimesOfTheirEvents(t *testing.T) {
	text, resolution := write(t, historyOf(
		failure("late", 61*time.Second), txn(10*time.Second, 25*time.Second), failure("late", 60*time.Second),
		&parser.Malformed{Origin: parser.Origin{Component: parser.Etcd}, Fault: parser.BadFrame}))
	for _, c := range []struct {
		name, label string
		want        []point
	}{
		{"kubelog_webhook_failures_total", `webhook="late"`, []point{{30, 0}, {45, 0}, {60, 1}, {75, 2}, {90, 2}, {105, 2}}},
		{"kubelog_etcd_write_stall_seconds_total", "", []point{{-15, 0}, {0, 0}, {15, 5}, {30, 20}, {45, 25}, {60, 25}, {75, 25}, {90, 25}, {105, 25}}},
		{"kubelog_etcd_txn_duration_seconds_bucket", `le="10.0"`, []point{{15, 0}, {30, 0}, {45, 0}, {60, 0}, {75, 0}, {90, 0}, {105, 0}}},
		{"kubelog_etcd_txn_duration_seconds_bucket", `le="60.0"`, []point{{15, 0}, {30, 0}, {45, 1}, {60, 1}, {75, 1}, {90, 1}, {105, 1}}},
		{"kubelog_parse_errors_total", `"etcd",reason="bad_frame"`, []point{{-15, 0}, {0, 0}, {15, 1}, {30, 1}, {45, 1}, {60, 1}, {75, 1}, {90, 1}, {105, 1}}},
	} {
		if got := points(t, text, c.name, c.label); !slices.Equal(got, c.want) {
			t.Errorf("%s %s = %v, want %v", c.name, c.label, got, c.want)
		}
	}
	if !resolution.Finest() || !strings.HasSuffix(text, "\n# EOF\n") {
		t.Errorf("resolution %v, end %q", resolution, text[len(text)-20:])
	}
}

func TestTheOrderOfEventsDoesNotMatter(t *testing.T) {
	var events []parser.Event
	for i := range time.Duration(3000) {
		events = append(events, failure(strconv.Itoa(int(i%7)), i*time.Second/10), txn(i*time.Second/10, (i%4)*time.Second/2))
	}
	want, _ := write(t, historyOf(events...))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	if got, _ := write(t, historyOf(events...)); got != want {
		t.Error("shuffled events gave other samples")
	}
}

func TestNoSamplesBetweenLogsThatAreFarApart(t *testing.T) {
	const year = 365 * 24 * 3600
	text, _ := write(t, historyOf(failure("a", 0), failure("a", year*time.Second)))
	want := []point{{-30, 0}, {-15, 0}, {0, 1}, {15, 1}, {30, 1}, {year - 30, 1}, {year - 15, 1}, {year, 2}, {year + 15, 2}, {year + 30, 2}}
	if got := points(t, text, "kubelog_webhook_failures_total", ""); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPastTheMemoryBoundTimesGetCoarserAndTotalsStay(t *testing.T) {
	const events = 5000
	h := New(nil)
	h.gains.limit = 1 << 10
	text, resolution := write(t, fill(h, failures(events, 20, time.Second)))
	all := points(t, text, "kubelog_webhook_failures_total", `webhook="0"`)
	if last := all[len(all)-1]; cap(h.gains.list) > h.gains.limit || all[0].value != 0 || last.value != events/20 {
		t.Errorf("%d gains; the series goes from %v to %v", cap(h.gains.list), all[0], last)
	}
	if resolution.Finest() || resolution.Step > coarsestStep*time.Second {
		t.Errorf("resolution %v", resolution)
	}
}

func TestTheStepGrowsWithTheOutputUntilItIsRefused(t *testing.T) {
	h := historyOf(failures(72, 1, time.Hour)...)
	if p, err := h.plan(); err != nil || p.step <= finestStep {
		t.Errorf("three days: step %d, error %v", p.step, err)
	}
	h = historyOf(failures(24*700, 1, time.Hour)...)
	if _, err := h.WriteOpenMetrics(io.Discard, nil); err == nil || !strings.Contains(err.Error(), "--since") {
		t.Errorf("two years: error %v", err)
	}
}

func TestLabelsAreEscapedAndCapped(t *testing.T) {
	events := append([]parser.Event{failure("a\"b\\\n\x1b", 0)}, failures(1500, 1500, 0)...)
	text, _ := write(t, historyOf(events...))
	for name, c := range map[string]struct {
		label string
		want  float64
	}{
		"kubelog_webhook_failures_total": {`webhook="a\"b\\` + "\uFFFD\uFFFD" + `"`, 1},
		"kubelog_series_overflow_total":  {"webhook_failures", 501},
	} {
		if all := points(t, text, name, c.label); len(all) == 0 || all[len(all)-1].value != c.want {
			t.Errorf("%s %s = %v, want %v", name, c.label, all, c.want)
		}
	}
}

func TestEachNodeIsATargetOfItsOwn(t *testing.T) {
	h := New(nil)
	reader := facts.NewReader(facts.Options{}, h)
	for node, events := range map[string][]parser.Event{
		"cp1": {failure("a", 0), failure("a", time.Second), txn(0, 2*time.Second)},
		"cp2": {failure("a", 0), txn(0, 3*time.Second)},
	} {
		source := reader.Source(node, parser.APIServer)
		source.SetPlace(identity.Locate("nodes/" + node + "/kube-apiserver.log").Place())
		for _, event := range events {
			source.Observe(event)
		}
		source.CountBytes(len(events))
	}
	reader.Finish()
	text, _ := write(t, h)
	for name, want := range map[string][2]float64{
		"up":                                     {1, 1},
		"kubelog_webhook_failures_total":         {2, 1},
		"kubelog_etcd_write_stall_seconds_total": {2, 3},
		"kubelog_source_read_bytes_total":        {3, 2},
		"kubelog_source_files":                   {1, 1},
	} {
		for i, node := range []string{"cp1", "cp2"} {
			var highest float64
			for _, p := range points(t, text, name, `instance="`+node+`"`) {
				highest = max(highest, p.value)
			}
			if highest != want[i] {
				t.Errorf("%s reaches %v on %s, not %v", name, highest, node, want[i])
			}
		}
	}
	if strings.Contains(text, unnamedInstance) {
		t.Error("some series is of no node")
	}
}
