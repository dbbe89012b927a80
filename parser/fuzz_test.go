package parser

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func seedLogs(f *testing.F, add func(log string)) {
	for group := range strings.SplitSeq(fixture(f, "rules.txt"), "\n\n") {
		add(group)
	}
	add(createBlock())
	add(strings.Join(strings.Fields(createBlock()+" "+refused), " "))
	add(`{"ts":1798192800600.5,"msg":` + jsonString(createBlock()[len(infoHeader):]) + `,"v":0}`)
	add(infoHeader + `Trace[7]: "Get /api/v1/pods" (started: 2020-03-01 10:00:00.1 +0000 UTC) (total time: 1s):` + "\nTrace[7]: [1s] [1s] Transaction committed")
	for _, prefix := range []string{"2026-12-25T10:00:01Z stderr F ", "2026-12-25T10:00:01Z stdout P ", "Dec 25 10:00:01 a b[1]: ", "[pod/a/etcd] ", "\x1b[1m  "} {
		add(mapLines(createBlock(), prefixed(prefix)))
	}
	add(`{"log":` + jsonString(refused+"\n") + `,"stream":"stdout"}` + "\n" + `{"MESSAGE":[73],"_HOSTNAME":"a"}`)
}

func splitAtRandom(log string, random *rand.Rand, longest int) []string {
	var pieces []string
	for log != "" {
		n := min(len(log), 1+random.IntN(longest))
		pieces, log = append(pieces, log[:n]), log[n:]
	}
	return pieces
}

func checkSplitIntoWrites(t *testing.T, log string, seed uint64, longest int) {
	options := Options{Detail: seed%2 == 0}
	whole := parseWith(options, log)
	expectLines(t, parseWith(options, splitAtRandom(log, rand.New(rand.NewPCG(seed, 0)), longest)...).timed(), whole.timed()...)
	for _, trace := range only[*Trace](whole) {
		if trace.Duration < 0 || slices.ContainsFunc(trace.Txns, func(txn Txn) bool { return txn.Duration < 0 || txn.Duration > maxCallDuration }) {
			t.Fatalf("impossible duration in %s", brief(trace))
		}
	}
}

// FuzzWrites covers every layer: no input panics, and none depends on how it is split into writes.
func FuzzWrites(f *testing.F) {
	seedLogs(f, func(log string) { f.Add(log, uint64(len(log))) })
	f.Fuzz(func(t *testing.T, log string, seed uint64) { checkSplitIntoWrites(t, log, seed, 40) })
}

// FuzzPartialRecords checks that the runtime's splitting of lines changes nothing.
func FuzzPartialRecords(f *testing.F) {
	seedLogs(f, func(log string) { f.Add(log, uint8(len(log))) })
	f.Fuzz(func(t *testing.T, log string, size uint8) {
		log = strings.ReplaceAll(log, "\r", "")
		framed := func(size int) []string {
			return parseWith(Options{Framed: true}, mapLines(log, func(line string) string { return criPieces(line, size) })).timed()
		}
		expectLines(t, framed(int(size)+1), framed(maxLine/2)...)
	})
}

// FuzzTraceBlock aims at the inside of a block, which random bytes seldom reach.
func FuzzTraceBlock(f *testing.F) {
	const prefix = len("Trace[7]: ")
	f.Add(podRequest("Create", 600)[len(infoHeader)+prefix:], createSpanLine[prefix:], txnLine[prefix:])
	f.Add(`"GuaranteedUpdate etcd3" type:*core.Pod (started: 2020-03-01 10:00:00 +0100 CET) (total time: 1s):`, `[1s] [1s] Transaction committed`, `[1s] [0s] END`)
	f.Fuzz(func(t *testing.T, header, first, second string) {
		checkSplitIntoWrites(t, infoHeader+"Trace[7]: "+header+"\nTrace[7]: "+first+"\nTrace[7]: "+second+"\n", 0, 40)
	})
}

