package serve

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-kit/log"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/prometheus/common/expfmt"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
)

const (
	apiserverLog = "pods/kube-system_kube-apiserver-a_1/kube-apiserver/0.log"
	frame        = "2026-12-25T10:00:01Z stderr F "
	failureLine  = frame + "W1225 10:00:01.000000       1 dispatcher.go:208] Context canceled when calling webhook a.test\n"
	failures     = `kubelog_webhook_failures_total{mode="fail_open",reason="canceled",webhook="a.test"} `
	gaps         = `kubelog_source_errors_total{component="kube-apiserver",reason="gap"} `
)

// node is a pod log tree and a state directory.
type node struct {
	t   *testing.T
	dir string
	log bytes.Buffer
}

func newNode(t *testing.T) *node { return &node{t: t, dir: t.TempDir()} }

func (n *node) path(name string) string { return filepath.Join(n.dir, name) }

func (n *node) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) append(name, text string) {
	old, _ := os.ReadFile(n.path(name))
	n.must(os.MkdirAll(filepath.Dir(n.path(name)), 0o755))
	n.must(os.WriteFile(n.path(name), append(old, text...), 0o644))
}

func (n *node) open() (*Pipeline, error) {
	return Open(Config{
		Tailer:   tailer.Config{PodsDir: n.path("pods"), Start: tailer.StartBeginning},
		StateDir: n.path("state"), Logger: log.NewLogfmtLogger(log.NewSyncWriter(&n.log)),
	})
}

// run reads what there is, stops cleanly and returns the scrape.
func (n *node) run() string {
	n.t.Helper()
	data, _ := os.ReadFile(n.path("state/" + checkpointName))
	_, err := openEnvelope(data)
	restores := err == nil
	p, err := n.open()
	n.must(err)
	if p.Ready() == restores {
		n.t.Errorf("restores: %v, and as ready before reading", restores)
	}
	n.must(runUntilCaughtUp(n.t.Context(), p))
	var names []string
	for _, metric := range metrics.NewTable(nil).Metrics {
		names = append(names, metric.Name)
	}
	text, err := testutil.CollectAndFormat(p.Scrape(0), expfmt.TypeTextPlain, names...)
	n.must(err)
	return string(text)
}

func runUntilCaughtUp(ctx context.Context, p *Pipeline) error {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		<-p.CaughtUp()
		stop()
	}()
	return p.Run(ctx)
}

// kill leaves the checkpoint that a running exporter has.
func (n *node) kill() {
	p, err := n.open()
	n.must(err)
	p.state.close()
}

func (n *node) expect(scrape string, lines ...string) {
	n.t.Helper()
	for _, line := range lines {
		if !strings.Contains(scrape, "\n"+line+"\n") {
			n.t.Fatalf("no %s in\n%s\n%s", line, scrape, &n.log)
		}
	}
}

// TestRestartAtEveryFewBytes stops inside lines, partial records and blocks,
// after a line that counts has come inside the block.
func TestRestartAtEveryFewBytes(t *testing.T) {
	text := frame + `I1225 10:00:01.000000       1 trace.go:236] Trace[7]: "Create etcd3" audit-id:a,key:/pods/a/b,type:*core.Pod ` +
		`(25-Dec-2026 10:00:00.000) (total time: 600ms):` + "\n" +
		frame + `{"level":"warn","ts":"2026-12-25T10:00:01Z",` +
		`"msg":"retrying of unary invoker failed","error":"etcdserver: no leader"}` + "\n" +
		`2026-12-25T10:00:01Z stderr P Trace[7]: ---"Txn call` + "\n" + frame + ` succeeded" 598ms (10:00:00.599)` + "\n" +
		frame + "Trace[7]: [600ms] [600ms] END\n" + failureLine
	whole := newNode(t)
	whole.append(apiserverLog, text)
	want := whole.run()
	whole.expect(want, failures+"1", "kubelog_etcd_write_stall_seconds_total 0.598",
		`kubelog_etcd_client_errors_total{reason="no_leader"} 1`)

	n := newNode(t)
	got := ""
	for rest := text; rest != ""; {
		size := min(len(rest), 23)
		n.append(apiserverLog, rest[:size])
		got = n.run()
		rest = rest[size:]
	}
	n.expect(got, strings.Split(strings.TrimSpace(want), "\n")[1:]...)
}

func TestGapResetsTheCountsOnlyAfterAKill(t *testing.T) {
	for killed, want := range map[bool]string{false: "3", true: "1"} {
		n := newNode(t)
		n.append(apiserverLog, failureLine+failureLine)
		n.run()
		if killed {
			n.kill()
		}
		n.must(os.Remove(n.path(apiserverLog)))
		n.append(strings.Replace(apiserverLog, "0.log", "2.log", 1), failureLine)
		n.expect(n.run(), failures+want, gaps+"1")
		n.expect(n.run(), failures+want, gaps+"1")
	}
}

