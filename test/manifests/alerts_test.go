package manifests

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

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
		Severity  string `json:"severity"`
		Threshold string `json:"threshold,omitempty"`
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

func TestAlertsFollowTheConventions(t *testing.T) {
	name := regexp.MustCompile(`^Kubelog([A-Z][a-z]+)+$`)
	edgeOnASample := regexp.MustCompile(`\[\d+[mh][]:]`)
	for _, r := range sourceRules(t) {
		for fault, found := range map[string]bool{
			"is not CamelCase with the prefix Kubelog": !name.MatchString(r.Alert),
			"has no known severity":                    !slices.Contains([]string{"info", "warning", "critical"}, r.Labels.Severity),
			"has no summary":                           r.Annotations.Summary == "",
			"gives no first command":                   !strings.Contains(r.Annotations.Description, "First run: kubectl "),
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
		if sections[r.Alert] == "" {
			t.Errorf("docs/runbook.md has no section %q", r.Alert)
		}
	}
	for name := range sections {
		if !slices.ContainsFunc(sourceRules(t), func(r rule) bool { return r.Alert == name }) {
			t.Errorf("docs/runbook.md describes %s, which is no alert", name)
		}
	}
}

// kubectl apply keeps a copy of an object in an annotation, which may hold 256 KiB.
func TestTheRulesFitKubectlApply(t *testing.T) {
	text, err := json.Marshal(sourceRules(t))
	harness.Must(t, err)
	if limit := 220 << 10; len(text) > limit {
		t.Errorf("the rules have %d bytes, want at most %d", len(text), limit)
	}
}

func TestChartShipsTheInhibitions(t *testing.T) {
	t.Parallel()
	type matcher struct{ Name, MatchType, Value string }
	var config struct {
		Spec struct {
			InhibitRules []struct {
				SourceMatch, TargetMatch []matcher
				Equal                    []string
			}
		}
	}
	harness.Must(t, yaml.Unmarshal([]byte(find(t, renderChart(t, "alertmanagerConfig.enabled=true"), "AlertmanagerConfig").text), &config))
	type inhibition struct {
		Source []string `json:"source_matchers"`
		Target []string `json:"target_matchers"`
		Equal  []string
	}
	spell := func(matchers []matcher) (texts []string) {
		for _, m := range matchers {
			if m.MatchType == "=~" {
				m.Value = strconv.Quote(m.Value)
			}
			texts = append(texts, m.Name+" "+m.MatchType+" "+m.Value)
		}
		return texts
	}
	var got []inhibition
	for _, r := range config.Spec.InhibitRules {
		got = append(got, inhibition{Source: spell(r.SourceMatch), Target: spell(r.TargetMatch), Equal: r.Equal})
	}
	want := readYAML[struct {
		Rules []inhibition `json:"inhibit_rules"`
	}](t, harness.Root(t, "deploy", "prometheus", "alertmanager.yaml")).Rules
	if len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the chart has %v, want %v", got, want)
	}
}
