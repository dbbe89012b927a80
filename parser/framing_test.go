package parser

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
)

func jsonString(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func prefixed(prefix string) func(string) string {
	return func(line string) string { return prefix + line }
}

func TestEveryFormGivesTheSameEvents(t *testing.T) {
	docker := func(content string) string {
		return `{"log":` + jsonString(content) + `,"stream":"stderr","time":"2026-12-25T23:52:30.1Z"}`
	}
	forms := map[string]func(string) string{
		"containerd": func(line string) string { return criPieces(line, 16384) },
		"CRI-O":      func(line string) string { return strings.ReplaceAll(criPieces(line, 37), "789Z std", "789+00:00 std") },
		"more tags":  prefixed("2026-12-25T23:52:30Z stdout F:x "),
		"two streams": func(line string) string {
			return strings.ReplaceAll(criPieces(line, 99), "\n", "\n2026-12-25T23:52:30Z stdout F noise\n")
		},
		"Docker":     func(line string) string { return docker(line[:len(line)/2]) + "\n" + docker(line[len(line)/2:]+"\n") },
		"timestamps": prefixed("2026-12-25T23:52:30.123456789Z "),
		"prefix":     prefixed("[pod/kube-apiserver-a/kube-apiserver] "),
		"both":       prefixed("[pod/kube-apiserver-a/kube-apiserver] 2026-12-25T23:52:30.1Z "),
		"journal":    prefixed("Dec  5 23:52:30 node k3s[12]: "),
		"precise":    prefixed("Dec 25 23:52:30.123456 node k3s[12]: "),
		"ISO":        prefixed("2026-12-25T23:52:30+0000 node k3s[12]: "),
		"full":       prefixed("Fri 2026-12-25 23:52:30 UTC node k3s[12]: "),
		"no PID":     prefixed("Dec 25 23:52:30 node kube-apiserver: "),
		"locale":     prefixed("déc. 5 23:52:30 node k3s[12]: "),
		"no host":    prefixed("12月 25 23:52:30 k3s[12]: "),
		"no time":    prefixed("k3s[12]: "),
		"monotonic":  prefixed("[  123.456789] node k3s[12]: "),
		"talosctl":   prefixed("10.5.0.2: "),
		"talosctl -k": func(line string) string {
			return strings.TrimSuffix(mapLines(criPieces(line, 90), prefixed("10.5.0.2: ")), "\n")
		},
		"Compose":           prefixed("control-plane-1  | "),
		"Compose with time": prefixed("k3s_1 | 2026-12-25T23:52:30.123456789Z "),
		"stern":             prefixed("server-cp1 server "),
		"stern with all":    prefixed("kube-system server-cp1 server 2026-12-25T23:52:30.123456789Z "),
		"stern, short time": prefixed("server-cp1 server 12-25 23:52:30 "),
		"after a hole":      prefixed("\x00\x00"),
		"quoted":            prefixed("> "),
		"tab":               prefixed("2026-12-25T23:52:30.123Z\t"),
		"interleaved": func(line string) string {
			return "Dec 25 23:52:30 node k3s[12]: " + line + "\nDec 25 23:52:30 node systemd[1]: Started."
		},
		"journal JSON": func(line string) string {
			return `{ "PRIORITY" : "6", "MESSAGE" : ` + jsonString(line) + `, "SYSLOG_IDENTIFIER" : "k3s", ` +
				`"__REALTIME_TIMESTAMP" : "1798242750000000" }`
		},
		"journal bytes": func(line string) string {
			return `{"_HOSTNAME":"a","MESSAGE":` + strings.ReplaceAll(fmt.Sprintf("%d", []byte(line)), " ", ",") + `}`
		},
		"CRLF":         func(line string) string { return line + "\r" },
		"CRI and CRLF": func(line string) string { return criPieces(line, 16384) + "\r" },
		"indented":     prefixed("    "),
		"blank lines":  func(line string) string { return line + "  \n" },
		"colour": func(line string) string {
			return "\x1b[0;1;31m" + strings.ReplaceAll(line, "webhook", "\x1b[01;31m\x1b[Kwebhook\x1b[m\x1b[K") + "\x1b[0m"
		},
	}
	for _, name := range []string{"versions/kube-apiserver-1.29.4-default.log", "versions/kube-apiserver-1.34.3-v2-json.log",
		"quorum-loss-v2/etcd.log"} {
		log := fixture(t, name)
		want := parse(log).timed()
		if len(want) < 100 {
			t.Fatalf("%s has only %d events", name, len(want))
		}
		for form, change := range forms {
			t.Run(form, func(t *testing.T) { expectLines(t, parseWith(Options{}, mapLines(log, change)).timed(), want...) })
		}
		expectLines(t, parse("\uFEFF"+log).timed(), want...)
		expectLines(t, parse("$ kubectl logs x", "```", log, "```").timed(), want...)
	}
}

func TestFlattenedLog(t *testing.T) {
	log := fixture(t, "versions/kube-apiserver-1.34.3-vmodule.log")
	// Past the line limit too. The log's multi-line values do not survive flattening.
	log = strings.Repeat(log[:strings.LastIndex(log, " END\n")+5], lines.Max/len(log)+2)
	flat, want := strings.Join(strings.Fields(log), " "), parse(log).timed()
	expectLines(t, parseWith(Options{}, flat).timed(), want...)

	short := strings.Repeat(createBlock()+"\n"+refused+"\n", 2)
	flat, want = strings.Join(strings.Fields(short), " "), parse(short).timed()
	expectLines(t, parseWith(Options{}, flat).timed(), want...)
	expectLines(t, parse("A title", flat).timed(), want...)
	// A real line keeps the padding of its PID, whatever a client puts after it.
	expectLines(t, parse(infoHeader+"agent "+flat).briefs())
}

func TestMalformedLinesAreCounted(t *testing.T) {
	framed := func(line string) string { return criPieces(line, lines.Max) }
	for name, test := range map[string]struct{ lines, want []string }{
		"ordinary lines": {[]string{"Flag --x has been deprecated", "{", `{"a":1}`, "goroutine 1 [running]:", "Trace[", "I", "2"}, nil},
		"klog header": {
			[]string{"I1325 10:00:01.000000       1 a.go:1] x", "E1225 10:00:0"},
			[]string{"malformed bad_record", "malformed bad_record"},
		},
		"JSON": {
			[]string{`{"ts":1798192801000.1,"msg":"cut`, `{"level":"warn"}`},
			[]string{"malformed bad_record", "malformed bad_record"},
		},
		"CRI": {
			[]string{framed("x"), "garbage", "2026-12-25T10:00:00Z stderr X y", "2026-12-25T10:00:00Z std", framed(refused)},
			[]string{"malformed bad_frame", "malformed bad_frame", "malformed bad_frame", refusedEvent},
		},
		"Docker": {[]string{`{"log":"cut`}, []string{"malformed bad_frame"}},
	} {
		t.Run(name, func(t *testing.T) { expectLines(t, parse(test.lines...).briefs(), test.want...) })
	}
}

func TestLongLineKeepsItsHead(t *testing.T) {
	long := refused + strings.Repeat(" "+refused, 3*lines.Max/len(refused))
	want := []string{refusedEvent, "malformed line_too_long", createEvent}
	expectLines(t, parse("first", long, createBlock()).briefs(), want...)
	for _, size := range []int{16384, 10 * lines.Max} {
		expectLines(t, parse(mapLines(long+"\n"+createBlock(),
			func(line string) string { return criPieces(line, size) })).briefs(), want...)
	}
}

func TestFlushClosesOnlyUnframedInput(t *testing.T) {
	open := podRequest("Create", 600) + "\n" + createSpanLine + "\n" + txnLine
	for input, want := range map[string][]string{
		open:    {createEvent},
		refused: {refusedEvent},
		mapLines(open, prefixed("2026-12-25T10:00:01Z stderr F ")): nil,
		mapLines(open, prefixed("Dec 25 10:00:01 node k3s[1]: ")):  nil,
		"2026-12-25T10:00:01Z stderr F " + refused:                 nil,
	} {
		var r recorder
		p := New(Options{Date: fileDate}, r.observe)
		_, _ = io.WriteString(p, input)
		p.Flush()
		expectLines(t, r.briefs(), want...)
		if settled := p.Unsettled() == 0; settled != (want != nil) {
			t.Errorf("%d bytes are unsettled after %q", p.Unsettled(), input)
		}
	}
}

func TestYearAndZone(t *testing.T) {
	const event = " 1 dispatcher.go:1] Context canceled when calling webhook a"
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"the file's year":           {[]string{"W1225 10:00:00.000000" + event}, "2026-12-25T10:00:00Z"},
		"not after the file's date": {[]string{"W1230 10:00:00.000000" + event}, "2025-12-30T10:00:00Z"},
		"the year of a trace": {
			[]string{strings.ReplaceAll(createBlock(), "2026", "2021"), "W0101 00:00:00.000000" + event},
			"2022-01-01T00:00:00Z",
		},
		"the journal's banner": {
			[]string{
				"-- Logs begin at Fri 2022-02-11 18:58:10 UTC, end at Fri 2022-02-11 19:23:42 UTC. --",
				"W0211 19:00:00.000000" + event,
			},
			"2022-02-11T19:00:00Z",
		},
		"the frame's year": {
			[]string{"2024-01-01T00:00:00.1Z stderr F W1231 23:59:59.900000" + event},
			"2023-12-31T23:59:59.9Z",
		},
		"a zone": {
			[]string{"2023-12-31T20:00:00.2Z stderr F W0101 01:30:00.100000" + event},
			"2023-12-31T20:00:00.1Z",
		},
		"the frame in another zone": {
			[]string{"2024-06-01T05:00:00.2-05:00 stderr F W0601 10:00:00.100000" + event},
			"2024-06-01T10:00:00.1Z",
		},
		"a late frame moves nothing": {[]string{"2024-06-01T10:07:00Z stderr F W0601 10:00:00.000000" + event}, "2024-06-01T10:00:00Z"},
		"the zone of etcd beside it": {
			[]string{`{"level":"info","ts":"2026-12-25T10:00:00.000+0100","caller":"mvcc/a.go:1","msg":"x"}`, createBlock()},
			"2026-12-25T09:00:00.6Z",
		},
		"etcd straight to the journal": {
			[]string{"Jun  3 15:02:46 a etcd[7]: sync duration of 2s, expected less than 1s"},
			"2026-06-03T15:02:46Z",
		},
		"a trace in a zone": {
			[]string{mapLines(createBlock(), prefixed("2026-12-25T02:00:01Z stderr F "))},
			"2026-12-25T02:00:00.6Z",
		},
		"a JSON trace in a zone": {
			[]string{`{"ts":1798164000600,"msg":` + jsonString(createBlock()[len(infoHeader):]) + `,"v":0}`},
			"2026-12-25T02:00:00.6Z",
		},
	} {
		events := parse(test.lines...).events
		if got := events[len(events)-1].From().Time.Format(time.RFC3339Nano); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestProgramsInOneJournalKeepTheirOwnBlocks(t *testing.T) {
	log := mapLines(createBlock(), func(line string) string {
		return "Dec 25 10:00:01 a kube-apiserver.daemon[1]: " + line + "\nDec 25 10:00:01 a kubelet[2]: " + infoHeader + "noise"
	})
	traces := only[*Trace](parse(log))
	if len(traces) != 1 || brief(traces[0]) != createEvent || traces[0].Emitter != "a kube-apiserver.daemon" {
		t.Errorf("got %+v", traces)
	}
}

func TestOtherProgramsInAJournal(t *testing.T) {
	expectLines(t, parse(
		"Dec 25 10:00:01 a kubelet[1]: "+infoHeader+"Version: v1.20.4",
		"Dec 25 10:00:01 a kubelet[1]: "+errorHeader+"Observed a panic: x",
		"Dec 25 10:00:01 a etcd[2]: raft.node: a changed leader from b to c at term 687",
		`Dec 25 10:00:01 a k3s[3]: time="10:00:01" level=info msg="x k3s[3]: `+refused,
		`time="10:00:01" level=info msg="x k3s[3]: `+refused,
		"some text k3s[3]: "+refused,
	).briefs(), "etcd_server_event leader_changed 687")
	expectLines(t, parse(errorHeader+`"Denied" err=<`, "\tDec 25 10:00:01 a k3s[3]: "+refused, " >").briefs())
}

func TestSeverities(t *testing.T) {
	r := parse(createBlock(), refused, clientError("x"), errorHeader+"x", "more of it", "F"+errorHeader[1:]+"x",
		`{"ts":1798192801000.1,"msg":"x","a":{"v":"}"},"v":0}`, `{"ts":1798192801000.1,"msg":"x","err":"\"v\":0"}`)
	if want := [...]uint64{Info: 2, Warning: 2, Error: 2, Fatal: 1}; r.records != want {
		t.Errorf("got %v, want %v", r.records, want)
	}
}

func TestLinesWithNoEventAllocateNothing(t *testing.T) {
	lines := strings.Join([]string{
		infoHeader + "quota admission added evaluator for: pods",
		errorHeader + "watch chan error: etcdserver: no leader",
		errorHeader + `"Unhandled Error" err="apiserver received an error that is not an metav1.Status: \"x\"" logger="UnhandledError"`,
		infoHeader + `"Starting controller" name="x"`,
		`{"ts":1798192801000.1,"caller":"a/b.go:1","msg":"say \"x\"","v":0}`,
		`{"level":"info","ts":"2026-12-25T10:00:01.0Z","caller":"mvcc/index.go:1","msg":"compact tree index","revision":1}`,
		"2021-06-01 10:00:00.000000 I | mvcc: store.index: compact 1",
	}, "\n")
	for name, frame := range map[string]func(string) string{
		"bare": prefixed(""), "CRI": func(line string) string { return criPieces(line, 40) },
		"journal": prefixed("Dec 25 10:00:01 a k3s[1]: "),
		"Docker":  func(line string) string { return `{"log":` + jsonString(line+"\n") + `,"time":"2026-12-25T10:00:01Z"}` },
	} {
		p, data := New(Options{}, func(Event) {}), []byte(mapLines(lines, frame))
		if n := testing.AllocsPerRun(10, func() { _, _ = p.Write(data) }); n > 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}
