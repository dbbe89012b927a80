package catalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

type fakeRecord struct {
	message, cause string
	attributes     map[string]string
}

func (*fakeRecord) MayBeFrom(component string) bool { return component == "kube-scheduler" }
func (*fakeRecord) Level() string                   { return "error" }
func (*fakeRecord) File() []byte                    { return []byte("kms.go") }
func (r *fakeRecord) Message() []byte               { return []byte(r.message) }
func (r *fakeRecord) RawMessage() []byte            { return r.Message() }
func (r *fakeRecord) Cause() []byte                 { return []byte(r.cause) }

func (r *fakeRecord) Attribute(key string) []byte {
	if value, found := r.attributes[key]; found {
		return []byte(value)
	}
	return nil
}

func TestConditions(t *testing.T) {
	record := &fakeRecord{message: "Check failed for vault", cause: "timeout", attributes: map[string]string{"took": "2s"}}
	c := mustParse(t, `rules:
  - {name: yes_prefix, starts_with: [Other, Check, Check failed]}
  - {name: yes_whole, starts_with: Check failed for vault}
  - {name: no_longer, starts_with: Check failed for vault again}
  - {name: no_middle, starts_with: failed}
  - {name: no_case, starts_with: check}
  - {name: yes_contains, contains: failed}
  - {name: no_event, contains: failed, severity: routine}
  - {name: no_contains_error, contains: timeout}
  - {name: yes_mentions, starts_with: Check, mentions: timeout}
  - {name: no_unless, starts_with: Check, unless: timeout}
  - {name: yes_pattern, starts_with: Check, pattern: 'for v\w+$'}
  - {name: no_pattern, starts_with: Check, pattern: '^for'}
  - {name: yes_source, starts_with: Check, component: kube-scheduler, caller: kms.go, level: error, attributes: {took: s}}
  - {name: no_component, starts_with: Check, component: etcd}
  - {name: no_caller, starts_with: Check, caller: other.go}
  - {name: no_level, starts_with: Check, level: fatal}
  - {name: no_attribute, starts_with: Check, attributes: {absent: ''}}
  - {name: yes_also, starts_with: Other, also: [{contains: vault}, {starts_with: Check}]}
  - {name: no_yields, starts_with: Check, yields_to: yes_also}
  - {name: yes_yields, starts_with: Check, yields_to: no_level}
`)
	var got, want []string
	for _, hit := range new(Matcher).Match(c, record) {
		got = append(got, hit.Rule.Name)
	}
	for _, rule := range c.Rules() {
		if strings.HasPrefix(rule.Name, "yes_") {
			want = append(want, rule.Name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMayMatchSeesThroughEscapes(t *testing.T) {
	for _, phrase := range []string{`"quoted" first`, `path C:\tmp`, "a <b> & c", "größe", "\"\""} {
		quoted, _ := json.Marshal(phrase)
		for _, key := range []string{"starts_with", "contains"} {
			c := mustParse(t, fmt.Sprintf("rules: [{name: mine, %s: %s}]", key, quoted))
			if !c.MayMatch([]byte(phrase)) || !c.MayMatch(quoted[1:]) {
				t.Errorf("%s: %s is missed", key, quoted)
			}
		}
	}
	if Builtin().MayMatch([]byte("Serving securely")) || Builtin().MayMatch([]byte("Skipping API batch/v1beta1")) {
		t.Error("a record that makes no event is sent through the rules")
	}
}

func TestMeasure(t *testing.T) {
	c := mustParse(t, oneRule+`    pattern: 'for (?P<provider>\w+)(?: in (?P<took>\S+))?'
    metric: {name: a, labels: [provider, zone, absent, kind], fixed: {kind: kms}, observe: took}
`)
	const none = -1
	for _, test := range []struct {
		message, took string
		want          float64
	}{
		{"Check failed for vault in 250ms", "9s", 0.25},
		{"Check failed for vault", "1m1.5s", 61.5},
		{"Check failed for vault", "12", 12},
		{"Check failed for vault", "-1s", none},
		{"Check failed for vault", "NaN", none},
		{"Check failed for vault", "+Inf", none},
		{"Check failed for vault", "1e300", none},
		{"Check failed for vault", "", none},
	} {
		record := &fakeRecord{message: test.message, attributes: map[string]string{"zone": "a", "provider": "x", "took": test.took}}
		got := new(Matcher).Match(c, record)[0].Measure(record, nil)
		if !got.HasValue {
			got.Value = none
		}
		if got.Value != test.want || !slices.Equal(got.Labels, []string{"vault", "a", "", "kms"}) {
			t.Errorf("%+v gives %+v", test, got)
		}
	}
}

func TestTroubleGoesOnTheSoonerTheMoreOftenItComes(t *testing.T) {
	for _, c := range []struct {
		lasted time.Duration
		count  uint64
		want   bool
	}{
		{time.Minute, 1000, false},
		{2 * time.Minute, 7, false},
		{2 * time.Minute, 8, true},
		{5*time.Minute - 2*time.Second, 4, true},
		{5 * time.Minute, 3, true},
		{time.Hour, 2, false},
	} {
		if got := HasGoneOn(c.lasted, c.count); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

// go test ./internal/catalog -run '^$' -bench MayMatch
func BenchmarkMayMatch(b *testing.B) {
	message := []byte("Starting the controller that most records are about")
	for _, n := range []int{0, 100, MaxRules} {
		c := mustParse(b, manyRules(n))
		b.Run(fmt.Sprint(n, "_more_rules"), func(b *testing.B) {
			for b.Loop() {
				c.MayMatch(message)
			}
		})
	}
}
