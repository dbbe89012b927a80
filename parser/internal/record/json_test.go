package record

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
)

// RawAttr may begin after the message, and must find what a walk from the first member does.
func TestAttributesAreFoundWhereverTheyStand(t *testing.T) {
	for _, line := range []string{
		`{"level":"warn","ts":"2026-03-10T09:00:00Z","caller":"a/b.go:1","msg":"slow","took":"1s","caller":"second","n":2}`,
		`{"took":"1s","ts":1773133200.5,"msg":"slow","err":"EOF"}`,
		`{"ts":1773133200.5, "msg":"slow" , "v":0}`,
	} {
		var r Record
		if r.Decode([]byte(line), false) != Decoded {
			t.Fatalf("%s is no record", line)
		}
		seen := map[string]bool{}
		for o := jsonscan.NewObject([]byte(line)); o.Next(); {
			key := string(o.Key)
			if got := r.RawAttr(key); !seen[key] && string(got) != string(o.Value) {
				t.Errorf("%s: %s is %q, want %q", line, key, got, o.Value)
			}
			seen[key] = true
		}
	}
}
