package report

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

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
				if name == "-" {
					continue
				}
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
	walk(reflect.TypeFor[Report]())
	r := fixtureReport(t, "*/*.log*")
	for _, f := range r.Findings {
		documented(f.Kind)
	}
	for _, l := range r.Timeline {
		documented(l.Kind)
	}
}

func TestLongLogGetsACloseUp(t *testing.T) {
	b := NewBuilder(Options{})
	apiserver := newScript(b, "log", parser.APIServer)
	apiserver.slowWrite(3600, 30, "kubelet", "pods")
	expect(t, "a close-up of a short log", b.Report().CloseUp != nil, false)
	apiserver.slowWrite(0, 1, "kubelet", "pods")
	expect(t, "the close-up", b.Report().CloseUp.Axis, Period{Start: at(3590), End: at(3640)})
}

func TestWaterfallKeepsTheLongestSteps(t *testing.T) {
	e := parser.Trace{Duration: 10 * time.Second, Steps: make([]parser.Step, 1000)}
	e.Steps[900] = parser.Step{Name: "slow", Offset: 2 * time.Second, Duration: 5 * time.Second}
	w := newTrace(&e, occurrence{took: e.Duration})
	expect(t, "omitted", w.StepsOmitted, 1000-maxSteps)
	expect(t, "the last step", w.Steps[maxSteps-1].Name, "slow")
}
