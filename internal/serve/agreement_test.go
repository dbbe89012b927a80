package serve

import (
	"bufio"
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/backfill"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

var (
	moreRecordings = flag.String("recordings", "", "a glob of further logs for TestOutputsAgree")
	mixes          = flag.Int("mixes", 6, "how many generated logs TestOutputsAgree tries")
	scrapes        = flag.Int("scrapes", 3, "how many scrapes of each log TestOutputsAgree compares")
)

// TestOutputsAgree replays logs into a pipeline, and compares some of its scrapes
// with the backfill and the report of the lines that had been written by then.
//
// So the only difference that it allows is what a scrape cannot know yet: a later
// recovery or excuse, and whether logs that end as a program stops will go on.
func TestOutputsAgree(t *testing.T) {
	globs := []string{
		"cluster/rolling-upgrade.tar.xz", "cluster/node-*", "cluster/apiserver-*", "cluster/webhook-on-leases*",
		"clients/list-storm*", "quorum-loss-default", "outages/etcd-frozen-twice", "outages/out-of-space",
	}
	roots, _ := filepath.Glob(*moreRecordings)
	for _, glob := range globs {
		found, _ := filepath.Glob("../../testdata/" + glob)
		if len(found) == 0 {
			t.Errorf("no testdata/%s", glob)
		}
		roots = append(roots, found...)
	}
	for seed, root := range roots {
		t.Run(filepath.Base(root), func(t *testing.T) {
			t.Parallel()
			compareOutputs(t, loadRecording(t, root), rand.New(rand.NewPCG(1, uint64(seed))))
		})
	}
	for seed := range *mixes {
		t.Run(fmt.Sprint("mix-", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(2, uint64(seed)))
			compareOutputs(t, mixTrouble(random), random)
		})
	}
}

// witness is a healthy program that logs at each scrape, so that the saved logs reach as far as the live ones.
const witness = "nodes/witness/kube-scheduler.log"

func compareOutputs(t *testing.T, lines recording, random *rand.Rand) {
	const step = 15 * time.Second
	times := []time.Time{lines[0].at.Add(-step).Truncate(step)}
	for range *scrapes {
		// Trouble is where the lines are, and its end some minutes later.
		after := time.Duration(random.ExpFloat64() * float64(time.Minute))
		times = append(times, lines[random.IntN(len(lines))].at.Add(after+step).Truncate(step))
	}
	slices.SortFunc(times, time.Time.Compare)
	times = slices.Compact(times)
	for _, at := range times {
		lines = append(lines, logLine{file: witness, at: at, text: record(at, "I", chatter)})
	}
	lines = lines.sorted()

	r := newReplay(t, lines)
	for _, at := range times[1:] {
		r.runUntil(at)
		served := severities{}
		for _, labels := range r.scrape("kubelog_condition") {
			served.raise(labels["condition"]+" "+labels["subject"], labels["severity"])
		}
		backfilled, everBackfilled, findings := r.analyze(at)
		maps.DeleteFunc(served, func(name string, severity catalog.Severity) bool {
			kind, _, _ := strings.Cut(name, " ")
			return catalog.Builtin().Kind(kind).ReportedAs == catalog.Restarts && severity == catalog.Info && backfilled[name] == ""
		})
		served.expect(t, "the scrape at "+at.String(), backfilled)
		findings.expect(t, "the report up to "+at.String(), everBackfilled)
	}
}

// severities holds the worst of each of some names.
type severities map[string]catalog.Severity

func (s severities) raise(name, severity string) {
	if catalog.Severity(severity).Above(s[name]) {
		s[name] = catalog.Severity(severity)
	}
}

func (s severities) expect(t *testing.T, what string, backfilled severities) {
	t.Helper()
	both := maps.Clone(s)
	maps.Copy(both, backfilled)
	for name := range both {
		if s[name] != backfilled[name] {
			t.Errorf("%s is %q in %s, and %q in the backfill", name, s[name], what, backfilled[name])
		}
	}
}

// replay writes a recording to files, and hands the same lines to a pipeline at their times.
type replay struct {
	*watched
	files   *node
	pending recording
}

func newReplay(t *testing.T, lines recording) *replay {
	r := &replay{files: newNode(t), pending: lines}
	var config Config
	made := map[string]bool{}
	for _, line := range lines {
		if !made[line.file] {
			made[line.file] = true
			r.files.append(line.file, "")
			config.Tailer.Files = append(config.Tailer.Files, tailer.NamedFile{Pattern: r.files.path(line.file)})
		}
	}
	r.watched = watch(t, lines[0].at, config)
	return r
}

func (r *replay) runUntil(end time.Time) {
	feeds := map[string]*feed{}
	for _, f := range r.feeds {
		feeds[f.source.Path] = f
	}
	written := map[string][]byte{}
	for len(r.pending) > 0 && !r.pending[0].at.After(end) {
		line := r.pending[0]
		r.pending = r.pending[1:]
		if line.at.Minute() != r.clock.Minute() {
			r.forgetOldConditions()
		}
		r.clock = line.at
		feeds[r.files.path(line.file)].Consume(tailer.Chunk{Data: []byte(line.text), Modified: line.at})
		written[line.file] = append(written[line.file], line.text...)
	}
	for name, text := range written {
		r.files.append(name, string(text))
		r.files.must(os.Chtimes(r.files.path(name), end, end))
	}
	for _, f := range feeds {
		f.Report(tailer.Status{Reading: true, Idle: true})
	}
}

var conditionSample = regexp.MustCompile(`,condition="(\w+)",severity="(\w+)",subject=(".*"),cause=".*"\} 1 (\d+)$`)

// analyze returns what the backfill shows at a time, by kind and subject. It also
// returns what that ever shows and what the report finds, by the kind of the finding.
func (r *replay) analyze(at time.Time) (backfilled, everBackfilled, findings severities) {
	options := analyze.Options{Input: input.Options{Components: map[string]parser.Component{}}}
	for _, f := range r.feeds {
		// A mix can look like the log of another program than its name says.
		options.Input.Components[f.source.Path] = f.options.Component
	}
	options.Input.Paths = slices.Sorted(maps.Keys(options.Input.Components))
	result := analyze.Run(r.t.Context(), options, func() analyze.Outputs {
		return analyze.Outputs{Report: report.NewBuilder(), History: backfill.New(nil)}
	})
	text, out := io.Pipe()
	go func() {
		_, err := result.History.WriteOpenMetrics(out, nil)
		out.CloseWithError(err)
	}()

	backfilled, everBackfilled, findings = severities{}, severities{}, severities{}
	lines := bufio.NewScanner(text)
	for lines.Scan() {
		if !bytes.HasPrefix(lines.Bytes(), []byte("kubelog_condition{")) {
			continue
		}
		sample := conditionSample.FindStringSubmatch(lines.Text())
		kind := catalog.Builtin().Kind(sample[1])
		subject, _ := strconv.Unquote(sample[3])
		everBackfilled.raise(cmp.Or(kind.ReportedAs, kind.Name), sample[2])
		if sample[4] == strconv.FormatInt(at.Unix(), 10) {
			backfilled.raise(kind.Name+" "+subject, sample[2])
		}
	}
	r.files.must(lines.Err())
	for _, finding := range result.Report.Report().Findings {
		// The others are remarks on the logs themselves.
		if catalog.Builtin().Kind(finding.Kind) != nil || everBackfilled[finding.Kind] != "" {
			findings.raise(finding.Kind, fmt.Sprint(finding.Severity))
		}
	}
	return backfilled, everBackfilled, findings
}
