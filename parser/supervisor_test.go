package parser

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// tallies describes each tally of a log by its component, its time and its records.
func tallies(options Options, lines ...string) []string {
	var all []string
	options.Date = fileDate
	options.TallyBySecond = true
	p := New(options, func(event Event) {
		if tally, ok := event.(*Tally); ok {
			all = append(all, fmt.Sprint(tally.Component, " ", tally.Time.Format(time.DateTime), " ", tally.Records))
		}
	})
	_, _ = p.Write([]byte(strings.Join(lines, "\n") + "\n"))
	p.Close()
	return all
}

func TestRecordsOfSupervisorsAndLastWords(t *testing.T) {
	const (
		k3s     = "Dec 25 11:00:01 cp1 k3s[7]: "
		failure = `time="2026-12-25T11:00:01+01:00" level=error msg="x failed"`
	)
	for name, test := range map[string]struct {
		component   Component
		lines, want []string
	}{
		"a supervisor gives klog its zone": {
			lines: []string{
				k3s + `time="2026-12-25T11:00:01+01:00" level=info msg="Starting k3s v1.31.4+k3s1 (0)"`,
				k3s + "W1225 11:00:02.000000 7 a.go:1] x",
			},
			want: []string{"kube-apiserver 2026-12-25 10:00:01 [1 0 0 0]", "kube-apiserver 2026-12-25 10:00:02 [0 1 0 0]"},
		},
		"a supervisor that may be a worker's": {lines: []string{k3s + failure}, want: []string{"unknown 2026-12-25 10:00:01 [0 0 1 0]"}},
		"zap without a time has the journal's": {
			lines: []string{k3s + `{"level":"info","msg":"saved","path":"/a"}`, "Dec 25 11:00:05 cp1 k3s[7]: " + `{"level":"error","msg":"x"}`},
			want:  []string{"unknown 2026-12-25 11:00:01 [1 0 0 0]", "unknown 2026-12-25 11:00:05 [0 0 1 0]"},
		},
		"unless it is cut":                 {lines: []string{k3s + `{"level":"info","msg":"saved","pa`}},
		"another program's JSON is no zap": {lines: []string{"Dec 25 11:00:01 cp1 backup[8]: " + `{"level":"error","msg":"x"}`}},
		"a terminal": {
			lines: []string{k3s + "FATA[0000] preparing server: x"},
			want:  []string{"unknown 2026-12-25 11:00:01 [0 0 0 1]"},
		},
		"containerd in the journal": {component: APIServer, lines: []string{"Dec 25 11:00:01 cp1 containerd[8]: " + failure}},
		"containerd's file":         {lines: []string{failure}},
		"another program's crash":   {lines: []string{"Dec 25 11:00:01 cp1 backup[8]: panic: x", "Error: no such file"}},
		"a bad flag alone": {
			lines: []string{"Error: unknown flag: --x"},
			want:  []string{"unknown 2026-12-26 00:00:00 [0 0 0 1]"},
		},
		"a crash has its frame's time": {
			component: Scheduler,
			lines:     []string{"2026-12-25T12:00:00Z stderr F fatal error: out of memory"},
			want:      []string{"kube-scheduler 2026-12-25 12:00:00 [0 0 0 1]"},
		},
		"or that of the record before": {
			lines: []string{`{"level":"info","ts":"2026-12-25T10:00:01Z","caller":"embed/etcd.go:1","msg":"x"}`, "panic: x"},
			want:  []string{"etcd 2026-12-25 10:00:01 [1 0 0 0]", "etcd 2026-12-25 10:00:01 [0 0 0 1]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectLines(t, tallies(Options{Component: test.component}, test.lines...), test.want...)
		})
	}
}

func k0sLine(child, line string) string {
	return `Dec 25 10:00:01 cp1 k0s[7]: time="2026-12-25 10:00:01" level=info msg=` + strconv.Quote(line) + " component=" + child
}

func TestK0sGivesTheEventsOfItsChildren(t *testing.T) {
	for child, name := range map[string]string{
		"kube-apiserver": "versions/kube-apiserver-1.29.4-default.log",
		"etcd":           "quorum-loss-v2/etcd.log",
	} {
		log := fixture(t, name)
		wrapped := mapLines(log, func(line string) string {
			return k0sLine(child, line) + " stream=stderr\nDec 25 10:00:01 cp1 k0s[7]: noise"
		})
		expectLines(t, parse(wrapped).timed(), parseWith(Options{Component: Component(child)}, log).timed()...)
	}
	// Older versions name no stream. The kubelet is a child too, and no part of the control plane.
	expectLines(t, parse(k0sLine("kubelet", refused), k0sLine("kube-apiserver", refused)).briefs(), refusedEvent)
}

func TestVcluster(t *testing.T) {
	line := func(message, child, fields string) string {
		return "2026-12-25 10:00:01\tINFO\tcommandwriter/commandwriter.go:128\t" + message +
			"\t" + `{"component": "vcluster", "component": "` + child + `"` + fields + "}"
	}
	r := parse(
		line(podRequest("Create", 600)[len(infoHeader):], "apiserver", `, "location": "trace.go:236"`),
		line("Failed to renew lease", "scheduler", `, "location": "leaderelection.go:1", "lock": "a/b", "err": "\"x\" timed out"`),
		line(createSpanLine, "apiserver", ""),
		line(txnLine, "apiserver", ""),
		line(endLine, "apiserver", ""),
	)
	expectLines(t, r.briefs(), "lease_lost a/b", createEvent)
	slowSQL := line("Slow SQL: INSERT", "kine", `, "time": "2026-12-25T10:00:00.5Z", "level": "warning", "duration": "11.5s"`)
	expectLines(t, tallies(Options{}, slowSQL), "kube-apiserver 2026-12-25 10:00:00 [0 1 0 0]")
}

func TestProseIsNoPrefix(t *testing.T) {
	expectLines(t, tallies(Options{}, "it logged "+refused, "name | value", "see: "+infoHeader[:9]))
}

// TestCutWrappersMakeAtMostOneRecord cuts a line of each wrapper and prefix at every byte.
func TestCutWrappersMakeAtMostOneRecord(t *testing.T) {
	const record = infoHeader + "x"
	for _, line := range []string{
		k0sLine("etcd", record) + " stream=stderr",
		"2026-12-25 10:00:01\tINFO\tcommandwriter/a.go:1\tx\t" + `{"component": "kine", "time": "2026-12-25T10:00:00Z", "level": "info"}`,
		"2026-12-25 10:00:01\tINFO\tcommandwriter/a.go:1\tx\t" + `{"component": "apiserver", "location": "a.go:1", "a": "b"}`,
		`time="2026-12-25T10:00:01+01:00" level=fatal msg="x" a=b`,
		"FATA[2026-12-25T10:00:01Z] x  a=b",
		"etcd-1  | 2026-12-25T10:00:01Z " + record,
		"kube-system etcd-cp1 etcd 12-25 10:00:01 " + record,
		"10.5.0.2: 2026-12-25T10:00:01Z stderr F " + record,
	} {
		for end := range len(line) {
			if got := tallies(Options{}, line[:end]); len(got) > 1 {
				t.Errorf("%q: got %q", line[:end], got)
			}
		}
		if got := tallies(Options{}, line); len(got) != 1 {
			t.Errorf("%q: got %q, want one record", line, got)
		}
	}
}
