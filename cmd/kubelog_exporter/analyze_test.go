package main

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	incidentFixture = "../../testdata/quorum-loss-default"
	bannerLine      = "I1225 10:00:00.000000       1 server.go:150] Version: v1.34.3\n"
)

// savedFiles maps paths to contents.
type savedFiles map[string]string

// enter writes the files into a new working directory, dated just after the fixtures were recorded.
func (files savedFiles) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	saved := mustParseTime(t, "2026-12-26T00:00:00Z")
	for name, content := range files {
		for _, err := range []error{
			os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600), os.Chtimes(name, saved, saved),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func mustParseTime(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func analyzeFixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

type analyzed struct {
	out, err string
	status   int
}

func analyzeWith(t *testing.T, stdin io.Reader, args ...string) analyzed {
	t.Helper()
	var out, err strings.Builder
	status := run(t.Context(), append([]string{"analyze"}, args...), streams{stdin, &out, &err})
	return analyzed{out.String(), err.String(), status}
}

func (a analyzed) wantStatus(t *testing.T, want int) analyzed {
	t.Helper()
	if a.status != want {
		t.Fatalf("exit status %d, want %d; standard error: %s", a.status, want, a.err)
	}
	return a
}

// wantSum adds up the series of --output=prom that start with prefix.
func (a analyzed) wantSum(t *testing.T, prefix string, want float64) {
	t.Helper()
	var sum float64
	for line := range strings.Lines(a.out) {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			if err != nil {
				t.Fatal(err)
			}
			sum += value
		}
	}
	if sum != want {
		t.Errorf("%s = %v, want %v", prefix, sum, want)
	}
}

func TestAnalyzeUsageErrors(t *testing.T) {
	for want, args := range map[string][]string{
		"needs a log file": {},
		"xml":              {"--output=xml", incidentFixture},
		"--since":          {"--since=10:06", incidentFixture},
		"is after --until": {"--since=2026-12-25", "--until=2026-12-24", incidentFixture},
	} {
		if result := analyzeWith(t, nil, args...).wantStatus(t, statusUsage); !strings.Contains(result.err, want) || result.out != "" {
			t.Errorf("%v: %+v, want a message with %q", args, result, want)
		}
	}
}

func TestAnalyzeReadsStandardInput(t *testing.T) {
	for _, args := range [][]string{{"--output=prom"}, {"--output=prom", "-"}, {"--output=prom", "-", "-"}} {
		result := analyzeWith(t, strings.NewReader(strings.TrimSpace(bannerLine)), args...).wantStatus(t, 0)
		result.wantSum(t, `kubelog_component_starts_total{component="kube-apiserver"}`, 1)
		result.wantSum(t, "kubelog_exporter_build_info", 1)
	}
}

func TestAnalyzeGivesNoOutputForWhatIsNoLog(t *testing.T) {
	savedFiles{"pod\x1b[2J.yaml": "kind: Pod\n", "dir/app.log": "I1225 10:00:00.000000       1 main.go:1] hello\n"}.enter(t)
	for _, output := range []string{outputText, outputJSON, outputHTML, outputProm, outputOpenMetrics} {
		result := analyzeWith(t, nil, "--output="+output, "pod\x1b[2J.yaml", "dir", "missing").wantStatus(t, statusFailed)
		for _, want := range []string{`pod\x1b[2J.yaml: no control-plane log lines: it looks like YAML`, "dir: no control-plane log", "missing: no such file"} {
			if !strings.Contains(result.err, want) || result.out != "" {
				t.Errorf("%s: %+v, want no output and %q", output, result, want)
			}
		}
	}
}

func TestAnalyzeGivesWhatADamagedFileHeldAndFails(t *testing.T) {
	whole := gzipText(t, analyzeFixture(t, "quorum-loss-default/etcd.log"))
	savedFiles{"logs/etcd.log.gz": whole[:len(whole)-4], "logs/notes.txt": "hello"}.enter(t)
	result := analyzeWith(t, nil, "--output=prom", "--fail-on=warning", "logs").wantStatus(t, statusFailed)
	result.wantSum(t, "kubelog_etcd_server_fsync_duration_seconds_count", 3)
	result.wantSum(t, "kubelog_source_errors_total", 1)
	const damage = "logs/etcd.log.gz: damaged gzip data"
	if !strings.Contains(result.err, damage) || !strings.Contains(result.err, "not control-plane logs: 1") {
		t.Errorf("standard error: %s", result.err)
	}
	if report := analyzeWith(t, nil, "--output=json", "logs").wantStatus(t, statusFailed); !strings.Contains(report.out, damage) {
		t.Errorf("the report does not name the damage: %s", report.out)
	}
}

func TestAnalyzeFailOn(t *testing.T) {
	healthy := strings.Replace(bannerLine, "v1.34.3", "v1.30.0", 1)
	for _, output := range []string{outputText, outputJSON, outputHTML, outputProm, outputOpenMetrics} {
		result := analyzeWith(t, nil, "--output="+output, "--fail-on=critical", incidentFixture).wantStatus(t, statusFindings)
		if result.out == "" || strings.Contains(result.out, "\x1b") {
			t.Errorf("%s: no output, or colour without a terminal", output)
		}
		analyzeWith(t, nil, "--output="+output, incidentFixture).wantStatus(t, 0)
		analyzeWith(t, strings.NewReader(healthy), "--output="+output, "--fail-on=warning").wantStatus(t, 0)
	}
}

func TestAnalyzeCitesTheLinesOfADump(t *testing.T) {
	const trace = `I1225 10:00:01.000000       1 trace.go:236] Trace[1]: "Get" url:/api/v1/pods/a (25-Dec-2026 10:00:00.000) (total time: 1000ms):` + "\nTrace[1]: [1s] [1s] END\n"
	savedFiles{"dump.txt": strings.Repeat("\n", 70_000) + "==== START logs for container kube-apiserver of pod kube-system/a ====\n" + trace}.enter(t)
	if result := analyzeWith(t, nil, "--details", "dump.txt").wantStatus(t, 0); !strings.Contains(result.out, "dump.txt:70002") {
		t.Errorf("the report does not cite dump.txt:70002:\n%s", result.out)
	}
}

func TestAnalyzeCountsAllNodesAndNoOtherProgramOfAJournal(t *testing.T) {
	const kubelet = "Dec 25 10:00:00 n1 kubelet[2]: E1225 10:00:00.000000       2 kubelet.go:1] trouble\n"
	savedFiles{
		"var/log/syslog":                kubelet + "Dec 25 10:00:00 n1 kube-apiserver[1]: " + bannerLine + "Dec 25 10:00:00 n2 kube-apiserver[1]: " + bannerLine,
		"var/log/n3/kube-apiserver.log": bannerLine, "var/log/n4/kube-apiserver.log": bannerLine,
	}.enter(t)
	analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0).wantSum(t, "kubelog_log_lines_total", 4)
}

