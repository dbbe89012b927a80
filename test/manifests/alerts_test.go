package manifests

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rule struct {
	Alert  string `json:"alert"`
	Expr   string `json:"expr"`
	For    string `json:"for,omitempty"`
	Labels struct {
		Severity string `json:"severity"`
	} `json:"labels"`
	Annotations struct {
		Summary     string `json:"summary"`
		Description string `json:"description"`
		RunbookURL  string `json:"runbook_url"`
		Report      string `json:"report,omitempty"`
		ReportURL   string `json:"report_url,omitempty"`
	} `json:"annotations"`
}

// chartMark follows a number that the chart takes from its values.
var chartMark = regexp.MustCompile(` # chart: \w+`)

const ruleTests = "deploy/prometheus/tests/*_test.yaml"

func flatten(groups []ruleGroup) []rule {
	var rules []rule
	for _, group := range groups {
		rules = append(rules, group.Rules...)
	}
	return rules
}

func sourceRules(t *testing.T) []rule {
	t.Helper()
	return flatten(readYAML[ruleFile](t, harness.Root(t, "deploy", "prometheus", "rules.yaml")).Groups)
}

func TestAlertsPassTheirPromtoolTests(t *testing.T) {
	t.Parallel()
	promtool := harness.Program(t, "promtool")
	harness.Output(t, promtool, "check", "rules", "--lint-fatal", harness.Root(t, "deploy", "prometheus", "rules.yaml"))
	for _, path := range glob(t, ruleTests) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			harness.Output(t, promtool, "test", "rules", path)
		})
	}
}

func TestAlertsHaveAFiringAndAQuietCase(t *testing.T) {
	type testFile struct {
		Tests []struct {
			Cases []struct {
				Alertname string
				Expected  []struct{} `json:"exp_alerts"`
			} `json:"alert_rule_test"`
		}
	}
	firing := map[string]bool{}
	quiet := map[string]bool{}
	for _, path := range glob(t, ruleTests) {
		for _, test := range readYAML[testFile](t, path).Tests {
			for _, c := range test.Cases {
				firing[c.Alertname] = firing[c.Alertname] || len(c.Expected) > 0
				quiet[c.Alertname] = quiet[c.Alertname] || len(c.Expected) == 0
			}
		}
	}
	for _, r := range sourceRules(t) {
		if !firing[r.Alert] || !quiet[r.Alert] {
			t.Errorf("%s: has a firing case: %t; has a quiet case: %t", r.Alert, firing[r.Alert], quiet[r.Alert])
		}
		delete(quiet, r.Alert)
	}
	for name := range quiet {
		t.Errorf("a test names %s, which is no alert and so is always quiet", name)
	}
}

func TestAlertsFollowTheConventions(t *testing.T) {
	name := regexp.MustCompile(`^Kubelog([A-Z][a-z]+)+$`)
	subject := regexp.MustCompile(`\{\{ \$labels\.(instance|webhook|job) \}\}`)
	edgeOnASample := regexp.MustCompile(`\[\d+[mh][]:]`)
	for _, r := range sourceRules(t) {
		for fault, found := range map[string]bool{
			"is not CamelCase with the prefix Kubelog": !name.MatchString(r.Alert),
			"has no known severity":                    !slices.Contains([]string{"info", "warning", "critical"}, r.Labels.Severity),
			"has no fixed summary":                     r.Annotations.Summary == "" || strings.Contains(r.Annotations.Summary, "{{"),
			"names neither a node nor a webhook":       !subject.MatchString(r.Annotations.Description),
			`has a range that does not end in "1s"`:    edgeOnASample.MatchString(r.Expr),
			"uses increase(), which is not portable":   strings.Contains(r.Expr, "increase("),
		} {
			if found {
				t.Errorf("%s %s", r.Alert, fault)
			}
		}
	}
}

func TestAlertsAndRunbookSectionsMatch(t *testing.T) {
	runbook := string(harness.ReadFile(t, harness.Root(t, "docs", "runbook.md")))
	sections := map[string]string{}
	for _, section := range strings.Split(runbook, "\n## ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		if strings.HasPrefix(heading, "Kubelog") {
			sections[heading] = body
		}
	}
	for _, r := range sourceRules(t) {
		want := "/docs/runbook.md#" + strings.ToLower(r.Alert)
		if !strings.HasSuffix(r.Annotations.RunbookURL, want) {
			t.Errorf("%s links to %s, want ...%s", r.Alert, r.Annotations.RunbookURL, want)
		}
		for _, part := range []string{"**Meaning** (" + r.Labels.Severity + ")", "**Look at**", "**Fix**"} {
			if !strings.Contains(sections[r.Alert], part) {
				t.Errorf("docs/runbook.md has no section %q with %q", r.Alert, part)
			}
		}
		delete(sections, r.Alert)
	}
	for name := range sections {
		t.Errorf("docs/runbook.md describes %s, which is no alert", name)
	}
}
