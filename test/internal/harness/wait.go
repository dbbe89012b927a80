package harness

import (
	"testing"
	"time"
)

// Patience bounds every wait. Only a failing test spends it, so it is long
// enough for a heavily loaded machine.
const Patience = 2 * time.Minute

// Eventually calls check until it returns nil, and otherwise fails the test
// with its last error. what completes the phrase "waiting for".
func Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s after %s: %v", what, Patience, err)
		}
		time.Sleep(pause)
	}
}
