package serve

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-kit/log"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
)

const (
	rejected = `dispatcher.go:225] Failed calling webhook, failing closed a.test: failed calling webhook "a.test": connection refused`
	chatter  = `controller.go:1] nothing happened`
	stopping = `controller.go:128] Shutting down kubernetes service endpoint reconciler`

	rejecting = "webhook_failed_closed warning a.test webhook"
)

// record returns a container's line with a klog record.
func record(at time.Time, severity, text string) string {
	at = at.UTC()
	return at.Format(time.RFC3339Nano) + " stderr F " + severity + at.Format("0102 15:04:05.000000") + "       1 " + text + "\n"
}

// outage returns a minute of a webhook's failures.
func outage(end time.Time) string {
	var text strings.Builder
	for before := time.Minute; before >= 0; before -= 5 * time.Second {
		text.WriteString(record(end.Add(-before), "W", rejected))
	}
	return text.String()
}

// watched is a pipeline whose clock the test sets, and to whose feeds it hands lines.
type watched struct {
	*Pipeline
	t     *testing.T
	clock time.Time
}

func watch(t *testing.T, now time.Time, config Config) *watched {
	t.Helper()
	w := &watched{t: t, clock: now}
	config.Logger = log.NewNopLogger()
	config.Now = func() time.Time { return w.clock }
	var err error
	w.Pipeline, err = Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.unlockState)
	return w
}

func (n *node) config(start tailer.Start) Config {
	return Config{Tailer: tailer.Config{PodsDir: n.path("pods"), Start: start}, StateDir: n.path("state")}
}

