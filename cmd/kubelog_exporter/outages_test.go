package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

const outageFixtures = "../../testdata/outages"

// verdict holds the parts of the JSON report that say what went wrong.
type verdict struct {
	Severity string
	Findings []struct {
		Kind, Severity, Title string
		Evidence              []string
		NextStep              string `json:"next_step"`
	}
	Incidents   []struct{ Start, End time.Time }
	Unexplained []struct{ Pattern string }
	Totals      struct {
		EtcdUnavailable float64 `json:"etcd_unavailable_seconds"`
	}
}

func verdictOf(t *testing.T, args ...string) verdict {
	t.Helper()
	out := analyzeWith(t, nil, append([]string{"--output=json"}, args...)...).wantStatus(t, 0).out
	var v verdict
	if err := json.Unmarshal([]byte(out), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// warnings joins the titles and evidence of the findings above info.
func (v verdict) warnings() string {
	var lines []string
	for _, f := range v.Findings {
		if f.Severity != "info" {
			lines = append(lines, f.Title)
			lines = append(lines, f.Evidence...)
		}
	}
	return strings.Join(lines, "\n")
}

func (v verdict) wantMention(t *testing.T, expression string) {
	t.Helper()
	if !regexp.MustCompile("(?i)" + expression).MatchString(v.warnings()) {
		t.Errorf("no warning mentions %q:\n%s", expression, v.warnings())
	}
}

// outageLogs returns the plain text of the logs at a path in outageFixtures.
func outageLogs(t *testing.T, name string) savedFiles {
	t.Helper()
	files := savedFiles{}
	err := filepath.WalkDir(filepath.Join(outageFixtures, name), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := readPlain(path)
		files[strings.TrimSuffix(entry.Name(), ".gz")] = text
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func readPlain(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		content, err = gzip.NewReader(file)
		if err != nil {
			return "", err
		}
	}
	text, err := io.ReadAll(content)
	return string(text), err
}

// enterOutage makes the logs of an outage the working directory's, and returns their names.
func enterOutage(t *testing.T, name string) []string {
	t.Helper()
	files := outageLogs(t, name)
	files.enter(t)
	var names []string
	for name := range files {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func TestOutagesAreNamed(t *testing.T) {
	text, err := readPlain(filepath.Join(outageFixtures, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]struct{ Severity, Mentions string }
	if err := json.Unmarshal([]byte(text), &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			got := verdictOf(t, enterOutage(t, name)...)
			if !slices.Contains(strings.Split(want.Severity, "|"), got.Severity) {
				t.Errorf("the severity is %s, want %s:\n%s", got.Severity, want.Severity, got.warnings())
			}
			got.wantMention(t, want.Mentions)
			if want.Severity == "none|info" && len(got.Unexplained) > 0 {
				t.Errorf("a healthy log has unexplained records: %q", got.Unexplained)
			}
		})
	}
}

func TestTwoFreezesAreTwoIncidents(t *testing.T) {
	injected := [][2]string{{"15:36:37", "15:37:22"}, {"15:44:02", "15:45:03"}}
	got := verdictOf(t, enterOutage(t, "etcd-frozen-twice")...).Incidents
	if len(got) != len(injected) {
		t.Fatalf("got the incidents %v", got)
	}
	isNear := func(at time.Time, timeOfDay string) bool {
		return at.Sub(mustParseTime(t, "2026-12-25T"+timeOfDay+"Z")).Abs() <= 15*time.Second
	}
	for i, want := range injected {
		if !isNear(got[i].Start, want[0]) || !isNear(got[i].End, want[1]) {
			t.Errorf("got %v, want %v", got[i], want)
		}
	}
}

// withoutOutageRules returns a rule file that replaces every built-in rule
// that is not routine with one that matches nothing.
func withoutOutageRules() string {
	rules := "rules:\n"
	for _, rule := range catalog.Builtin().Rules() {
		if rule.Severity != catalog.Routine {
			rules += fmt.Sprintf("  - {name: %s, starts_with: no record starts like this}\n", rule.Name)
		}
	}
	return rules
}

func TestOutagesWithNoRuleStillQuoteTheLog(t *testing.T) {
	// These are the outages that go on for five minutes or end a process.
	for name, quote := range map[string]string{
		"etcd-absent":                   "connection refused",
		"etcd-certificate-expired":      "certificate has expired",
		"unknown-flag":                  "unknown flag: --cloud-provider",
		"unknown-feature-gate":          "NoSuchGate",
		"missing-key-file":              `gone\.key`,
		"port-in-use":                   "already in use",
		"wrong-encryption-key":          "failed to decrypt data",
		"client-certificate-expired":    "certificate has expired",
		"no-quorum":                     "failed to publish local member",
		"peer-down":                     "prober detected unhealthy status",
		"damaged-wal":                   "crc mismatch",
		"damaged-db":                    "invalid database",
		"scheduler-unauthorized":        "Unauthorized",
		"scheduler-forbidden":           "is forbidden",
		"scheduler-refused":             "connection refused",
		"start-k3s-fatal.log":           "storage factory",
		"start-rke2-no-etcd.log":        "connection refused",
		"fatal-unquoted-apiserver.log":  "PostStartHook",
		"lease-lost-exit-line-only.log": "leaderelection lost",
		"etcd-corrupt.log":              "corrupt cluster",
		"etcd-no-space-later.log":       "no space",
		"dqlite-locked.log":             "database is locked",
		"lease-cannot-acquire.log":      "connection refused",
	} {
		t.Run(name, func(t *testing.T) {
			logs := enterOutage(t, name)
			writeFile(t, "rules.yaml", withoutOutageRules())
			got := verdictOf(t, append(logs, "--rules.file=rules.yaml")...)
			got.wantMention(t, quote)
			for _, f := range got.Findings {
				if catalog.Builtin().Rule(f.Kind) != nil {
					t.Errorf("the rule %s still matches", f.Kind)
				}
			}
		})
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

var timeOfDay = regexp.MustCompile(`\d\d:\d\d:\d\d`)

// between returns the part of a log from one time of day up to another.
func between(log, from, to string) string {
	var part strings.Builder
	now := ""
	for line := range strings.Lines(log) {
		if stamp := timeOfDay.FindString(line[:min(len(line), 60)]); stamp != "" {
			now = stamp
		}
		if from <= now && now < to {
			part.WriteString(line)
		}
	}
	return part.String()
}

func TestEtcdUnavailabilityFromTheAPIServerAlone(t *testing.T) {
	pages := catalog.Builtin().Kind(catalog.EtcdUnavailable).Escalate[0].Time.Seconds()
	// An alert needs a scrape and an evaluation too, so a part that must page ends 55 s into its fault at the latest.
	for _, c := range []struct {
		fault, version, from, to string
		least, most              float64
	}{
		{"restart of 10 s", "1.25.3", "17:01:00", "17:02:25", 5, pages},
		{"restart of 10 s", "1.31.4", "17:00:00", "17:01:45", 0, pages},
		{"restart of 10 s", "1.37.2", "17:17:00", "17:18:35", 5, pages},
		{"freeze of 45 s", "1.25.3", "17:02:25", "17:03:23", pages, 47},
		{"freeze of 45 s", "1.31.4", "17:01:45", "17:02:43", pages, 47},
		{"freeze of 45 s", "1.37.2", "17:18:35", "17:19:35", pages, 47},
		{"freeze with no client", "1.25.3", "17:04:00", "17:04:58", pages, 55},
		{"freeze with no client", "1.31.4", "17:03:20", "17:04:18", pages, 55},
		{"freeze with no client", "1.37.2", "17:20:10", "17:21:10", pages, 55},
		{"death", "1.25.3", "17:06:50", "17:07:49", pages, 55},
		{"death", "1.31.4", "17:06:10", "17:07:08", pages, 55},
		{"death", "1.37.2", "17:23:00", "17:24:00", pages, 55},
	} {
		t.Run(c.fault+" on "+c.version, func(t *testing.T) {
			log := outageLogs(t, "etcd-faults")["kube-apiserver-"+c.version+".log"]
			savedFiles{"kube-apiserver.log": between(log, c.from, c.to)}.enter(t)
			got := verdictOf(t, "kube-apiserver.log")
			seconds := got.Totals.EtcdUnavailable
			if seconds < c.least || seconds > c.most || (got.Severity == "critical") != (c.least == pages) {
				t.Errorf("got %.1f s and %s, want %v to %v s", seconds, got.Severity, c.least, c.most)
			}
		})
	}
}

func TestOneDeadMemberOfSeveralIsNoOutage(t *testing.T) {
	if got := verdictOf(t, enterOutage(t, "one-of-two-members")...); got.Totals.EtcdUnavailable != 0 {
		t.Errorf("etcd was unavailable for %v s", got.Totals.EtcdUnavailable)
	}

	// The member dies with a call in flight, and stays away for five minutes.
	const dial = `W1225 10:%02d:%02d.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport ` +
		`failed to connect to {Addr: "10.0.0.2:2379", }. Err: connection error: desc = "dial tcp 10.0.0.2:2379: connect: connection refused"`
	log := `{"level":"warn","ts":"2026-12-25T10:00:00.0Z","logger":"etcd-client","msg":"retrying of unary invoker failed",` +
		`"error":"rpc error: code = Unavailable desc = error reading from server: EOF"}` + "\n"
	for second := 0; second < 300; second += 5 {
		log += fmt.Sprintf(dial, second/60, second%60) + "\n"
	}
	savedFiles{"kube-apiserver.log": log}.enter(t)
	got := verdictOf(t, "kube-apiserver.log")
	if got.Severity != "warning" || got.Totals.EtcdUnavailable != 0 {
		t.Errorf("got %s, and etcd unavailable for %v s", got.Severity, got.Totals.EtcdUnavailable)
	}
	got.wantMention(t, `etcd at 10\.0\.0\.2:2379 were refused`)
}
