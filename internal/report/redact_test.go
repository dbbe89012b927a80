package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
)

func redactedReport(logs *reporttest.Logs) *report.Report {
	logs.Redact()
	return logs.Report()
}

// allText includes the fields that the JSON leaves out.
func allText(t *testing.T, r *report.Report) string {
	t.Helper()
	data, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s %+v", data, *r)
}

func expectHidden(t *testing.T, text, name string) {
	t.Helper()
	if at := strings.Index(text, name); at >= 0 {
		t.Errorf("%q is still in %s", name, text[max(at-120, 0):min(at+40, len(text))])
	}
}

func TestRedactHidesEveryField(t *testing.T) {
	const name = "zyxxy"
	logs := reporttest.WithEveryEvent(name, time.Date(2026, 12, 25, 10, 0, 0, 0, time.UTC), 20*time.Second)
	expectHidden(t, allText(t, redactedReport(logs)), name)
}

func TestRedactKeepsTheNumbersAndOurOwnWords(t *testing.T) {
	ownWords := func(r *report.Report) (words []string) {
		for _, f := range r.Findings {
			words = append(words, f.Kind, f.NextStep)
		}
		for _, e := range r.Events {
			words = append(words, e.Kind, e.Value)
		}
		for _, l := range r.Timeline {
			words = append(words, l.Kind, l.Label)
		}
		return words
	}
	for pattern, names := range map[string][]string{
		"quorum-loss-v2/*.log*":                      {"127.0.0.1", "lab.test", "m0"},
		"versions/kube-apiserver-1.29.4-default.log": {"127.0.0.1", "lab.test", "lab-create"},
		"audit/1.33.4/*.log*":                        {"127.0.0.1", "alice", "worker-1", "shop"},
	} {
		plain := reporttest.Read(t, pattern)
		hidden := redactedReport(reporttest.New(facts.Options{}).ParseFiles(t, reporttest.Files(t, pattern)...))
		if hidden.Totals != plain.Totals || !slices.Equal(ownWords(hidden), ownWords(plain)) {
			t.Errorf("%s: redaction changed the totals or the report's own words", pattern)
		}
		for _, name := range names {
			if !strings.Contains(allText(t, plain), name) {
				t.Errorf("%s: the report never held %q", pattern, name)
			}
			expectHidden(t, allText(t, hidden), name)
		}
	}
}