// catchUp reads what the logs hold, and stops cleanly.
func (w *watched) catchUp() *watched {
	w.t.Helper()
	if err := runUntilCaughtUp(w.t.Context(), w.Pipeline); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// receive hands the only log some lines that have just been appended.
func (w *watched) receive(text string) {
	for _, f := range w.feeds {
		f.Consume(tailer.Chunk{Data: []byte(text), Modified: w.clock})
	}
}

// gauge returns the series of kubelog_condition, each as "condition severity subject cause".
func (w *watched) gauge() []string {
	var series []string
	for _, labels := range w.scrape("kubelog_condition") {
		series = append(series, strings.Join([]string{labels["condition"], labels["severity"], labels["subject"], labels["cause"]}, " "))
	}
	slices.Sort(series)
	return series
}

// scrape returns the labels of those series of a metric that are above zero.
func (w *watched) scrape(metric string) []prometheus.Labels {
	w.t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(w.Scrape(0))
	families, err := registry.Gather()
	if err != nil {
		w.t.Fatal(err)
	}
	var all []prometheus.Labels
	for _, family := range families {
		for _, m := range family.GetMetric() {
			if family.GetName() != metric || m.GetGauge().GetValue()+m.GetCounter().GetValue() == 0 {
				continue
			}
			labels := prometheus.Labels{}
			for _, pair := range m.GetLabel() {
				labels[pair.GetName()] = pair.GetValue()
			}
			all = append(all, labels)
		}
	}
	return all
}

func (w *watched) expectAfter(wait time.Duration, want ...string) {
	w.t.Helper()
	w.clock = w.clock.Add(wait)
	if got := w.gauge(); !slices.Equal(got, want) {
		w.t.Errorf("the gauge has %q, not %q", got, want)
	}
}

func watchEmptyLog(t *testing.T, change func(*Config)) *watched {
	t.Helper()
	n := newNode(t)
	n.append(apiserverLog, "")
	config := n.config(tailer.StartAuto)
	change(&config)
	return watch(t, time.Now(), config)
}

func unchanged(*Config) {}

func TestConditionsFollowTheClockOfTheirLog(t *testing.T) {
	for _, lag := range []time.Duration{0, 10 * time.Minute, 5 * time.Hour, -9 * time.Hour, 400 * 24 * time.Hour} {
		w := watchEmptyLog(t, unchanged)
		w.receive(outage(w.clock.Add(-lag)))
		w.expectAfter(time.Minute, rejecting)
		w.expectAfter(20 * time.Minute)
		if past := w.Conditions(); len(past) != 1 || past[0].Severity != "" || past[0].Worst != catalog.Warning {
			t.Errorf("with a lag of %s, the recent conditions are %+v", lag, past)
		}

		// A planned stop is overdue by the same clock.
		w.receive(record(w.clock.Add(-lag), "I", stopping))
		w.expectAfter(time.Minute, "apiserver_stopped info kube-apiserver planned_restart")
		w.expectAfter(3*time.Hour, "apiserver_stopped critical kube-apiserver process_stopped")
	}
}

func TestARecordFromThePastHidesNothing(t *testing.T) {
	w := watchEmptyLog(t, unchanged)
	w.receive(outage(w.clock))
	w.receive(record(w.clock.Add(-48*time.Hour), "I", chatter))
	w.expectAfter(time.Minute, rejecting)
}

func TestOldLogsAreNoPresentTrouble(t *testing.T) {
	for _, start := range []tailer.Start{tailer.StartBeginning, tailer.StartEnd} {
		n := newNode(t)
		then := time.Now().Add(-30 * time.Minute)
		n.append(apiserverLog, outage(then)+record(then, "I", stopping))
		watch(t, time.Now(), n.config(start)).catchUp().expectAfter(0)
	}
}

func TestANewPodLearnsOfTroubleWithoutCountingIt(t *testing.T) {
	for _, start := range []tailer.Start{tailer.StartAuto, tailer.StartEnd} {
		n := newNode(t)
		now := time.Now()
		n.append(apiserverLog+".20261225-100001", outage(now)+record(now, "I",
			`trace.go:236] Trace[7]: "Create etcd3" key:/pods/a/b,type:*core.Pod (`+now.UTC().Add(-time.Minute).Format("02-Jan-2006 15:04:05.000")+
				`) (total time: 60000ms):`))
		frame := now.UTC().Format(time.RFC3339) + " stderr F Trace[7]: "
		n.append(apiserverLog+".20261225-100001", frame+`---"Txn call succeeded" 60000ms (`+now.UTC().Format("15:04:05.000")+")\n"+frame+"[1m0s] [1m0s] END\n")
		n.append(apiserverLog, "")
		w := watch(t, now, n.config(start)).catchUp()
		w.expectAfter(time.Second, "etcd_write_stall critical  ", rejecting)
		for _, metric := range []string{"webhook_failures", "log_lines", "traces", "etcd_write_stall_seconds", "source_read_bytes"} {
			if counted := w.scrape("kubelog_" + metric + "_total"); counted != nil {
				t.Errorf("%s has counted %v", metric, counted)
			}
		}
	}
}

func TestConditionsOutliveARestart(t *testing.T) {
	n := newNode(t)
	now := time.Now()
	n.append(apiserverLog, outage(now))
	watch(t, now, n.config(tailer.StartBeginning)).catchUp()
	n.kill()
	w := watch(t, now, n.config(tailer.StartBeginning)).catchUp()
	w.expectAfter(time.Minute, rejecting)
	w.expectAfter(20 * time.Minute)
}

func TestTheCountOfAUsersRuleEscalatesAcrossAReload(t *testing.T) {
	const rule = "rules:\n  - {name: mine, contains: nothing happened, severity: info, title: Mine,\n" +
		"     escalate: [{count: %d, to: critical}]}\n"
	load := func(count int) *catalog.Catalog {
		rules, err := catalog.Parse(catalog.File{Name: "mine.yaml", Text: fmt.Appendf(nil, rule, count)})
		if err != nil {
			t.Fatal(err)
		}
		return rules
	}
	w := watchEmptyLog(t, func(c *Config) { c.Rules.Catalog = load(3) })
	w.receive(strings.Repeat(record(w.clock, "E", chatter), 2))
	w.expectAfter(time.Second, "mine info  ")
	w.receive(record(w.clock, "E", chatter))
	w.expectAfter(time.Second, "mine critical  ")
	w.switchRules(load(2))
	w.expectAfter(time.Second, "mine critical  ")
	w.switchRules(catalog.Builtin())
	w.expectAfter(time.Second)
}

func TestSubjectsObeyTheCap(t *testing.T) {
	w := watchEmptyLog(t, func(c *Config) { c.Counting.MaxSeries = 1 })
	w.receive(strings.ReplaceAll(outage(w.clock.Add(-time.Second)), "a.test", "b.test"))
	w.receive(strings.ReplaceAll(outage(w.clock.Add(-time.Second)), "a.test", "c.test"))
	w.receive(outage(w.clock))
	w.expectAfter(0, rejecting, "webhook_failed_closed warning other webhook")
}

func TestPeopleAreNamedOnlyOnRequest(t *testing.T) {
	for showNames, subject := range map[bool]string{false: "external", true: "alice"} {
		w := watchEmptyLog(t, func(c *Config) { c.Counting.AuditUserNames = showNames })
		stamp := w.clock.UTC().Format("2006-01-02T15:04:05.000000Z")
		w.receive(stamp + ` stdout F {"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a","stage":"ResponseComplete","verb":"get",` +
			`"user":{"username":"alice"},"responseStatus":{"code":429},"requestReceivedTimestamp":"` + stamp + `","stageTimestamp":"` + stamp + "\"}\n")
		w.expectAfter(time.Second, "audit_throttled info "+subject+" ")
		if err := w.save(wholeCheckpoint); err != nil {
			t.Fatal(err)
		}
		saved, err := os.ReadFile(w.config.StateDir + "/" + checkpointName)
		if err != nil || strings.Contains(string(saved), "alice") != showNames || w.Conditions()[0].Subject != subject {
			t.Errorf("with names %v, the checkpoint is %s (%v)", showNames, saved, err)
		}
	}
}

func TestLongTroubleKeepsItsStartAndLittleElse(t *testing.T) {
	w := watchEmptyLog(t, unchanged)
	began := w.clock
	for range 6 * 60 {
		w.clock = w.clock.Add(time.Minute)
		w.receive(outage(w.clock))
		w.forgetOldConditions()
	}
	if got := w.Conditions(); len(got) != 1 || got[0].Start.Sub(began).Abs() > time.Second {
		t.Errorf("the conditions since %s are %+v", began, got)
	}

	w.clock = w.clock.Add(2 * time.Hour)
	w.receive(record(w.clock, "I", chatter))
	w.forgetOldConditions()
	if kept := w.checkpoint().Conditions.Writers[0].Series; len(kept) > 0 {
		t.Errorf("two hours later, %d series are kept", len(kept))
	}
}
