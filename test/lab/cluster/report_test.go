package cluster

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var (
	record = flag.String("record", "", "keep each scenario's logs in `DIR`/NAME, and what was injected in DIR/NAME.json")
	replay = flag.String("replay", "", "check the recordings in `DIR`, and start no cluster")
)

// The logs show a healthy cluster for this long before a fault, and after it.
const calm = 35 * time.Second

// truth is what was injected. A value such as "a|b" allows either.
type truth struct {
	Severity string   `json:"severity,omitempty"`
	Alerts   []string `json:"alerts,omitzero"` // the severities that the worst alert may have
	// Cause, Node and Names describe the origin of the worst incident. What is empty is not checked.
	Cause string   `json:"cause,omitempty"`
	Node  string   `json:"node,omitempty"`
	Names []string `json:"names,omitempty"` // each is in its subject or the incident's title
	// Origins each have an incident, where there were several faults.
	Origins []truth `json:"origins,omitempty"`

	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

func trouble(cause, node string, names ...string) truth {
	return truth{Severity: "warning|critical", Alerts: []string{"warning", "critical"}, Cause: cause, Node: node, Names: names}
}

type incident struct {
	Start, End      time.Time
	Severity, Title string
	Origin          struct{ Cause, Node, Subject string }
}

func TestReportNamesTheOrigin(t *testing.T) {
	for _, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			dir := *replay
			if dir == "" {
				dir = s.record(t)
			}
			logs := filepath.Join(dir, s.name)
			var want truth
			harness.Must(t, json.Unmarshal(harness.ReadFile(t, logs+".json"), &want))
			t.Run("whole", func(t *testing.T) { want.check(t, logs) })
			t.Run("default flags", func(t *testing.T) { want.check(t, atDefaultFlags(t, logs)) })
		})
	}
}

// record runs the scenario, and returns the directory that holds its recording.
// The logs are copied while the cluster runs, so they do not show its end.
func (s scenario) record(t *testing.T) string {
	c := startCluster(t, s.version)
	c.runFor(calm)
	start := time.Now().UTC()
	injected := s.inject(c)
	injected.Start, injected.End = start, time.Now().UTC()
	c.waitUntilHealthy()
	c.runFor(calm)

	dir := *record
	if dir == "" {
		dir = t.TempDir()
	}
	logs := filepath.Join(dir, s.name)
	harness.Must(t, os.CopyFS(logs, os.DirFS(c.logsDir)))
	text, err := json.Marshal(injected)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(logs+".json", text, 0o644))
	return dir
}

// atDefaultFlags returns a copy of the logs without audit logs and traces.
func atDefaultFlags(t *testing.T, logs string) string {
	dir := t.TempDir()
	paths, err := fs.Glob(os.DirFS(logs), "*/pods/*/*/*.log")
	harness.Must(t, err)
	for _, path := range paths {
		lines := slices.Collect(bytes.Lines(harness.ReadFile(t, filepath.Join(logs, path))))
		lines = slices.DeleteFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte("Trace[")) })
		harness.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o755))
		harness.Must(t, os.WriteFile(filepath.Join(dir, path), bytes.Join(lines, nil), 0o644))
	}
	return dir
}

func (want truth) check(t *testing.T, logs string) {
	var report struct {
		Severity  string
		Incidents []incident
	}
	harness.Must(t, json.Unmarshal([]byte(harness.Output(t, harness.ExporterPath(t), "analyze", "--output=json", logs)), &report))
	if !allows(want.Severity, report.Severity) {
		t.Errorf("the severity is %s, want %s: %+v", report.Severity, want.Severity, report.Incidents)
	}

	during := slices.DeleteFunc(report.Incidents, func(i incident) bool { return i.End.Before(want.Start) || i.Start.After(want.End) })
	if len(during) == 0 {
		if !allows(want.Severity, "none") {
			t.Error("there is no incident during the fault")
		}
		return
	}
	worst := slices.MaxFunc(during, func(a, b incident) int { return rank(a.Severity) - rank(b.Severity) })
	if !want.describes(worst) {
		t.Errorf("the worst incident is %+v, want cause %q, node %q and names %q", worst, want.Cause, want.Node, want.Names)
	}
	for _, origin := range want.Origins {
		if !slices.ContainsFunc(during, origin.describes) {
			t.Errorf("no incident has cause %q, node %q and names %q: %+v", origin.Cause, origin.Node, origin.Names, during)
		}
	}
}

func (want truth) describes(i incident) bool {
	for _, name := range want.Names {
		if !strings.Contains(i.Origin.Subject+" "+i.Title, name) {
			return false
		}
	}
	return allows(want.Cause, i.Origin.Cause) && allows(want.Node, i.Origin.Node)
}

func allows(choices, value string) bool {
	return choices == "" || slices.Contains(strings.Split(choices, "|"), value)
}

func rank(severity string) int {
	return slices.Index([]string{"info", "warning", "critical"}, severity)
}
