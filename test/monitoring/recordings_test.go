package monitoring

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var recordingsDir = flag.String("recordings", "", "check the alerts on the logs in this folder, by its expected.json")

// A recording is an entry of an expected.json.
type recording struct {
	// Alerts are the severities that the worst alert may have. It is nil if they are not checked.
	Alerts []string
	// Cause and Node are regular expressions.
	Cause, Node string
	Names       []string
	// Needs is the log without which the fault may go unseen, or have no cause.
	Needs      string
	Start, End time.Time
}

func TestRecordedFaultsAlertAndNameTheirCause(t *testing.T) {
	t.Parallel()
	dirs := []string{harness.Root(t, "testdata", "cluster"), harness.Root(t, "testdata", "outages")}
	// The longest interval that the docs allow keeps this quick.
	interval := 2 * scrapeInterval
	if *recordingsDir != "" {
		interval = scrapeInterval
		dirs = []string{*recordingsDir}
	}
	for _, dir := range dirs {
		var recordings map[string]recording
		harness.Must(t, json.Unmarshal(harness.ReadFile(t, filepath.Join(dir, "expected.json")), &recordings))
		for name, r := range recordings {
			if r.Alerts == nil {
				continue
			}
			path := filepath.Join(dir, name)
			t.Run(name+"/whole", func(t *testing.T) {
				t.Parallel()
				r.check(t, history{}.add(t, "cp1", path).replay(t, interval))
			})
			if r.Start.IsZero() && !strings.HasSuffix(name, ".tar.xz") {
				continue
			}
			// An exporter sees only its own node, so the annotations must compare the nodes.
			t.Run(name+"/by node", func(t *testing.T) {
				t.Parallel()
				r.check(t, historyByNode(t, path).replay(t, interval))
			})
		}
	}
}

func historyByNode(t *testing.T, path string) history {
	t.Helper()
	if strings.HasSuffix(path, ".tar.xz") {
		unpacked := t.TempDir()
		harness.Output(t, "tar", "-xf", path, "-C", unpacked)
		path = unpacked
	}
	h := history{}
	harness.Must(t, filepath.WalkDir(path, func(folder string, entry os.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(entry.Name(), "cp") {
			return err
		}
		h.add(t, entry.Name(), folder)
		return filepath.SkipDir
	}))
	return h
}

func (r recording) check(t *testing.T, fired []firing) {
	t.Log("\n" + describe(fired))
	if len(fired) == 0 {
		mayBeUnseen := r.Needs != "" && *recordingsDir == ""
		if len(r.Alerts) > 0 && !slices.Contains(r.Alerts, "none") && !mayBeUnseen {
			t.Error("nothing fired")
		}
		return
	}
	worst := slices.DeleteFunc(slices.Clone(fired), func(f firing) bool { return f.severity() != "critical" })
	if len(worst) == 0 {
		worst = fired
	}
	if !slices.Contains(r.Alerts, worst[0].severity()) {
		t.Fatalf("the worst alert is %s, want one of %q", worst[0].severity(), r.Alerts)
	}
	for _, f := range worst {
		if f.severity() == "critical" && f.name() != worst[0].name() {
			t.Fatalf("both %s and %s page", worst[0].name(), f.name())
		}
	}
	if r.Cause != "" {
		r.checkCause(t, fired, worst)
	}
}

// checkCause wants the right cause from the worst alerts, and a wrong one from none while the fault lasts.
func (r recording) checkCause(t *testing.T, fired, worst []firing) {
	anyCause := regexp.MustCompile(`[Cc]ause[^:]*: (?:[^.(]+\((\w+)\)|(unknown))`)
	rightCause := regexp.MustCompile("^(" + r.Cause + ")$")
	causeOf := func(f firing) string {
		match := anyCause.FindStringSubmatch(f.text())
		if match == nil {
			return "unknown"
		}
		return match[1] + match[2]
	}
	for _, f := range fired {
		if r.Cause == "webhook" && strings.Contains(strings.ToLower(f.name()+f.text()), "etcd") {
			t.Fatalf("%s is about etcd: %s", f.name(), f.text())
		}
		if !regexp.MustCompile(`spec.nodeName=\w`).MatchString(string(f.annotations["description"])) {
			t.Fatalf("%s has no command for a node: %s", f.name(), f.annotations["description"])
		}
	}
	// A program is rightly called stopped until its log says why.
	vague := []string{"unknown", "process_stopped"}
	for _, f := range worst {
		cause := causeOf(f)
		switch {
		case rightCause.MatchString(cause):
			vague = []string{"unknown"}
		case !slices.Contains(vague, cause) && f.at.After(r.Start) && f.at.Before(r.End):
			t.Fatalf("%s blames %s, want %s: %s", f.name(), cause, r.Cause, f.text())
		}
	}
	place := r.Node
	if place == "" && len(r.Names) > 0 && r.Cause != "etcd_quota" {
		place = regexp.QuoteMeta(r.Names[0])
	}
	namesIt := func(f firing) bool {
		mayBeUnknown := r.Needs != "" && causeOf(f) == "unknown"
		return mayBeUnknown || rightCause.MatchString(causeOf(f)) && regexp.MustCompile(place).MatchString(f.text())
	}
	if !slices.ContainsFunc(worst, namesIt) {
		t.Errorf("none of the worst alerts names %s and %q", r.Cause, place)
	}
}