func TestAnalyzeWindow(t *testing.T) {
	failure := func(clock string) string {
		return "W1225 " + clock + `.000000       1 dispatcher.go:210] Failed calling webhook, failing open a.test: failed calling webhook "a.test": EOF` + "\n"
	}
	savedFiles{"apiserver.log": `I1225 09:59:59.000000       1 flags.go:64] FLAG: --v="2"` + "\n" + bannerLine +
		failure("10:01:00") + failure("10:02:00") + failure("10:03:00") + failure("10:04:00") +
		"I1225 11:00:00.000000       1 server.go:150] Version: v1.35.0\n"}.enter(t)

	result := analyzeWith(t, nil, "--output=prom", "--since=2026-12-25 10:02", "--until=2026-12-25T11:03:00+01:00", ".").wantStatus(t, 0)
	for prefix, want := range map[string]float64{
		"kubelog_webhook_failures_total":                                       2,
		"kubelog_log_lines_total":                                              2,
		"kubelog_component_starts_total":                                       0,
		`kubelog_component_info{component="kube-apiserver",version="v1.34.3"}`: 1,
		`kubelog_apiserver_traces_state{state="on"}`:                           1,
	} {
		result.wantSum(t, prefix, want)
	}

	if result := analyzeWith(t, nil, "--until=2026-12-24", ".").wantStatus(t, 0); !strings.Contains(result.err, "the logs run from 2026-12-25T09:59:59Z to 2026-12-25T11:00:00Z") {
		t.Errorf("standard error: %s", result.err)
	}
	analyzeWith(t, nil, "--until=2026-12-24", "--fail-on=critical", ".").wantStatus(t, statusFailed)
}

func TestProgressWaitsThenRewritesOneLine(t *testing.T) {
	var out strings.Builder
	now := time.Unix(1, 0)
	p := progress{out: &out, now: func() time.Time { return now }}
	for done := range int64(4) {
		p.show(done<<20, 4<<20)
		p.show(done<<20, 4<<20)
		now = now.Add(time.Second / 2)
	}
	p.clear()
	if want := eraseLine + "Reading: 2 of 4 MiB (50%)" + eraseLine + "Reading: 3 of 4 MiB (75%)" + eraseLine; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
