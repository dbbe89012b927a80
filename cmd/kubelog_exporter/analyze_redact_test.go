package main

import (
	"strings"
	"testing"
)

func TestRedactHidesNamesInEveryReport(t *testing.T) {
	for _, output := range []string{outputText, outputJSON, outputHTML} {
		report := analyzeWith(t, nil, "--redact", "--output="+output, incidentFixture).wantStatus(t, 0).out
		for _, secret := range []string{"127.0.0.1", "lab.test", "testdata"} {
			if strings.Contains(report, secret) {
				t.Errorf("--output=%s still holds %q", output, secret)
			}
		}
		if !strings.Contains(report, "Webhook webhook-1 failed 10 times") {
			t.Errorf("--output=%s has lost its finding about the webhook", output)
		}
	}
}

func TestRedactIsRefusedForMetrics(t *testing.T) {
	analyzeWith(t, nil, "--redact", "--output=prom", incidentFixture).wantStatus(t, statusUsage)
}
