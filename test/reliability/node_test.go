package reliability

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// node is an exporter under a memory cap, and the apiserver log that it follows.
type node struct {
	*harness.Exporter
	t     *testing.T
	pods  string
	state string
	args  []string
	log   *harness.PodLog
	// good counts the lines of countsAGoodLine.
	good float64
}

// newNode's exporter is not root, for whom no log is unreadable. Its cap is
// RLIMIT_DATA, which counts all private writable memory and needs no privilege.
func newNode(t *testing.T, flags ...string) *node {
	t.Helper()
	n := &node{t: t, pods: t.TempDir(), state: t.TempDir()}
	n.log = podLog(t, n.pods, "kube-apiserver")
	path := harness.ExporterPath(t)
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: 65534, Gid: uint32(os.Getegid())}
		// The checkout may be in a home directory that only root can enter.
		copied := filepath.Join(t.TempDir(), "kubelog_exporter")
		harness.Output(t, "cp", path, copied)
		path = copied
		harness.Must(t, errors.Join(os.Chmod(filepath.Dir(n.pods), 0o755), os.Chown(n.state, int(user.Uid), -1)))
	}
	n.args = append([]string{"serve", "--source.pods-dir=" + n.pods, "--state.dir=" + n.state}, flags...)
	limited := append([]string{fmt.Sprint("--data=", 256*mib), path}, n.args...)
	n.Exporter = harness.LaunchExporter(t, harness.Command{Path: harness.Program(t, "prlimit"), User: user, Args: limited})
	n.countsAGoodLine()
	return n
}

// countsAGoodLine returns a scrape that has everything before that line too.
func (n *node) countsAGoodLine() harness.Metrics {
	n.t.Helper()
	n.log.Print(failure("good"))
	n.good++
	return n.WaitForSum(n.t, failures, webhook("good"), n.good)
}

// survives wants the next good line counted, a clean stop, and little memory used on the way.
func (n *node) survives() harness.Metrics {
	n.t.Helper()
	m := n.countsAGoodLine()
	checkPeakMemory(n.t, n.Exporter, usualMemory)
	if status := n.Stop(n.t); status != 0 {
		n.t.Errorf("exit status %d after SIGTERM", status)
	}
	return m
}
