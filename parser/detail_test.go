package parser

import "testing"

func TestDetailOfEvents(t *testing.T) {
	r := parse(
		refused,
		warnHeader+`rejected by webhook "b.test": &errors.StatusError{ErrStatus:v1.Status{Status:"Failure", Message:"no \"x\" `+
			`here", Code:400}}`,
		infoHeader+"failed to renew lease a/b: timed out",
		"raft2026/12/25 10:00:01 INFO: raft.node: a1 elected leader b2 at term 3",
	)
	got := []string{only[*WebhookFailure](r)[0].Detail}
	for _, signal := range only[*Match](r) {
		got = append(got, signal.Detail)
	}
	expectLines(t, got,
		`Post "https://a.svc:443/x?timeout=10s": dial tcp 10.0.0.1:443: connect: connection refused`, `no "x" here`, "timed out", "b2")
}
