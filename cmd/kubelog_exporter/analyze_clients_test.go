package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

const (
	clientFixtures = "../../testdata/clients/"
	agentUser      = "system:serviceaccount:obs:agent"
)

// blame holds the parts of an incident that say who is behind it.
type blame struct {
	Title   string
	Origin  report.Origin
	Kinds   []string
	Changes []report.Change
}

func blamesOf(t *testing.T, args ...string) []blame {
	t.Helper()
	var parsed struct{ Incidents []blame }
	out := analyzeWith(t, nil, append([]string{"--output=json"}, args...)...).wantStatus(t, 0).out
	if err := json.Unmarshal([]byte(out), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Incidents
}

func onlyBlameOf(t *testing.T, args ...string) blame {
	t.Helper()
	incidents := blamesOf(t, args...)
	if len(incidents) != 1 {
		t.Fatalf("want one incident, got %+v", incidents)
	}
	return incidents[0]
}

func TestARecordedIncidentNamesItsClientAndItsChange(t *testing.T) {
	for name, want := range map[string]struct{ cause, subject, story string }{
		"list-storm": {"client_load", agentUser,
			"(list configmaps). 8.0 s earlier, platform-admin created daemonsets obs/agent, which touches " + agentUser},
		"filled-by-client":       {"etcd_quota", agentUser, "created 455 objects, far more than were deleted (create secrets)"},
		"binding-deleted":        {"permissions", "kube-scheduler", "platform-admin deleted rolebindings kube-system/system::leader-locking-kube-scheduler"},
		"webhook-installed-dead": {"webhook", "validate.policy.example.com", "platform-admin created mutatingwebhookconfigurations policy-hooks"},
		"new-version":            {"planned_restart", "kube-apiserver", "kube-apiserver on cp1 restarted as version v1.34.3"},
	} {
		t.Run(name, func(t *testing.T) {
			path := clientFixtures + name + ".tar.gz"
			got := onlyBlameOf(t, path)
			if string(got.Origin.Cause) != want.cause || got.Origin.Subject != want.subject || !strings.Contains(got.Title, want.story) {
				t.Errorf("got %+v", got)
			}
			redacted := analyzeWith(t, nil, "--redact", "--output=json", path).out + analyzeWith(t, nil, "--redact", path).out
			for _, private := range []string{"platform-admin", "obs", "policy-hooks", "cp1"} {
				if strings.Contains(strings.NewReplacer("observ", "", "jobs", "").Replace(redacted), private) {
					t.Errorf("--redact shows %s", private)
				}
			}
		})
	}
}

func TestAChangeBeforeTheWindowCounts(t *testing.T) {
	first := onlyBlameOf(t, "--since=2026-12-29T14:17:40Z", clientFixtures+"list-storm.tar.gz").Changes[0]
	got := fmt.Sprintln(first.Time.Format(time.TimeOnly), first.User, first.Verb, first.Group, first.Resource, first.Namespace, first.Name)
	if want := "14:17:10 platform-admin create apps daemonsets obs agent\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestABusyDayIsNoIncident(t *testing.T) {
	if incidents := blamesOf(t, clientFixtures+"busy-day.tar.gz"); len(incidents) > 0 {
		t.Errorf("got %+v", incidents)
	}
}

// stormTime is some seconds after the start of a written storm.
func stormTime(seconds float64) string {
	return time.Date(2026, time.March, 10, 9, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second))).Format(time.RFC3339Nano)
}

