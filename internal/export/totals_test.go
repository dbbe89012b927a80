package export_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/exporttest"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

// totals holds each series of a collector, with a histogram's count and sum, but for those that describe the files.
type totals map[string]float64

func totalsOf(t testing.TB, c *collector.Collector) totals {
	t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(c.Totals())
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	all := totals{}
	for _, family := range families {
		if strings.HasPrefix(family.GetName(), "kubelog_source_") {
			continue
		}
		for _, m := range family.GetMetric() {
			name := family.GetName()
			for _, label := range m.GetLabel() {
				name += " " + label.GetName() + "=" + label.GetValue()
			}
			all[name] = m.GetCounter().GetValue() + m.GetGauge().GetValue() + float64(m.GetHistogram().GetSampleCount())
			all[name+" sum"] = m.GetHistogram().GetSampleSum()
		}
	}
	return all
}

func (got totals) sum(family string) (sum float64) {
	for name, value := range got {
		if strings.HasPrefix(name, family+" ") && !strings.HasSuffix(name, " sum") {
			sum += value
		}
	}
	return sum
}

// withoutSlowWebhooks is for shuffled traces. Where webhooks ran side by side, only the order of the lines says which took which time.
func (got totals) withoutSlowWebhooks() totals {
	rest := maps.Clone(got)
	maps.DeleteFunc(rest, func(name string, _ float64) bool { return strings.Contains(name, "condition=webhook_slow ") })
	return rest
}

func (got totals) check(t *testing.T, want totals) {
	t.Helper()
	for _, side := range []totals{got, want} {
		for name := range side {
			if math.Abs(got[name]-want[name]) > 1e-4 {
				t.Fatalf("%s = %v, want %v", name, got[name], want[name])
			}
		}
	}
}

// analyzed runs analyze on files with these contents.
func analyzed(t testing.TB, files map[string]string) (totals, analyze.Result) {
	t.Helper()
	directory := t.TempDir()
	// A plain log takes its year from its file.
	written := time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC)
	var paths []string
	for name, text := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, written, written); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	result := analyze.Run(t.Context(), analyze.Options{Input: input.Options{Paths: paths}}, func() analyze.Outputs {
		return analyze.Outputs{Counts: collector.New(collector.Options{Now: func() time.Time { return written }})}
	})
	return totalsOf(t, result.Counts), result
}

// filesOfLogs writes the lines of each log that the shape can hold to a file that is named after its component.
// The logs of one pod share a node's folder, as they share a node in an export.
func filesOfLogs(t testing.TB, w exporttest.Form, write func([]labLine) string, logs []labLog) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, log := range logs {
		node := slices.IndexFunc(logs, func(other labLog) bool { return other.pod == log.pod })
		if lines := w.Held(log.lines(t)); len(lines) > 0 {
			name := log.component
			if lines[0].IsAudit() {
				name = "audit"
			}
			files[fmt.Sprintf("cp%d/%s.log", node, name)] = write(lines)
		}
	}
	return files
}

// logsOf adds etcd's log for the shapes that a self-managed cluster has.
func logsOf(shape string) []labLog {
	if slices.Contains([]string{"EKS", "GKE", "AKS"}, shape[:3]) {
		return labLogs
	}
	return append(slices.Clone(labLogs), labEtcd)
}

func TestEveryShapeAndOrderGivesThePlainLogsTotals(t *testing.T) {
	for shape, w := range exporttest.Forms {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			logs := logsOf(shape)
			plain := filesOfLogs(t, w, textLines(textOf), logs)
			want, _ := analyzed(t, plain)
			if w.Holds == nil && (want.sum("kubelog_traces_total") < 20 || want.sum("kubelog_webhook_failures_total") < 20) {
				t.Fatal("the plain logs show too little to compare")
			}
			for order, arrange := range exporttest.Orders {
				t.Run(order, func(t *testing.T) {
					write := func(lines []labLine) string { return w.Write(arrange(lines)) }
					var files map[string]string
					if w.Anonymous {
						files = filesOfLogs(t, w, write, logs)
					} else {
						files = map[string]string{"export": write(w.Held(interleaved(t, logs...)))}
					}
					got, result := analyzed(t, files)
					if len(result.Problems) > 0 || result.Read != len(files) {
						t.Fatalf("read %d files, with problems %v", result.Read, result.Problems)
					}
					if order == "shuffled" {
						got.withoutSlowWebhooks().check(t, want.withoutSlowWebhooks())
					} else {
						got.check(t, want)
					}
					sources := map[string]bool{}
					for _, process := range result.Facts.Processes {
						sources[process.Source] = true
					}
					if len(sources) != len(plain) {
						t.Errorf("got the sources %v, want %d", sources, len(plain))
					}
				})
			}
		})
	}
}

