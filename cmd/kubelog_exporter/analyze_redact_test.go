package main

import (
	"regexp"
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
		if !strings.Contains(report, "webhook webhook-1 failed") {
			t.Errorf("--output=%s has lost its finding about the webhook", output)
		}
	}
}

func TestRedactIsRefusedForMetrics(t *testing.T) {
	analyzeWith(t, nil, "--redact", "--output=prom", incidentFixture).wantStatus(t, statusUsage)
}

const credentialsFixture = "../../testdata/credentials"

func TestNoOutputHoldsACredential(t *testing.T) {
	// The other three are a part of a URL's path or a plain value, which only --redact hides.
	credential := regexp.MustCompile(`SECRET(1|2|4|5|6|7|8|9|11|13)\b|107\s+56\s+115|user-d@`)
	for _, output := range []string{outputText, outputJSON, outputHTML, outputProm} {
		out := analyzeWith(t, nil, "--output="+output, credentialsFixture).wantStatus(t, 0).out
		if found := credential.FindString(out); found != "" {
			t.Errorf("--output=%s holds %q", output, found)
		}
		if output == outputJSON && !strings.Contains(out, "k3s:***@tcp(db.example.com:3306)/k3s: dial tcp") {
			t.Error("the report has lost the error around a password")
		}
	}
}

func TestRedactHidesPathsAndQuotedValues(t *testing.T) {
	private := regexp.MustCompile(`SECRET|user-[a-d]@|example\.com|dbadmin7|k3sprod|shop|cp1`)
	for _, output := range []string{outputText, outputJSON, outputHTML} {
		out := analyzeWith(t, nil, "--redact", "--output="+output, credentialsFixture).wantStatus(t, 0).out
		if found := private.FindString(out); found != "" {
			t.Errorf("--output=%s holds %q", output, found)
		}
		if !regexp.MustCompile(`address-\d+:443: connect: connection refused`).MatchString(out) {
			t.Errorf("--output=%s has lost the words of an error", output)
		}
	}
}

func TestRedactHidesTheNameOfADamagedFile(t *testing.T) {
	whole := gzipText(t, analyzeFixture(t, "quorum-loss-default/etcd.log"))
	savedFiles{"acme/etcd.log.gz": whole[:len(whole)/2]}.enter(t)
	out := analyzeWith(t, nil, "--redact", "acme").wantStatus(t, statusFailed).out
	if strings.Contains(out, "acme") || !strings.Contains(out, "file-1/etcd.log.gz could not be read in full: corrupt.") {
		t.Errorf("got %s", out)
	}
}
