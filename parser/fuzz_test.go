package parser

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/lines"
)

func seedLogs(f *testing.F, add func(log string)) {
	for group := range strings.SplitSeq(fixture(f, "rules.txt"), "\n\n") {
		add(group)
	}
	add(createBlock())
	add(strings.Join(strings.Fields(createBlock()+" "+refused), " "))
	add(`{"ts":1798192800600.5,"msg":` + jsonString(createBlock()[len(infoHeader):]) + `,"v":0}`)
	add(infoHeader + `Trace[7]: "Get /api/v1/pods" (started: 2020-03-01 10:00:00.1 +0000 UTC) (total time: 1s):` + "\nTrace[7]: " +
		"[1s] [1s] Transaction committed")
	for _, prefix := range []string{"2026-12-25T10:00:01Z stderr F ", "2026-12-25T10:00:01Z stdout P ",
		"Dec 25 10:00:01 a b[1]: ", "[pod/a/etcd] ", "\x1b[1m  "} {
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
		if trace.Duration < 0 || slices.ContainsFunc(trace.Txns,
			func(txn Txn) bool { return txn.Duration < 0 || txn.Duration > clock.MaxCall }) {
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
		expectLines(t, framed(int(size)+1), framed(lines.Max/2)...)
	})
}

// FuzzTraceBlock aims at the inside of a block, which random bytes seldom reach.
func FuzzTraceBlock(f *testing.F) {
	const prefix = len("Trace[7]: ")
	f.Add(podRequest("Create", 600)[len(infoHeader)+prefix:], createSpanLine[prefix:], txnLine[prefix:])
	f.Add(`"GuaranteedUpdate etcd3" type:*core.Pod (started: 2020-03-01 10:00:00 +0100 CET) (total time: 1s):`,
		`[1s] [1s] Transaction committed`, `[1s] [0s] END`)
	f.Fuzz(func(t *testing.T, header, first, second string) {
		checkSplitIntoWrites(t, infoHeader+"Trace[7]: "+header+"\nTrace[7]: "+first+"\nTrace[7]: "+second+"\n", 0, 40)
	})
}

// FuzzSkim compares the fast path with the plain one, down to the bounds of each tally.
func FuzzSkim(f *testing.F) {
	seedLogs(f, func(log string) { f.Add(log) })
	f.Add(fixture(f, "quorum-loss-default/kube-apiserver.log.gz"))
	f.Fuzz(func(t *testing.T, log string) {
		log = mapLines(infoHeader+"first\n"+log, prefixed("2026-12-25T10:00:01.123456789Z stderr F ")) + log
		for _, bySecond := range []bool{false, true} {
			eventsOf := func(withoutSkim bool) []string {
				var events []string
				p := New(Options{Component: APIServer, Framed: true, TallyBySecond: bySecond, Date: fileDate}, func(event Event) {
					events = append(events, fmt.Sprint(brief(event), event.From()))
					if tally, ok := event.(*Tally); ok {
						events = append(events, fmt.Sprint(tally.First, tally.Records))
					}
				})
				p.withoutSkim = withoutSkim
				_, _ = io.WriteString(p, log)
				p.Close()
				return events
			}
			expectLines(t, eventsOf(false), eventsOf(true)...)
		}
	})
}

func TestFixturesDoNotDependOnWrites(t *testing.T) {
	for seed, name := range []string{"versions/kube-apiserver-1.20.3-default.log",
		"versions/kube-apiserver-1.34.3-v2-json.log", "quorum-loss-v2/etcd.log"} {
		checkSplitIntoWrites(t, fixture(t, name), uint64(seed), 700)
	}
}

// TestTakingOver stops a parser at random bytes, as a kill or the end of a file
// does, and lets a new one go on from the last settled position.
func TestTakingOver(t *testing.T) {
	log := fixture(t, "versions/kube-apiserver-1.29.4-default.log") + fixture(t, "rules.txt")
	for _, log := range []string{log, mapLines(log, func(line string) string { return criPieces(line, 90) })} {
		var r recorder
		p := New(Options{Date: fileDate}, r.observe)
		read := 0
		for _, piece := range splitAtRandom(log, rand.New(rand.NewPCG(1, 2)), 400) {
			_, _ = io.WriteString(p, piece)
			read += len(piece)
			state := p.State()
			replay := log[read-int(p.Unsettled()) : read]
			replaying := true
			p = New(Options{Date: fileDate}, func(e Event) {
				if !replaying {
					r.observe(e)
				}
			})
			_, _ = io.WriteString(p, replay)
			replaying = false
			p.Restore(state)
			p.NextFile()
		}
		p.Close()
		whole := parseWith(Options{}, log)
		expectLines(t, r.briefs(), whole.briefs()...)
		if r.records != whole.records {
			t.Errorf("got %v records, want %v", r.records, whole.records)
		}
	}
}
