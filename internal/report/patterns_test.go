package report_test

import (
	"fmt"
	"slices"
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
		"1 error sync.go failed to sync * in * forbidden",
		"1 warning other.go failed to sync * in * forbidden")
	expect(t, "the example", r.Unexplained[0].First, report.Location{File: "log", Line: 1})
	expect(t, "severity", r.Severity, report.None)
	expectText(t, r.Summary, "4 warning or error records were left unexplained.")
}

func TestAPatternThatGoesOnIsAWarning(t *testing.T) {
	for _, c := range []struct {
		name  string
		times []float64
		want  report.Severity
	}{
		{name: "a burst", times: []float64{0, 1, 2, 3}, want: report.None},
		{name: "under five minutes", times: []float64{0, 100, 200, 299}, want: report.None},
		{name: "hourly", times: []float64{0, 3600, 7200}, want: report.None},
		{name: "five minutes", times: []float64{0, 100, 200, 300}, want: report.Warning},
	} {
		for _, level := range []parser.Severity{parser.Warning, parser.Error} {
			logs := newLogs()
			log := newScript(logs, "log", parser.Scheduler)
			for _, second := range c.times {
				log.unexplained(second, level, "plugin.go", fmt.Sprint("the frobnicator is stuck at ", second))
			}
			r := logs.Report()
			expect(t, c.name, r.Severity, c.want)
			if c.want == report.Warning {
				expectText(t, r.Findings[0].Title, "kube-scheduler", "the frobnicator is stuck at 0")
				expectNoText(t, r.Summary, "No problems")
				expectAll(t, "the incident", incidentPeriods(r), period(0, 300))
			}
		}
	}
}

// word spells a number in letters, which masking takes for a constant.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
}

func TestAMessageThatVariesInAPlainWordStillGoesOn(t *testing.T) {
	logs := newLogs()
	log := newScript(logs, "log", parser.ControllerManager)
	for i := range 40 {
		log.unexplained(float64(10*i), parser.Error, "quota.go", "cannot update the quota of "+word(i))
	}
	expectAll(t, "findings", verdicts(logs.Report()), "warning unexplained_records")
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
				log.unexplained(second, parser.Warning, "kms.go", "the vault is sealed")
			}
		}
		r := logs.Report()
		expectText(t, name+"\n"+prose(r), "the vault is sealed", "out of cheese", `rare ones count as "other"`)
		var counted uint64
		for _, u := range r.Unexplained {
			counted += u.Count
		}
		expect(t, name+": every record is in a pattern", counted, flood+flood/perMinute+1)
		expect(t, name+": bounded", len(r.Unexplained) <= report.MaxPatterns+110, true)
		isFatal := func(u report.Unexplained) bool { return u.Pattern == "out of cheese" }
		expect(t, name+": the fatal one", slices.ContainsFunc(r.Unexplained, isFatal), true)
	}
}
