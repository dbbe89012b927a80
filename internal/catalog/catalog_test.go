package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestSignalValuesAreTheReleasedOnes(t *testing.T) {
	released := map[string][]string{
		"webhook_denial":    nil,
		"lease_lost":        nil,
		"etcd_server_event": {"late_heartbeat", "leader_changed", "leader_elected", "leader_lost", "quota_exceeded", "slow_read_index"},
		"apiserver_event":   {"aggregated_api_failure", "conversion_webhook_failure", "panic", "request_timeout", "watch_cache_reset"},
		"etcd_client_error": {
			"canceled", "compacted", "deadline_exceeded", "leader_changed", "no_leader", "no_space", "other", "timeout", "too_large",
			"too_many_requests", "unavailable",
		},
		"authentication_failure": {
			"backend_error", "certificate_expired", "invalid_certificate", "invalid_token", "other", "token_expired", "token_invalidated",
			"token_not_yet_valid",
		},
	}
	for kind, want := range released {
		if got := SignalValues(kind); !slices.Equal(got, want) {
			t.Errorf("%s has the values %q, want %q", kind, got, want)
		}
	}
}

func TestBuiltinRulesExplainThemselves(t *testing.T) {
	for _, rule := range Builtin().Rules() {
		if len(rule.Examples) == 0 {
			t.Errorf("%s has no example", rule.Name)
		}
		if rule.Signal == "" && rule.Severity != Routine && len(rule.Components) == 0 {
			t.Errorf("%s has no component, so its series does not start at zero", rule.Name)
		}
		for _, wording := range rule.wordings() {
			if len(wording.StartsWith) == 0 && wording.fitsInfo() && !rule.OnlyExplains() {
				t.Errorf("%s has a wording without starts_with, which costs a search of every record", rule.Name)
			}
		}
		if rule.Severity == Routine && rule.Why == "" {
			t.Errorf("%s is routine, and does not say why", rule.Name)
		}
	}
	for _, kind := range Builtin().Kinds() {
		if kind.Title == "" || kind.Advice == "" {
			t.Errorf("%s lacks a title or advice", kind.Name)
		}
	}
}

func TestARemovedKeyNamesItsSuccessor(t *testing.T) {
	for key, successor := range map[string]string{
		"rank: root":                             `"cause" and "causes"`,
		"finding: etcd_leader":                   `"condition"`,
		"means: etcd_has_no_leader":              `"condition"`,
		"means: datastore_ready":                 `"ends"`,
		"reasons: [{name: a, goes_on: warning}]": `"condition"`,
	} {
		_, err := Parse(File{Name: "old.yaml", Text: []byte("rules:\n  - name: a\n    starts_with: b\n    " + key + "\n")})
		if err == nil || !strings.Contains(err.Error(), successor) || !strings.HasPrefix(err.Error(), "old.yaml:4: ") {
			t.Errorf("%s gives %v", key, err)
		}
	}
}

func TestAnEdgeMustNameAKind(t *testing.T) {
	_, err := Parse(File{Name: "a.yaml", Text: []byte("rules: [{name: a, starts_with: b, causes: {node: etcd_stall}}]")})
	if err == nil || !strings.Contains(err.Error(), `no rule or condition is named "etcd_stall"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnAttributeWithAHyphenCanBeALabel(t *testing.T) {
	c := mustParse(t, "rules: [{name: a, starts_with: b, metric: {name: peers, labels: [remote-peer-id]}}]")
	if got := c.Rule("a").Metric.Labels[0].Name; got != "remote_peer_id" {
		t.Errorf("the label is %s", got)
	}
}

func TestAWayReachesAsFarAsItsWidestEdge(t *testing.T) {
	g := NewGraph([]*Kind{{Name: "f", Cause: ProcessStopped}}, []Edge{{"e", "f", SameNode}, {"f", "g", SameNode}, {"a", "b", SameNode}, {"b", "c", AnyNode}, {"c", "a", SameNode}, {"c", "d", SameProgram}, {"d", "e", SameNode}})
	for pair, want := range map[[2]string]Link{
		{"a", "b"}: {Direct: SameNode, Chained: AnyNode},
		{"a", "c"}: {Chained: AnyNode},
		{"c", "d"}: {Direct: SameProgram, Chained: SameProgram},
		{"a", "d"}: {},
		{"c", "e"}: {},
		{"e", "d"}: {},
		{"e", "f"}: {Direct: SameNode},
		{"e", "g"}: {},
	} {
		if got := g.Link(&Kind{Name: pair[0]}, &Kind{Name: pair[1]}); got != want {
			t.Errorf("%v gives %+v, want %+v", pair, got, want)
		}
	}
}