func TestShuffledExportsOfAWholeWorkload(t *testing.T) {
	log := labLog{path: "versions/kube-apiserver-1.29.4-default.log", component: "kube-apiserver", pod: "kube-apiserver-0a1b"}
	want, _ := analyzed(t, map[string]string{"kube-apiserver.log": log.text(t)})
	shuffled := exporttest.Orders["shuffled"](log.lines(t))
	for _, shape := range []string{"EKS logs tail", "GKE sink"} {
		write := exporttest.Forms[shape].Write
		half := len(shuffled) / 2
		got, _ := analyzed(t, map[string]string{"a": write(shuffled[:half]), "b": write(shuffled[half:])})
		got.check(t, want)
	}
}

func TestAnExportOfOtherProgramsIsRefusedWithTheReason(t *testing.T) {
	record := func(labels string) string {
		return `{"timestamp":"2026-03-10T09:00:01Z","line":"` + aLine + `","labels":{` + labels + `}}`
	}
	for labels, want := range map[string]string{
		`"namespace":"shop","pod":"etcd-0"`: "only the logs of other programs, such as etcd-0",
		`"app":"shop"`:                      "neither labels nor lines name a control-plane component",
	} {
		_, result := analyzed(t, map[string]string{"kube-apiserver.json": record(labels)})
		if result.Read != 0 || len(result.Problems) != 1 || !strings.Contains(result.Problems[0].Error(), want) {
			t.Errorf("%s: read %d files, with problems %v", labels, result.Read, result.Problems)
		}
	}
}

// These forms name no writer, and cannot come in every order.
func TestBareLinesGiveThePlainLogsTotals(t *testing.T) {
	quoted := func(l labLine) string { return compact(l.Text) }
	isNotAudit := func(l labLine) bool { return !l.IsAudit() }
	cells := textLines(func(l labLine) string { return `"` + strings.ReplaceAll(l.Text, `"`, `""`) + `"` })
	oneColumn := func(lines []labLine) string { return "log_s\n" + cells(lines) }
	for form, w := range map[string]exporttest.Form{
		"an array":         {Write: func(lines []labLine) string { return compact(textsOf(lines)) }},
		"tabs":             {Write: func(lines []labLine) string { return strings.Join(textsOf(lines), "\t") + "\n" }},
		"one column":       {Write: oneColumn},
		"one member":       {Write: textLines(func(l labLine) string { return `{"log":` + quoted(l) + `}` })},
		"oc adm node-logs": {Holds: labLine.IsAudit, Write: textLines(func(l labLine) string { return "master-0.example " + l.Text })},
		"journalctl -r": {Holds: isNotAudit, Write: func(lines []labLine) string {
			return textLines(func(l labLine) string {
				return l.Time.Format(time.Stamp) + " cp1 " + l.Component + "[7]: " + l.Text
			})(exporttest.Orders["newest first"](lines))
		}},
		"with no-break spaces": {Holds: isNotAudit, Write: textLines(func(l labLine) string {
			return `{"time":"` + l.Time.Format(time.RFC3339Nano) + `","message":` + strings.ReplaceAll(quoted(l), " ", `\u00a0`) + `}`
		})},
	} {
		t.Run(form, func(t *testing.T) {
			want, _ := analyzed(t, filesOfLogs(t, w, textLines(textOf), labLogs[1:]))
			got, result := analyzed(t, filesOfLogs(t, w, w.Write, labLogs[1:]))
			if len(result.Problems) > 0 {
				t.Error(result.Problems)
			}
			got.check(t, want)
		})
	}
}

// logcli leaves out the labels that all the entries of one batch share, so a flood from any one pod has none.
func TestEntriesThatLostTheirLabelsCountOnlyIfTheyShowAComponent(t *testing.T) {
	const labelled = `2026-03-10T09:00:01Z {pod="kube-scheduler-cp1"} ` + aLine + "\n"
	for line, problems := range map[string]int{
		`E0310 09:00:02.000000       1 leaderelection.go:436] error retrieving resource lock kube-system/cilium-operator: EOF`: 1,
		`E0310 09:00:02.000000       1 cacher.go:478] cacher (pods): unexpected ListAndWatch error`:                            0,
	} {
		got, result := analyzed(t, map[string]string{"export.txt": labelled + "2026-03-10T09:00:02Z {} " + line + "\n"})
		if records := got.sum("kubelog_log_lines_total"); int(records) != 2-problems || len(result.Problems) != problems {
			t.Errorf("got %v records and the problems %v from %s", records, result.Problems, line)
		}
	}
}
