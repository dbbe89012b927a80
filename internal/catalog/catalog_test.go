package catalog

import (
	"slices"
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
			if len(wording.StartsWith) == 0 && !rule.OnlyExplains() {
				t.Errorf("%s has a wording without starts_with, which costs a search of every record", rule.Name)
			}
		}
		checkExplained(t, rule.Name, &rule.Explanation)
		for _, reason := range rule.Reasons {
			checkExplained(t, rule.Name+" "+reason.Name, rule.Explain(reason.Name))
		}
	}
}

func checkExplained(t *testing.T, name string, e *Explanation) {
	t.Helper()
	if e.Severity == Routine && e.Why == "" {
		t.Errorf("%s is routine, and does not say why", name)
	}
	if e.Severity != Routine && (e.Title == "" || e.Advice == "") {
		t.Errorf("%s lacks a title or advice", name)
	}
}
