package serve

import (
	"context"
	"testing"
	"time"

	"github.com/go-kit/log"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// processes follows the pods and one named file to their end, and returns the process of each component.
func (n *node) processes(file string, timezone *time.Location) map[parser.Component]*facts.Process {
	n.t.Helper()
	p, err := Open(Config{
		Tailer:   tailer.Config{PodsDir: n.path("pods"), Files: []tailer.NamedFile{{Pattern: n.path(file)}}, Start: tailer.StartBeginning},
		Timezone: timezone,
		StateDir: n.path("state"),
		Logger:   log.NewNopLogger(),
	})
	n.must(err)
	ctx, stop := context.WithCancel(n.t.Context())
	go func() {
		<-p.CaughtUp()
		stop()
	}()
	n.must(p.Run(ctx))
	p.lock()
	defer p.unlock()
	processes := map[parser.Component]*facts.Process{}
	for _, process := range p.reader.Summary().Processes {
		processes[process.Component] = process
	}
	return processes
}

func TestAFollowedFileGetsTheNodeAndItsZone(t *testing.T) {
	const (
		etcdLog   = "pods/kube-system_etcd-alpha_1/etcd/0.log"
		scheduler = "host/kube-scheduler.log"
		member    = "da07dd5a1cae3dd1"
	)
	etcdLine := func(stamp string) string {
		return frame + `{"level":"info","ts":"` + stamp + `","logger":"raft","caller":"raft.go:1","msg":"` + member + ` is here"}` + "\n"
	}
	for name, c := range map[string]struct {
		etcdStamp string
		timezone  *time.Location
	}{
		"from the flag":    {etcdStamp: "2026-12-25T10:00:01Z", timezone: time.FixedZone("", 9*60*60)},
		"from another log": {etcdStamp: "2026-12-25T19:00:01+0900"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNode(t)
			n.append(etcdLog, etcdLine(c.etcdStamp))
			n.append(scheduler, "")
			n.processes(scheduler, c.timezone)

			// What etcd's log showed is now known only from the checkpoint.
			n.append(scheduler, "I1225 19:00:02.000000       1 schedule_one.go:1] x\n")
			processes := n.processes(scheduler, c.timezone)
			if etcd := processes[parser.Etcd]; etcd.Node != "alpha" || etcd.Member != member {
				t.Errorf("etcd is member %q on %q", etcd.Member, etcd.Node)
			}
			if p := processes[parser.Scheduler]; p.Node != "alpha" || p.Last.Format(time.TimeOnly) != "10:00:02" {
				t.Errorf("the scheduler logged on %q at %v", p.Node, p.Last)
			}
		})
	}
}