// The logs are of one apiserver, at default flags.
func TestAFrozenOrDeadEtcdPagesWithin75Seconds(t *testing.T) {
	t.Parallel()
	for _, outage := range []struct{ name, log, began string }{
		{name: "frozen on 1.34", log: "etcd-frozen-twice/kube-apiserver.log.gz", began: "15:36:37"},
		{name: "frozen again on 1.34", log: "etcd-frozen-twice/kube-apiserver.log.gz", began: "15:44:02"},
		{name: "dead on 1.34", log: "etcd-gone", began: "15:31:10"},
		{name: "frozen on 1.25", log: "etcd-faults/kube-apiserver-1.25.3.log.gz", began: "17:02:25"},
		{name: "frozen on 1.31", log: "etcd-faults/kube-apiserver-1.31.4.log.gz", began: "17:01:45"},
		{name: "dead on 1.31", log: "etcd-faults/kube-apiserver-1.31.4.log.gz", began: "17:06:10"},
		{name: "frozen on 1.37", log: "etcd-faults/kube-apiserver-1.37.2.log.gz", began: "17:18:35"},
	} {
		t.Run(outage.name, func(t *testing.T) {
			t.Parallel()
			began, err := time.Parse(time.DateTime, "2026-12-25 "+outage.began)
			harness.Must(t, err)
			// Earlier faults in the same log must not help.
			fired := history{}.add(t, "cp1", outageLogs(t, outage.log), "--since="+began.Format(time.RFC3339)).replay(t, scrapeInterval)
			first := slices.IndexFunc(fired, func(f firing) bool { return f.name() == "KubelogEtcdUnavailable" })
			if first < 0 || fired[first].at.Sub(began) > 75*time.Second {
				t.Errorf("no page in time:\n%s", describe(fired))
			}
		})
	}
}

func TestAShortRestartOfEtcdIsQuietWithoutItsLog(t *testing.T) {
	t.Parallel()
	for log, until := range map[string]string{"kube-apiserver-1.25.3.log.gz": "17:02:25", "kube-apiserver-1.37.2.log.gz": "17:18:35"} {
		fired := history{}.add(t, "cp1", outageLogs(t, "etcd-faults/"+log), "--until=2026-12-25T"+until+"Z").replay(t, scrapeInterval)
		if len(fired) > 0 {
			t.Errorf("%s:\n%s", log, describe(fired))
		}
	}
}

func TestAUsersRuleAlertsOnceItEscalatesByCount(t *testing.T) {
	t.Parallel()
	rules := harness.TempFile(t, "rules.yaml", "rules: [{name: vault_sealed, contains: vault is sealed, severity: info, escalate: [{count: 5, to: critical}]}]")
	for count, pages := range map[int]bool{4: false, 5: true} {
		var log strings.Builder
		for i := range count {
			log.WriteString(harness.KlogLine('I', ago(100-i), "kms.go:12", "the vault is sealed"))
		}
		log.WriteString(harness.KlogLine('I', ago(1), "server.go:1", "nothing happens"))
		fired := history{}.add(t, "cp1", "--rules.file="+rules, harness.TempFile(t, "kube-apiserver.log", log.String())).replay(t, scrapeInterval)
		isPage := func(f firing) bool {
			return f.name() == "KubelogProblemSevere" && f.labels["problem"] == "vault_sealed"
		}
		if slices.ContainsFunc(fired, isPage) != pages {
			t.Errorf("after %d records, want a page to be %t:\n%s", count, pages, describe(fired))
		}
	}
}

func outageLogs(t *testing.T, name string) string {
	return harness.Root(t, "testdata", "outages", name)
}
