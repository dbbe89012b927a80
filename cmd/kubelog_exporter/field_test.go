package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// judgment holds the parts of the JSON report that say how bad the trouble is, and where it began.
type judgment struct {
	Severity string
	Findings []struct {
		Kind, Severity, Title string
		Evidence              []string
	}
	Incidents []struct {
		Severity string
		Origin   struct{ Cause, Subject string }
	}
	Unexplained []struct{ Pattern string }
}

func judge(t *testing.T, path string) judgment {
	t.Helper()
	var j judgment
	if err := json.Unmarshal([]byte(analyzeWith(t, nil, "--output=json", path).wantStatus(t, 0).out), &j); err != nil {
		t.Fatal(err)
	}
	return j
}

// troubles returns the kinds of the findings above info, and their titles and evidence.
func (j judgment) troubles() (kinds []string, text string) {
	var lines []string
	for _, f := range j.Findings {
		if f.Severity != "info" {
			kinds = append(kinds, f.Kind)
			lines = append(lines, f.Title)
			lines = append(lines, f.Evidence...)
		}
	}
	return kinds, strings.Join(lines, "\n")
}

func TestFaultsAndNoiseOfRealClusters(t *testing.T) {
	const fixtures = "../../testdata/field"
	text, err := os.ReadFile(filepath.Join(fixtures, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]struct{ Severity, Mentions, Never, Cause, Subject string }
	if err := json.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			got := judge(t, filepath.Join(fixtures, name))
			kinds, warnings := got.troubles()
			if !slices.Contains(strings.Split(want.Severity, "|"), got.Severity) {
				t.Errorf("the severity is %s, want %s:\n%s", got.Severity, want.Severity, warnings)
			}
			if !regexp.MustCompile("(?i)" + want.Mentions).MatchString(warnings) {
				t.Errorf("no warning mentions %q:\n%s", want.Mentions, warnings)
			}
			if want.Never != "" && regexp.MustCompile("(?i)"+want.Never).MatchString(warnings) {
				t.Errorf("a warning mentions %q:\n%s", want.Never, warnings)
			}
			if slices.Contains(kinds, "unexplained_records") {
				t.Errorf("no rule explains %q", got.Unexplained)
			}
			if want.Cause != "" && len(got.Incidents) == 0 {
				t.Error("there is no incident")
			}
			for _, incident := range got.Incidents {
				origin := incident.Origin
				isWanted := origin.Cause == want.Cause && (want.Subject == "" || origin.Subject == want.Subject)
				if incident.Severity == got.Severity && want.Cause != "" && !isWanted {
					t.Errorf("an incident has the origin %v, want %s %s", origin, want.Cause, want.Subject)
				}
			}
		})
	}
}