// auditedCall writes a request that has a secret in its query, its body and its status.
func auditedCall(user, verb string, code int, end, took float64) string {
	return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"a","stage":"ResponseComplete",`+
		`"requestURI":"/apis/apps/v1/daemonsets?q=SECRET","verb":%q,"user":{"username":%q},`+
		`"objectRef":{"resource":"daemonsets","namespace":"obs","name":"agent","apiGroup":"apps"},`+
		`"responseStatus":{"message":"SECRET","code":%d},"requestObject":{"metadata":{"name":"SECRET"}},`+
		`"requestReceivedTimestamp":%q,"stageTimestamp":%q}`+"\n", verb, user, code, stormTime(end-took), stormTime(end))
}

// writtenStorm is two minutes in which alice keeps eight lists in flight, and bob's requests end with a code.
func writtenStorm(code int) string {
	log := auditedCall("carol", "create", 201, -10, 0.01)
	for second := range 120 {
		log += auditedCall("alice", "list", 200, float64(second), 8) + auditedCall("bob", "get", code, float64(second), 0.3)
	}
	return log
}

func TestAStormExplainsWhatFollows(t *testing.T) {
	var stalls string
	for second := 20.0; second < 60; second += 2 {
		stalls += fmt.Sprintf(`{"level":"warn","ts":%q,"caller":"v3rpc/interceptor.go:197","msg":"request stats",`+
			`"start time":%q,"time spent":"1.5s","response type":"/etcdserverpb.KV/Txn"}`+"\n", stormTime(second+1.5), stormTime(second))
	}
	for effect, files := range map[string]savedFiles{
		"audit_throttled":  {"audit.log": writtenStorm(429)},
		"etcd_write_stall": {"audit.log": writtenStorm(200), "etcd.log": stalls},
	} {
		got := onlyBlameOf(t, files.save(t))
		if got.Origin.Cause != "client_load" || got.Origin.Subject != "alice" || !strings.Contains(fmt.Sprint(got.Kinds), effect) {
			t.Errorf("%s: got %+v", effect, got)
		}
	}
}

func TestAStormShowsNoBodyOrQueryAndNoPersonInMetrics(t *testing.T) {
	folder := savedFiles{"audit.log": writtenStorm(200)}.save(t)
	for output, want := range map[string]string{
		"text": "carol created daemonsets obs/agent", "html": "carol created daemonsets obs/agent", "json": `"user": "carol"`,
		"prom": `subject="external"`, "openmetrics": `subject="external"`,
	} {
		out := analyzeWith(t, nil, "--output="+output, folder).wantStatus(t, 0).out
		out = strings.Join(strings.Fields(out), " ")
		isMetrics := strings.HasPrefix(want, "subject")
		if !strings.Contains(out, want) || strings.Contains(out, "SECRET") || isMetrics && strings.Contains(out, "alice") {
			t.Errorf("--output=%s lacks %s, or shows too much", output, want)
		}
	}
}

func TestEtcdWarnsBeforeItIsFull(t *testing.T) {
	line := func(minute float64, members string) string {
		return fmt.Sprintf(`{"level":"info","ts":%q,"caller":"a.go:1",%s}`+"\n", stormTime(60*minute), members)
	}
	compactions := func(megabytes ...int) (log string) {
		for i, size := range megabytes {
			log += line(float64(5*i+5), fmt.Sprintf(`"msg":"finished scheduled compaction","took":"9ms","current-db-size-bytes":%d000000`, size))
		}
		return log
	}
	quota := line(0, `"msg":"enabled backend quota","quota-size-bytes":4000000000`)
	for log, want := range map[string]string{
		quota + compactions(1900, 3100):            "",
		quota + compactions(3100, 3300, 3500, 900): "warning etcd_nearly_full",
		compactions(1900):                          "info etcd_near_default_quota",
		compactions(3500):                          "",
	} {
		var got string
		v := verdictOf(t, savedFiles{"etcd.log": log}.save(t))
		for _, finding := range v.Findings {
			got += finding.Severity + " " + finding.Kind
		}
		if got != want {
			t.Errorf("got %q, want %q, for\n%s", got, want, log)
		}
		if len(v.Incidents) > 0 && v.Incidents[0].End.Sub(v.Incidents[0].Start) != 10*time.Minute {
			t.Errorf("it lasted %+v", v.Incidents[0])
		}
	}
}

// save makes a new folder of the files the current one, and returns its path.
func (files savedFiles) save(t *testing.T) string {
	t.Helper()
	files.enter(t)
	return "."
}
