package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func runRules(t *testing.T, args ...string) analyzed {
	t.Helper()
	var out, err strings.Builder
	status := run(t.Context(), append([]string{"rules"}, args...), streams{out: &out, err: &err})
	return analyzed{out: out.String(), err: err.String(), status: status}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

func TestTheGuidesRulesDoWhatItSays(t *testing.T) {
	guide, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(guide), "```yaml\n")
	rules, _, _ := strings.Cut(rest, "```")
	loaded, err := catalog.Parse(catalog.File{Name: "docs/rules.md", Text: []byte(rules)})
	if err != nil {
		t.Fatal(err)
	}
	exampleOf := func(name string) string { return loaded.Rule(name).Examples[0].Line + "\n" }
	savedFiles{
		"rules.yaml":         rules,
		"kube-apiserver.log": exampleOf("crd_schema_failed"),
		"etcd.log":           exampleOf("etcd_compaction") + exampleOf("sandbox_hides_descriptors"),
	}.enter(t)

	wantText(t, runRules(t, "check", "rules.yaml").wantStatus(t, 0).out, "Rules loaded: 3. Examples passed: 3, failed: 0.")
	if without := verdictOf(t, "kube-apiserver.log", "etcd.log"); len(without.Unexplained) != 2 {
		t.Errorf("without the rules, the unexplained records are %q", without.Unexplained)
	}

	args := []string{"--rules.file=*.yaml", "kube-apiserver.log", "etcd.log"}
	got := verdictOf(t, args...)
	first := got.Findings[0]
	if first.Kind != "crd_schema_failed" || first.Severity != "warning" || len(got.Unexplained) > 0 {
		t.Errorf("got %+v", got)
	}
	wantText(t, first.Title+first.NextStep, "could not read a CRD's schema", "roll the CRD back")
	if text := analyzeWith(t, nil, args...).wantStatus(t, 0).out; strings.Contains(text, "Only symptoms") {
		t.Errorf("the user's own advice is not the next step:\n%s", text)
	}
	totals := analyzeWith(t, nil, append(args, "--output=prom")...).wantStatus(t, 0)
	totals.wantSum(t, `kubelog_problems_total{component="kube-apiserver",problem="crd_schema_failed"}`, 1)
	totals.wantSum(t, `kubelog_custom_crd_failures_total{crd="widgets.example.com"}`, 1)
	totals.wantSum(t, `kubelog_custom_etcd_compaction_seconds_sum`, 1.5)
}

func TestRuleFilesThatFail(t *testing.T) {
	const rule = "rules:\n  - name: mine\n    starts_with: Check failed\n"
	savedFiles{
		"wrong.yaml": rule + "    examples:\n      - line: 'E0310 09:00:00.000000       1 a.go:1] Check passed'\n",
		"typo.yaml":  rule + "    severty: warning\n",
		"etcd.log":   "",
	}.enter(t)
	wantText(t, runRules(t, "check", "wrong.yaml").wantStatus(t, statusFailed).err, `wrong.yaml:5: rule "mine"`, "does not match")
	wantText(t, runRules(t, "check", "*.yml").wantStatus(t, statusUsage).err, "no rule file matches *.yml")
	wantText(t, runRules(t, "list", "--rules.file=*.yml").wantStatus(t, 0).err, "warning: no rule file matches *.yml")
	for _, result := range []analyzed{
		runRules(t, "check", "typo.yaml"),
		runRules(t, "list", "--rules.file=typo.yaml"),
		analyzeWith(t, nil, "--rules.file=typo.yaml", "etcd.log"),
	} {
		wantText(t, result.wantStatus(t, statusUsage).err, `typo.yaml:4: unknown key "severty"`)
	}
}

func TestTheListPassesItsOwnCheck(t *testing.T) {
	savedFiles{"all.yaml": runRules(t, "list").wantStatus(t, 0).out}.enter(t)
	want := fmt.Sprintf("Rules loaded: %d.", len(catalog.Builtin().Rules()))
	wantText(t, runRules(t, "check", "all.yaml").wantStatus(t, 0).out, want)
}

// exampleLog repeats a rule's first example for a minute, since a single sign of some trouble is none.
func exampleLog(rule *catalog.Rule) savedFiles {
	component := string(parser.APIServer)
	if len(rule.Components) > 0 {
		component = rule.Components[0]
	}
	var log strings.Builder
	for second := 0; second < 60; second += 10 {
		log.WriteString(timeOfDay.ReplaceAllString(rule.Examples[0].Line, fmt.Sprintf("09:00:%02d", second)) + "\n")
	}
	return savedFiles{component + ".log": log.String()}
}

func TestEveryBuiltinRuleReachesAMetricAndAFinding(t *testing.T) {
	table := metrics.NewTable(catalog.Builtin())
	for _, rule := range catalog.Builtin().Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			if len(rule.Examples) == 0 {
				t.Fatal("the rule has no example")
			}
			exampleLog(rule).enter(t)
			got := verdictOf(t, ".")
			if len(got.Unexplained) > 0 {
				t.Errorf("the example is unexplained: %q", got.Unexplained)
			}
			if rule.Severity == catalog.Routine {
				return
			}
			kind := catalog.Builtin().Kind(rule.Feeds(rule.Examples[0].Reason))
			if want := cmp.Or(kind.ReportedAs, kind.Name); !got.hasFinding(want) {
				t.Errorf("no finding is of the kind %s: %+v", want, got.Findings)
			}
			series := `kubelog_problems_total\{.*problem="` + rule.Name + `"`
			if id, found := table.OfSignal(parser.SignalKind(rule.Signal)); found {
				series = table.Metrics[id].Name + `\{`
			}
			totals := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0).out
			if !regexp.MustCompile(`(?m)^` + series + `.* [1-9]`).MatchString(totals) {
				t.Errorf("no series like %s counts the example", series)
			}
		})
	}
}

func (v verdict) hasFinding(kind string) bool {
	for _, f := range v.Findings {
		if f.Kind == kind {
			return true
		}
	}
	return false
}

// The details of a kind that code feeds are missing when a rule feeds it.
func TestARuleMayFeedAnyKind(t *testing.T) {
	for _, kind := range catalog.Builtin().Kinds() {
		if catalog.Builtin().Rule(kind.Name) != nil {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			var log strings.Builder
			for minute := 10; minute < 40; minute++ {
				fmt.Fprintf(&log, "E1225 10:%d:33.000000       1 a.go:1] Boom\n", minute)
			}
			savedFiles{
				"rules.yaml":         "rules: [{name: boom, starts_with: Boom, condition: " + kind.Name + "}]",
				"kube-apiserver.log": log.String(),
			}.enter(t)
			got := analyzeWith(t, nil, "--details", "--rules.file=rules.yaml", "kube-apiserver.log").wantStatus(t, 0)
			wantText(t, got.out, "30 records")
		})
	}
}