// repeated writes a log in which one record comes every 15 s, and returns its path.
// record is a klog line without its time and thread, or the members of one of etcd's records.
func repeated(t *testing.T, component, record string, times int) string {
	t.Helper()
	var log strings.Builder
	for i := range times {
		at := time.Date(2026, time.March, 10, 9, 0, 15*i, 0, time.UTC)
		if component == "etcd" {
			log.WriteString(`{"ts":"` + at.Format(time.RFC3339) + `",` + record + "}\n")
		} else {
			log.WriteString(record[:1] + at.Format("0102 15:04:05.000000") + "       1" + record[1:] + "\n")
		}
	}
	path := filepath.Join(t.TempDir(), component+".log")
	if err := os.WriteFile(path, []byte(log.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRecordIsTroubleOnlyWhereItDoesHarm(t *testing.T) {
	const (
		apiserver = "kube-apiserver"
		manager   = "kube-controller-manager"

		evicted    = `I taint_eviction.go:111] "Deleting pod" controller="taint-eviction-controller" pod="shop/web"`
		autoscaler = "E horizontal.go:270] failed to compute desired number of replicas based on listed metrics for Deployment/shop/web: "
		watchEnded = `I reflector.go:556] "Warning: watch ended with error" err="unable to decode an event from the watch stream: `
		notFound   = `E reflector.go:204] "Failed to watch" err="failed to list *v1.Group: the server could not find the requested resource" `
		waited     = "I request.go:697] Waited for 4s due to client-side throttling, not priority and fairness, request: GET:https://10.0.0.1/apis/"
		overQuota  = `/web" failed with pods "web-x" is forbidden: exceeded quota: pods`
		stalled    = `] "Error getting keys" err="Timeout: Too large resource version: 912, current: 870"`
		finished   = "E finisher.go:175] FinishRequest: post-timeout activity"
		compacted  = `"level":"info","caller":"mvcc/kvstore_compaction.go:71","msg":"finished scheduled compaction","took":`
		snapshot   = `"level":"info","caller":"rafthttp/snapshot_sender.go:82","msg":"sending database snapshot","remote-peer-id":"b3"`
		mixed      = `"level":"warn","caller":"etcdserver/cluster_util.go:197","msg":"leader found higher-versioned member"`
		badKey     = "E dynamic_serving_content.go:221] key failed with : tls: private key does not match public key"
	)
	for _, test := range []struct {
		component, record string
		times             int
		// want is the kind of the one warning, or empty if there is none.
		want string
	}{
		{manager, evicted, 3, ""},
		{manager, evicted, 20, "pods_evicted"},
		{manager, `I controller_utils.go:618] "Deleting pod" controller="web-5d" pod="shop/web"`, 20, ""},
		{manager, autoscaler + "missing request for cpu", 40, ""},
		{manager, autoscaler + "the server is currently unable to handle the request (get pods.metrics.k8s.io)", 40, "autoscaler_without_metrics"},
		{manager, autoscaler + "dial tcp 10.0.0.1:6443: i/o timeout", 40, "unexplained_records"},
		{manager, watchEnded + `stream error: stream ID 9; INTERNAL_ERROR"`, 40, ""},
		{manager, watchEnded + `http2: client connection lost"`, 1, ""},
		{manager, watchEnded + `http2: client connection lost"`, 40, "watch_connection_lost"},
		{manager, notFound + `reflector="github.com/openshift/client-go/user/factory.go:101"`, 4, ""},
		{manager, notFound + `reflector="k8s.io/client-go/informers/factory.go:161"`, 4, "api_not_served"},
		{manager, waited + "apps/v1", 40, ""},
		{manager, waited + "coordination.k8s.io/v1/namespaces/kube-system/leases/kube-controller-manager", 40, "client_throttled"},
		{manager, `E replica_set.go:560] sync "shop` + overQuota, 40, ""},
		{manager, `E replica_set.go:560] sync "kube-system` + overQuota, 40, "system_pods_refused"},
		{manager, "E shared_informer.go:316] unable to sync caches for garbage collector", 1, ""},
		{apiserver, "I stats.go:136" + stalled, 40, ""},
		{apiserver, "I stats.go:143" + stalled, 40, "watch_cache_stalled"},
		{apiserver, finished + " - time-elapsed: 10µs, panicked: false, err: context canceled", 40, ""},
		{apiserver, finished + ", waited for 5m0s, child goroutine has not returned yet", 1, "write_still_hanging"},
		{apiserver, `W lease.go:265] Resetting endpoints for master service "kubernetes" to [10.0.0.1]`, 6, ""},
		{apiserver, badKey, 2, ""},
		{apiserver, badKey, 40, "certificate_not_reloaded"},
		{apiserver, "E available_controller.go:460] v1beta1.metrics.k8s.io failed with: timed out waiting for https://10.96.0.9", 40, "aggregated_api_failure"},
		{apiserver, `E controller.go:195] "Failed to update lease" err="etcdserver: request timed out"`, 40, "apiserver_upkeep_failed"},
		{"etcd", compacted + `"40ms"`, 40, ""},
		{"etcd", compacted + `"12s"`, 1, ""},
		{"etcd", compacted + `"41s"`, 1, "etcd_slow_compaction"},
		{"etcd", snapshot, 1, ""},
		{"etcd", snapshot, 6, "etcd_follower_behind"},
		{"etcd", mixed, 40, ""},
		{"etcd", mixed, 300, "etcd_versions_mixed"},
	} {
		kinds, warnings := judge(t, repeated(t, test.component, test.record, test.times)).troubles()
		if strings.Join(kinds, " ") != test.want {
			t.Errorf("%d times %s\ngave the warnings %q, want %q:\n%s", test.times, test.record, kinds, test.want, warnings)
		}
	}
}

func TestLongMaintenanceIsTheOriginOfAStall(t *testing.T) {
	const stall = `{"level":"warn","ts":"2026-03-10T09:00:15Z","caller":"v3rpc/interceptor.go:197","msg":"request stats",` +
		`"start time":"2026-03-10T09:00:07Z","time spent":"8s","response type":"/etcdserverpb.KV/Txn"}` + "\n"
	for message, want := range map[string]string{
		`finished scheduled compaction","took":"20s`:                 "etcd_maintenance",
		`successfully sent database snapshot to client","took":"20s`: "etcd_maintenance",
		`finished scheduled compaction","took":"20ms`:                "unknown",
	} {
		savedFiles{"etcd.log": stall + `{"level":"info","ts":"2026-03-10T09:00:20Z","caller":"mvcc/a.go:1","msg":"` + message + "\"}\n"}.enter(t)
		incidents := judge(t, "etcd.log").Incidents
		if len(incidents) != 1 || incidents[0].Origin.Cause != want {
			t.Errorf("%s\ngave the incidents %v, want one with the cause %s", message, incidents, want)
		}
	}
}
