package report

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// everyEvent puts text wherever a log, or the name of one, can.
func everyEvent(text string, when time.Time, took time.Duration) *Report {
	b := NewBuilder(Options{})
	b.Problem(text)
	for _, emitter := range []string{text, text + "2"} {
		s := b.Source(text + "/" + text)
		s.SetFile(text + "/" + text + ".1")
		o := parser.Origin{Time: when, Component: parser.APIServer, Emitter: emitter, Line: 7}
		r := parser.Resource{Group: text, Name: text}
		steps := []parser.Step{{Name: text, Detail: text, Duration: took, Cause: parser.CauseEtcdWrite}}
		for _, e := range []parser.Event{
			&parser.Tally{Origin: o, First: when, Records: [4]uint64{1, 1, 1, 1}},
			&parser.Start{Origin: o, Version: text},
			&parser.Start{Origin: o, Version: text},
			&parser.Trace{Origin: o, Name: text, Start: when, Duration: took, Steps: steps},
			&parser.Trace{
				Origin: o, Name: text, Start: when, Duration: took, AuditID: []byte(text), Steps: steps,
				Request: &parser.Request{Verb: "create", Resource: r, Client: text, Cause: parser.CauseEtcdWrite, URL: text},
				Txns:    []parser.Txn{{Operation: parser.OpCreate, Resource: r, Start: when, Duration: took}},
			},
			&parser.EtcdSlow{Origin: o, Kind: parser.EtcdRequest, Operation: parser.OpRange, Resource: r, Start: when, Duration: took},
			&parser.EtcdSlow{Origin: o, Kind: parser.EtcdFsync, Start: when, Duration: took},
			&parser.WebhookFailure{Origin: o, Webhook: text, Mode: parser.FailClosed, Reason: parser.ReasonDNS, Error: text},
			&parser.Signal{Origin: o, Kind: parser.WebhookDenial, Value: text, Text: ` Message:"\x1b[2J"` + text},
			&parser.Signal{Origin: o, Kind: parser.LeaseLost, Value: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdServerEvent, Value: "leader_lost", Subject: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdServerEvent, Value: "leader_changed", Subject: text, Text: text},
			&parser.Signal{Origin: o, Kind: parser.EtcdClientError, Value: "timeout", Text: text},
			&parser.Signal{Origin: o, Kind: parser.APIServerEvent, Value: "watch_cache_reset", Subject: text, Text: text},
			&parser.Malformed{Origin: o, Fault: parser.BadRecord},
		} {
			s.Observe(e)
		}
	}
	return b.Report()
}

func FuzzLogTextStaysText(f *testing.F) {
	for _, text := range []string{
		"", "\x1b[2J\x1b]0;title\a\u009b\r\n\b", "\u202egpj.exe\u2066\u2028\u200b", "\xff\xc0\xe2\x80",
		`"></script><script>alert(1)</script><img src=x>{{.}}%s`, strings.Repeat("é\xff", 600),
	} {
		f.Add(text, at(0).Unix(), int64(2*time.Second))
	}
	f.Add("undated", time.Time{}.Unix(), int64(time.Second))
	f.Add("far", int64(1e12), int64(0))
	f.Add("the margin reaches the epoch", int64(2), int64(time.Second))
	f.Add("past the end of time", endOfTime().Unix()-1, int64(time.Hour))
	tags := regexp.MustCompile(`<[a-zA-Z/!]`)
	f.Fuzz(func(t *testing.T, text string, unix, took int64) {
		when, length := time.Unix(unix, 0).UTC(), time.Duration(took)%(24*time.Hour)
		r := everyEvent(text, when, length)
		all := everyOutput(t, r)
		if i := strings.IndexFunc(all, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 || !utf8.ValidString(all) {
			t.Fatalf("the output is not printable: %q", all[max(i-40, 0):min(i+40, len(all))])
		}
		expect(t, "valid JSON", json.Valid([]byte(render(t, r.WriteJSON))), true)
		page := render(t, r.WriteHTML)
		expect(t, "a value was refused by the template", strings.Contains(page, "ZgotmplZ") && !strings.Contains(text, "ZgotmplZ"), false)
		if strings.Contains(text, "<") {
			harmless := everyEvent(strings.ReplaceAll(text, "<", "("), when, length)
			expect(t, "tags", len(tags.FindAllString(page, -1)), len(tags.FindAllString(render(t, harmless.WriteHTML), -1)))
		}
	})
}

func TestColourOnlyAddsEscapes(t *testing.T) {
	r := fixtureReport(t, "quorum-loss-v2/*.log*")
	coloured := render(t, func(w io.Writer) error { return r.WriteText(w, true) })
	expectText(t, coloured, "\x1b[1;31m 1 CRITICAL \x1b[0m")
	expect(t, "without escapes", regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, ""), textOf(t, r))
}

