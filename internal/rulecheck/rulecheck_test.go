package rulecheck

import (
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

func TestBuiltinExamplesPass(t *testing.T) {
	checker := New(catalog.Builtin())
	for _, rule := range catalog.Builtin().Rules() {
		for _, example := range rule.Examples {
			if err := checker.Check(rule, example); err != nil {
				t.Errorf("%s: %s: %v", example.Position, rule.Name, err)
			}
		}
	}
}

func TestFailingExamplesSayWhy(t *testing.T) {
	rules, err := catalog.Parse(catalog.File{Name: "my.yaml", Text: []byte(`rules:
  - {name: timed, starts_with: Check failed, metric: {name: check_seconds, labels: [provider], observe: took}}
  - {name: quiet, starts_with: All is well, severity: routine}
`)})
	if err != nil {
		t.Fatal(err)
	}
	const header = "E0310 09:00:00.000000       1 kms.go:1] "
	const good = header + `"Check failed" provider="vault" took="2s"`
	for _, c := range []struct {
		rule    string
		example catalog.Example
		cause   string
	}{
		{"timed", catalog.Example{Line: "Check failed"}, "not a log record"},
		{"timed", catalog.Example{Line: header + "Check passed"}, "does not match"},
		{"quiet", catalog.Example{Line: good}, "does not match"},
		{"timed", catalog.Example{Line: header + "Check failed"}, `no group or attribute "took"`},
		{"timed", catalog.Example{Line: good, Labels: map[string]string{"provider": "aws"}}, `is "vault", want "aws"`},
		{"timed", catalog.Example{Line: good, Labels: map[string]string{"zone": "a"}}, `no metric with the label "zone"`},
		{"timed", catalog.Example{Line: good, Subject: "vault"}, `the subject is ""`},
	} {
		err := New(rules).Check(rules.Rule(c.rule), c.example)
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%+v: got %v, want %s", c.example, err, c.cause)
		}
	}
}