// FuzzJSON compares the scanner with encoding/json.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"b\"\\\u00e9\ud83d\ude00\n","c":[1,{"d":"]"}], "e" : null,"f":-1.5e3}`)
	f.Fuzz(func(t *testing.T, line string) {
		var want map[string]json.RawMessage
		// A log line holds no raw line break.
		if !strings.HasPrefix(line, "{") || strings.ContainsAny(line, "\r\n") || !utf8.ValidString(line) || json.Unmarshal([]byte(line), &want) != nil {
			return
		}
		got := map[string]string{}
		var keys, values []byte
		o := newObject([]byte(line))
		for o.next() {
			got[string(unescape(&keys, o.key))] = string(unescape(&values, o.value))
		}
		if !o.closed || len(got) != len(want) {
			t.Fatalf("got %q, closed: %v", got, o.closed)
		}
		for key, raw := range want {
			var value string
			if raw[0] == '"' && json.Unmarshal(raw, &value) == nil && got[key] != value {
				t.Fatalf("%q: got %q, want %q", key, got[key], value)
			}
		}
	})
}

// FuzzStamp compares the reading of RFC 3339 times with the standard library's.
func FuzzStamp(f *testing.F) {
	f.Add(int64(1798192800_123456789), int16(330))
	f.Add(int64(951782400_000000000), int16(-480))
	f.Fuzz(func(t *testing.T, nanoseconds int64, minutes int16) {
		want := time.Unix(0, nanoseconds).In(time.FixedZone("", int(minutes)%(15*60)*60))
		if want.Year() < 1900 || want.Year() > 2199 {
			return
		}
		if got, ok := parseStamp([]byte(want.Format(time.RFC3339Nano))); !ok || got != instant(nanoseconds) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// FuzzDuration compares the reading of durations with how Go prints them.
func FuzzDuration(f *testing.F) {
	for _, d := range []time.Duration{0, 3068, 888_700_001, 4_997_946_904, 61 * time.Second, 2 * time.Hour, -time.Second} {
		f.Add(int64(d))
	}
	f.Fuzz(func(t *testing.T, nanoseconds int64) {
		want := time.Duration(nanoseconds)
		if got, ok := parseDuration([]byte(want.String()), time.Hour); ok != (want >= 0 && want <= time.Hour) || ok && got != want {
			t.Fatalf("%v: got %v, %v", want, got, ok)
		}
	})
}

// FuzzSkim compares the fast path with the slow one, which Options.Detail forces.
func FuzzSkim(f *testing.F) {
	seedLogs(f, func(log string) { f.Add(log) })
	f.Add(fixture(f, "quorum-loss-default/kube-apiserver.log.gz"))
	f.Fuzz(func(t *testing.T, log string) {
		log = mapLines(infoHeader+"first\n"+log, prefixed("2026-12-25T10:00:01.123456789Z stderr F ")) + log
		fast := parseWith(Options{Component: APIServer, Framed: true}, log)
		slow := parseWith(Options{Component: APIServer, Framed: true, Detail: true}, log)
		expectLines(t, fast.timed(), slow.timed()...)
		for i, event := range fast.events {
			if event.From() != slow.events[i].From() {
				t.Fatalf("got %+v, want %+v", event.From(), slow.events[i].From())
			}
		}
	})
}

func TestFixturesDoNotDependOnWrites(t *testing.T) {
	for seed, name := range []string{"versions/kube-apiserver-1.20.3-default.log", "versions/kube-apiserver-1.34.3-v2-json.log", "quorum-loss-v2/etcd.log"} {
		checkSplitIntoWrites(t, fixture(t, name), uint64(seed), 700)
	}
}

// TestTakingOver stops a parser at random bytes, as a kill or the end of a file
// does, and lets a new one go on from the last settled position.
func TestTakingOver(t *testing.T) {
	log := fixture(t, "versions/kube-apiserver-1.29.4-default.log") + fixture(t, "rules.txt")
	for _, log := range []string{log, mapLines(log, func(line string) string { return criPieces(line, 90) })} {
		var r recorder
		p, read := New(Options{Date: fileDate}, r.observe), 0
		for _, piece := range splitAtRandom(log, rand.New(rand.NewPCG(1, 2)), 400) {
			_, _ = io.WriteString(p, piece)
			read += len(piece)
			snapshot, err := p.Snapshot()
			replay, replaying := log[read-int(p.Unsettled()):read], true
			p = New(Options{Date: fileDate}, func(e Event) {
				if !replaying {
					r.observe(e)
				}
			})
			_, _ = io.WriteString(p, replay)
			if replaying = false; err != nil || p.Restore(snapshot) != nil {
				t.Fatalf("snapshot %s: %v", snapshot, err)
			}
			p.NextFile()
		}
		p.Close()
		whole := parseWith(Options{}, log)
		if expectLines(t, r.briefs(), whole.briefs()...); r.records != whole.records {
			t.Errorf("got %v records, want %v", r.records, whole.records)
		}
	}
}