// A change to the golden file is a change to a public contract.
func TestJSONShape(t *testing.T) {
	expectGolden(t, "every-event.json", render(t, everyEvent("x", at(0), 6*time.Second).WriteJSON))
	if empty := render(t, NewBuilder(Options{}).Report().WriteJSON); strings.Contains(empty, "null") {
		t.Errorf("an empty list is null:\n%s", empty)
	}
}

func TestJSONIsDocumented(t *testing.T) {
	docs, err := os.ReadFile("../../docs/report.md")
	must(t, err)
	documented := func(name string) {
		if !strings.Contains(string(docs), "`"+name+"`") {
			t.Errorf("docs/report.md does not mention %s", name)
		}
	}
	var walk func(reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Slice, reflect.Pointer:
			walk(of.Elem())
		case reflect.Struct:
			for f := range of.Fields() {
				name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
				if name != "" {
					documented(name)
				}
				if name != "" || f.Anonymous {
					walk(f.Type)
				}
			}
		default:
		}
	}
	walk(reflect.TypeFor[document]())
	r := fixtureReport(t, "*/*.log*")
	for _, f := range r.doc.Findings {
		documented(f.Kind)
	}
	for _, l := range r.doc.Timeline {
		documented(l.Kind)
	}
}

func TestLongLogGetsACloseUp(t *testing.T) {
	b := NewBuilder(Options{})
	apiserver := newScript(b, "log", parser.APIServer)
	apiserver.slowWrite(3600, 30, "kubelet", "pods")
	expect(t, "a close-up of a short log", b.Report().closeUp != nil, false)
	apiserver.slowWrite(0, 1, "kubelet", "pods")
	expectText(t, render(t, b.Report().WriteHTML), "Close-up, from 10:59:50 to 11:00:40", ">11:00:10</text>", "All events")
}

func TestWaterfallKeepsTheLongestSteps(t *testing.T) {
	e := parser.Trace{Duration: 10 * time.Second, Steps: make([]parser.Step, 1000)}
	e.Steps[900] = parser.Step{Name: "slow", Offset: 2 * time.Second, Duration: 5 * time.Second}
	w := (&Report{}).waterfall(newTrace(&e, occurrence{took: e.Duration}))
	expect(t, "omitted", w.StepsOmitted, 1000-maxSteps)
	expect(t, "the last bar", w.Bars[maxSteps-1].bar, bar{X: 20, Width: 50, Height: 100})
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	must(t, reader.Close())
	r := NewBuilder(Options{}).Report()
	for _, err := range []error{r.WriteText(closed, false), r.WriteJSON(closed), r.WriteHTML(closed)} {
		expect(t, "a closed pipe", errors.Is(err, io.ErrClosedPipe), true)
	}
}

func TestLasting(t *testing.T) {
	expectAll(t, "durations", convert([]float64{0.537, 24.076, 104, 119.7, 3 * 3600, 11100, 50 * 3600}, func(n float64) string { return lasting(secs(n)) }),
		"537 ms", "24.1 s", "1 min 44 s", "2 min", "3 h", "3 h 5 min", "2 days 2 h")
}
