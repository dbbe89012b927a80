package parser

import (
	"strings"
	"testing"
)

func TestUnrecognized(t *testing.T) {
	const journal = "Dec 25 10:00:01 cp1 "
	for name, test := range map[string]struct {
		lines []string
		want  Unrecognized
	}{
		"an unknown form": {
			lines: []string{refused, "", "<1> x", "<2> x"},
			want:  Unrecognized{Lines: 2, Total: 4, Sample: "<1> x", SampleLine: 103},
		},
		"inside a frame": {
			lines: []string{criPieces(refused, 999), criPieces("<1> x", 999)},
			want:  Unrecognized{Lines: 1, Total: 2, Sample: "<1> x", SampleLine: 102},
		},
		"a journal": {
			lines: []string{journal + "k3s[7]: " + refused, journal + "systemd[1]: Started.", journal + "k3s[7]: <1> x"},
			want:  Unrecognized{Lines: 1, Total: 3, Sample: "<1> x", SampleLine: 103},
		},
		"a stack trace": {
			lines: []string{errorHeader + "x", "goroutine 1 [running]:", "k8s.io/a.(*B).c(0x1, {0x2})", "\tk8s.io/a/b.go:12 +0x1"},
			want:  Unrecognized{Total: 4},
		},
		"the rest of a torn audit event": {
			lines: []string{`"password":"secret"}}`, `{"kind":"Event","apiVersion":"audit.k8s.io/v1"}`},
			want:  Unrecognized{Lines: 1, Total: 2, Sample: withheldSample, SampleLine: 101},
		},
		"a value": {lines: []string{errorHeader + `"x" err=<`, "\ta b", " >"}, want: Unrecognized{Total: 3}},
		"a program's usage": {
			lines: []string{"Error: unknown flag: --x", "Usage:", "  kube-apiserver [flags]"},
			want:  Unrecognized{Total: 3},
		},
	} {
		p := New(Options{}, func(Event) {})
		p.SetLine(101)
		_, _ = p.Write([]byte(strings.Join(test.lines, "\n") + "\n"))
		p.Close()
		if got := p.TakeUnrecognized(); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
