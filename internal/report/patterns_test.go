package report_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestPatternsMaskWhatVaries(t *testing.T) {
	logs := newLogs()
	log := newScript(logs, "log", parser.APIServer)
	log.unexplained(0, parser.Error, "sync.go", `failed to sync "web" in default/web: dial tcp 10.0.0.1:443: timeout after=3s`)
	log.unexplained(1, parser.Error, "sync.go", `failed to sync "db" in prod/db-0: dial tcp [fd00::1]:443: timeout after=1m`)
	log.unexplained(2, parser.Error, "sync.go", `failed to sync "db" in prod/db-0: forbidden`)
	log.unexplained(3, parser.Warning, "other.go", `failed to sync "db" in prod/db-0: forbidden`)
	r := logs.Report()
	patterns := each(r.Unexplained, func(u report.Unexplained) string {
		return fmt.Sprint(u.Count, " ", u.Severity, " ", u.Caller, " ", u.Pattern)
	})
	expectAll(t, "patterns", patterns,
		"2 error sync.go failed to sync * in * dial tcp * timeout after=*",
		"1 warning other.go failed to sync * in * forbidden",
		"1 error sync.go failed to sync * in * forbidden")
	expect(t, "the example", r.Unexplained[0].First, report.Location{File: "log", Line: 1})
	expect(t, "severity", r.Severity, report.None)
	expectNoText(t, r.Summary, "No problems")
	expectText(t, r.Summary, "No rule explains 4 warning or error records.")
}

func TestAFailureThatGoesOnIsAWarning(t *testing.T) {
	for _, c := range []struct {
		name  string
		times []float64
		want  report.Severity
	}{
		{name: "a burst", times: []float64{0, 1, 2, 3}, want: report.None},
		{name: "under five minutes", times: []float64{0, 100, 200, 299}, want: report.Warning},
		{name: "hourly", times: []float64{0, 3600, 7200}, want: report.None},
		{name: "every five minutes", times: []float64{0, 300, 600}, want: report.Warning},
	} {
		for _, level := range []parser.Severity{parser.Warning, parser.Error} {
			logs := newLogs()
			log := newScript(logs, "log", parser.Scheduler)
			for _, second := range c.times {
				log.unexplained(second, level, "plugin.go", fmt.Sprint("the frobnicator timed out at ", second))
			}
			r := logs.Report()
			expect(t, c.name, r.Severity, c.want)
			if c.want == report.Warning {
				expectText(t, r.Findings[0].Title, "kube-scheduler", "the frobnicator timed out at 0")
				expectNoText(t, r.Summary, "No problems")
				expectAll(t, "the incident", incidentPeriods(r), period(0, c.times[len(c.times)-1]))
			}
		}
	}
}

// word spells a number in letters, which masking takes for a constant.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
}

func TestChatterIsAWarningOnlyIfItBeganWithOtherTrouble(t *testing.T) {
	logs := newLogs()
	log := newScript(logs, "log", parser.ControllerManager)
	for i := range 40 {
		log.unexplained(float64(10*i), parser.Error, "quota.go", "cannot update the quota of "+word(i))
	}
	expectAll(t, "alone", verdicts(logs.Report()), "info unexplained_records")

	newScript(logs, "etcd", parser.Etcd).etcdSlow(parser.EtcdFsync, "", 1, 2)
	r := logs.Report()
	expectAll(t, "with a slow disk", verdicts(r), "warning etcd_slow_disk", "warning unexplained_records")
	expectAll(t, "their incident", r.Incidents[0].Kinds, "etcd_slow_disk", "unexplained_records")
}

func TestAFloodPushesOutNoLastingOrFatalPattern(t *testing.T) {
	for name, callerOf := range map[string]func(int) string{
		"from the same caller": func(int) string { return "kms.go" },
		"from one other":       func(int) string { return "flood.go" },
		"from countless":       func(i int) string { return word(i) + ".go" },
	} {
		const flood, perMinute = 24_000, 3000
		logs := newLogs()
		log := newScript(logs, "log", parser.APIServer)
		log.unexplained(0, parser.Fatal, "main.go", "out of cheese")
		for i := range flood {
			second := 60 * float64(i) / perMinute
			log.unexplained(second, parser.Error, callerOf(i), word(i)+" went wrong")
			if i%perMinute == perMinute/2 {
				log.unexplained(second, parser.Warning, "kms.go", "the vault timed out")
			}
		}
		r := logs.Report()
		expectText(t, name+"\n"+prose(r), "out of cheese", `rare names count as "other"`)
		var counted uint64
		examples := name
		for _, u := range r.Unexplained {
			counted += u.Count
			examples += "\n" + u.Example
		}
		expectText(t, examples, "the vault timed out", "out of cheese")
		expect(t, name+": every record is in a pattern", counted, flood+flood/perMinute+1)
		expect(t, name+": bounded", len(r.Unexplained) <= report.MaxRows+10, true)
	}
}
