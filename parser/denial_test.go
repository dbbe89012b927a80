package parser

import "testing"

func TestTheSecondLineOfADenialIsNoCrash(t *testing.T) {
	const (
		denial = errorHeader + `sync "a/b" failed with admission webhook "a.test" denied the request: image check failed` + "\n"
		second = "Error: no matching signatures\n"
		other  = infoHeader + "Caches are synced\n"
	)
	for log, want := range map[string]uint64{denial + second + second + other: 0, denial + other + second: 1} {
		if got := parseWith(Options{Component: ControllerManager}, log).records[Fatal]; got != want {
			t.Errorf("%d fatal records, want %d, in\n%s", got, want, log)
		}
	}
}
