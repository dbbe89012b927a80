package parser

import (
	"encoding/json"
	"testing"
)

// A log shipper that decodes each record into a map writes it again with sorted keys.
func TestSortedKeysChangeNothing(t *testing.T) {
	sortKeys := func(line string) string {
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &members) != nil {
			return line
		}
		sorted, err := json.Marshal(members)
		if err != nil {
			t.Fatal(err)
		}
		return string(sorted)
	}
	for _, name := range []string{"quorum-loss-default/etcd.log", "versions/kube-apiserver-1.34.3-v2-json.log", "rules.txt"} {
		t.Run(name, func(t *testing.T) {
			log := fixture(t, name)
			expectLines(t, parseWith(Options{}, mapLines(log, sortKeys)).timed(), parseWith(Options{}, log).timed()...)
		})
	}
}

func TestAStoppingMemberHasNoPeerCalledBecame(t *testing.T) {
	r := parse(`{"level":"warn","ts":"2026-12-25T10:00:01Z","caller":"rafthttp/peer_status.go:66",` +
		`"msg":"peer became inactive (message send to peer failed)","peer-id":"41fc","error":"failed to read (context canceled)"}`)
	if matches := only[*Match](r); len(matches) > 0 || len(r.unexplained) > 0 {
		t.Errorf("got %q and %q", r.briefs(), r.unexplained)
	}
}