func TestDamagedCheckpointIsSetAside(t *testing.T) {
	n := newNode(t)
	n.append(apiserverLog, failureLine)
	n.run()
	path := n.path("state/" + checkpointName)
	good, err := os.ReadFile(path)
	n.must(err)
	for _, damaged := range [][]byte{nil, good[:len(good)/2], bytes.Replace(good, []byte(`"total":1`), []byte(`"total":7`), 1)} {
		n.must(os.WriteFile(path, damaged, 0o600))
		n.expect(n.run(), failures+"1", `kubelog_source_errors_total{component="exporter",reason="checkpoint_damaged"} 1`)
		if aside, err := os.ReadFile(path + ".damaged"); err != nil || !bytes.Equal(aside, damaged) {
			t.Errorf("not set aside: %v", err)
		}
	}
}

func TestNewerCheckpointIsLeftAlone(t *testing.T) {
	const newer = `{"version":2,"anything goes`
	n := newNode(t)
	n.append(apiserverLog, "")
	n.append("state/"+checkpointName, newer)
	_, err := n.open()
	if kept, _ := os.ReadFile(n.path("state/" + checkpointName)); !errors.Is(err, errNewer) || string(kept) != newer {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestStateDirectoryIsLocked(t *testing.T) {
	n := newNode(t)
	n.append(apiserverLog, "")
	first, err := n.open()
	n.must(err)
	defer first.state.close()
	if _, err := n.open(); err == nil || !strings.Contains(err.Error(), "another exporter") {
		t.Errorf("got %v", err)
	}
}

// TestEveryFormatOpens resumes from the checkpoint that a release of each format
// left, inside a block, with the logs as they were later. scrape.txt is from one
// uninterrupted run. Never regenerate these fixtures.
func TestEveryFormatOpens(t *testing.T) {
	formats, _ := filepath.Glob("testdata/format-*")
	if len(formats) != formatVersion {
		t.Fatalf("there are %d fixtures for %d formats", len(formats), formatVersion)
	}
	for _, format := range formats {
		n := newNode(t)
		n.must(os.CopyFS(n.dir, os.DirFS(format)))
		want, err := os.ReadFile(n.path("scrape.txt"))
		n.must(err)
		n.expect(n.run(), strings.Split(strings.TrimSpace(string(want)), "\n")...)
	}
}

// FuzzCheckpoint gets past the checksum, as a fault in the exporter itself could.
func FuzzCheckpoint(f *testing.F) {
	f.Add([]byte(`{"sources":{"a":{"position":{"offset":1},"parser":{}}},` +
		`"conditions":{"writers":[{"source":"a","component":"etcd","clock":{"lag":9000000000000000000,"running":true},` +
		`"series":[{"kind":"starting","role":"stop","marks":[{"start":1,"end":2,"count":1}]}]}]},` +
		`"counts":{"series":{"kubelog_etcd_server_fsync_duration_seconds":` +
		`[{"histogram":{"classic":[1],"native":[{"i":1,"n":1}],"exemplars":[{"bucket":3,"audit_id":"a","value":1}]}}],` +
		`"kubelog_traces_total":[{"labels":["a"]}]},` +
		`"stall":{"intervals":[{"start":1,"end":2}]},` +
		`"processes":{"sources":{"a":{"processes":[null,{"component":"etcd","version":"1"}]},"b":null}}}}`))
	f.Fuzz(func(t *testing.T, state []byte) {
		var wrapped bytes.Buffer
		if err := writeEnvelope(&wrapped, splitDocument(state)); err != nil {
			t.Fatal(err)
		}
		for _, file := range [][]byte{state, wrapped.Bytes()} {
			var c *checkpoint
			doc, err := openEnvelope(file)
			if err == nil {
				c, err = decodeCheckpoint(replayJournal(doc, state).bytes())
			}
			if err != nil {
				if c != nil || !errors.Is(err, errDamaged) && !errors.Is(err, errNewer) {
					t.Fatalf("got %v and %v", c, err)
				}
				continue
			}
			p := &Pipeline{config: Config{Now: time.Now}}
			p.startCounting()
			p.counts.Restore(c.Counts.Snapshot)
			p.reader.Restore(&c.Counts.State)
			p.tracker.Restore(c.Conditions)
			p.reader.Source("a", "etcd")
			if _, err := testutil.CollectAndLint(p.Scrape(0)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestCatchesUpWhileTheLiveFileIsEmpty(t *testing.T) {
	n := newNode(t)
	n.append(apiserverLog, failureLine)
	n.run()
	n.must(os.Rename(n.path(apiserverLog), n.path(apiserverLog+".20261225-100001")))
	n.append(apiserverLog, "")
	n.expect(n.run(), failures+"1")
}
