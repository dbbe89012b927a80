package main

import (
	"strings"
	"testing"
)

// wantInReport compares words, wherever the lines of the text report break.
func wantInReport(t *testing.T, log string, phrases ...string) {
	t.Helper()
	report := analyzeWith(t, strings.NewReader(log), "--details").wantStatus(t, 0).out
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(report), " "), phrase) {
			t.Errorf("%q is not in\n%s", phrase, report)
		}
	}
}

func TestRecordsBeforeARestartBelongToTheFirstRun(t *testing.T) {
	wantInReport(t, `I1225 10:00:00.000000       1 options.go:263] external host was not specified, using 192.0.2.1
I1225 10:00:00.100000       1 server.go:150] Version: v1.34.3
I1225 10:30:00.000000       1 cacher.go:1] quiet
I1225 12:00:00.000000       1 flags.go:64] FLAG: --v="2"
I1225 12:00:00.100000       1 server.go:150] Version: v1.34.3
`, "traces may be off while it ran from 10:00:00 to 12:00:00")
}

func auditLine(stage, user string) string {
	return `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a","stage":"` + stage + `","verb":"get","user":{"username":"` + user +
		`"},"requestReceivedTimestamp":"2026-12-25T10:00:00.000000Z","stageTimestamp":"2026-12-25T10:00:00.100000Z"}` + "\n"
}

func TestAnAuditLogWithoutFinishedRequestsIsABlindSpot(t *testing.T) {
	wantInReport(t, auditLine("RequestReceived", "alice"), "No audit event is of a stage at which a request counts")
}

func TestTablesShowLongNamesWhole(t *testing.T) {
	const user = "system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount"
	wantInReport(t, auditLine("ResponseComplete", user), "Most time on "+user+" 1 100 ms")
}
