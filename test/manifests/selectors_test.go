package manifests

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// The promtool tests make up their series, so they pass even if the exporter
// renames a metric or a label value, and an alert could then never fire.
func TestAlertsSelectWhatTheExporterServes(t *testing.T) {
	t.Parallel()
	// One event for each metric that has no series until its first.
	exporter := harness.StartExporter(t, "serve", "--source.file=kube-apiserver=testdata/open-series.log",
		"--source.file=audit=testdata/open-series-audit.log")
	exporter.WaitForSum(t, "kubelog_audit_requests_total", nil, 3)
	scrape := exporter.WaitForSum(t, "kubelog_leases_lost_total", nil, 1) // the last line

	selector := regexp.MustCompile(`(kubelog_\w+)(?:\{(.*?)\})?`)
	matcher := regexp.MustCompile(`(\w+)(?:=|=~|!=)"(.*?)"`)
	for _, r := range sourceRules(t) {
		for _, s := range selector.FindAllStringSubmatch(r.Expr, -1) {
			if s[1] == "kubelog_condition" {
				continue // These logs are too old to show one, and test/monitoring replays real ones.
			}
			if len(scrape.Select(s[1], nil)) == 0 {
				t.Errorf("%s: the exporter has no %s", r.Alert, s[1])
			}
			for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
				for pattern := range strings.SplitSeq(strings.TrimSuffix(m[2], `(\\.0)?`), "|") {
					if !hasLabel(scrape.Select(s[1], nil), model.LabelName(m[1]), pattern) {
						t.Errorf("%s: the exporter has no %s{%s=~%q}", r.Alert, s[1], m[1], pattern)
					}
				}
			}
		}
	}

	// The chart offers these as the bound of a very slow txn.
	for _, bound := range []model.LabelValue{"1", "2.5", "5", "10", "30", "60"} {
		for _, name := range []string{"kubelog_etcd_txn_duration_seconds_bucket", "kubelog_etcd_server_request_duration_seconds_bucket"} {
			if len(scrape.Select(name, harness.Labels{"le": bound})) == 0 {
				t.Errorf("%s has no bound %s", name, bound)
			}
		}
	}
}

// hasLabel reports whether a series has the label, with a value that the whole pattern matches.
func hasLabel(series harness.Metrics, name model.LabelName, pattern string) bool {
	whole := regexp.MustCompile("^(?:" + pattern + ")$")
	for _, s := range series {
		if whole.MatchString(string(s.Metric[name])) {
			return true
		}
	}
	return false
}

func TestBothScrapeConfigsSuitTheAlerts(t *testing.T) {
	t.Parallel()
	help := harness.Run(t, harness.Command{Path: harness.ExporterPath(t), Args: []string{"serve", "--help"}})
	flag := regexp.MustCompile(`--web\.zero-first-hold=(\w+)`).FindStringSubmatch(help.Stdout + help.Stderr)
	if flag == nil {
		t.Fatalf("--help gives no default hold: %+v", help)
	}
	hold, err := time.ParseDuration(flag[1])
	harness.Must(t, err)

	for file, jobKey := range map[string]string{
		"deploy/prometheus/scrape-config.yaml":                            "job_name",
		"deploy/kustomize/components/prometheus-operator/podmonitor.yaml": "replacement",
	} {
		text := string(harness.ReadFile(t, harness.Root(t, file)))
		setting := func(key string) string {
			_, rest, _ := strings.Cut(text, key+": ")
			return strings.Fields(rest + " absent")[0]
		}
		interval, err := time.ParseDuration(setting("interval"))
		if err != nil || interval > hold/2 {
			t.Errorf("%s: the interval %s is not within half of the hold, %s", file, setting("interval"), hold)
		}
		job := `up{job="` + setting(jobKey) + `"}`
		if !slices.ContainsFunc(sourceRules(t), func(r rule) bool { return strings.Contains(r.Expr, job) }) {
			t.Errorf("%s: no alert selects %s", file, job)
		}
	}
}
