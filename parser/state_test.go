package parser

import (
	"io"
	"testing"
)

func TestACombinedLogIsStillOneAfterRestore(t *testing.T) {
	const (
		banner = `time="2026-12-25T10:00:00Z" level=info msg="Starting k3s v1.31.4+k3s1 (a562d090)"` + "\n"
		later  = `E1225 10:00:01.000000       1 pod_workers.go:1301] "Error syncing pod, skipping" err="CrashLoopBackOff"` + "\n" +
			"E1225 10:00:02.000000       1 garbagecollector.go:1] something new\n"
	)
	first := New(Options{Date: fileDate}, func(Event) {})
	_, _ = io.WriteString(first, banner)
	state := first.State()

	var r recorder
	second := New(Options{Date: fileDate}, r.observe)
	second.Restore(state)
	_, _ = io.WriteString(second, later)
	// The kubelet's error is not the control plane's.
	expectLines(t, r.unexplained, "2 kube-controller-manager error garbagecollector.go something new")
}
