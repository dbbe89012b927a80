package input

import (
	"strings"
	"testing"
)

func TestAFormThatIsNotReadIsNamedWithItsRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"---\ninsertId: a1\njsonPayload:\n  message: text\n": "--format=json",
		"EVENTS\t1767225601000\t" + apiserverLine(1):         "--output json",
		"kube-apiserver.log:" + apiserverLine(1):             "save the bare lines",
		"@timestamp,@logStream\n2026-01-01 00:00:00.123,a\n": "without the column",
	} {
		if got := describe([]byte(text)); !strings.Contains(got, want) {
			t.Errorf("%q looks like %q, want %q in that", text, got, want)
		}
	}
}
