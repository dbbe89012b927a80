package cluster

import (
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// The kubelet's first back-off, and the default grace period of a pod.
const (
	restartDelay = 10 * time.Second
	gracePeriod  = 30 * time.Second
)

// A manifest says what a static pod runs.
type manifest struct {
	path string
	args []string
}

// with returns the manifest with one flag, given as --name=value, set or replaced.
func (m manifest) with(flag string) manifest {
	name, _, _ := strings.Cut(flag, "=")
	others := slices.DeleteFunc(slices.Clone(m.args), func(arg string) bool { return strings.HasPrefix(arg, name+"=") })
	return manifest{m.path, append(others, flag)}
}

// A program is one static pod.
type program struct {
	name     string
	node     *node
	manifest manifest

	log       *harness.PodLog
	process   *harness.Process // nil before its start, and while it is stopped on purpose
	restartAt time.Time        // zero until it is seen to have ended
}

// start runs the program in a new pod.
func (p *program) start() {
	if p.log == nil {
		p.log = harness.NewPodLog(p.node.cluster.t, p.node.podsDir(), harness.PodLogOptions{Container: p.name, Node: p.node.name})
	} else {
		p.log.ReplacePod()
	}
	p.launch()
}

// launch gives the process its node's host name, by which it holds leases, and its node's group.
func (p *program) launch() {
	const withHostname = `hostname "$0" && exec "$@"`
	p.restartAt = time.Time{}
	p.process = harness.Start(p.node.cluster.t, harness.Command{
		Path: "unshare",
		Args: append([]string{"--uts", "sh", "-c", withHostname, p.node.name, p.manifest.path}, p.manifest.args...),
		Tee:  p.log,
		User: &syscall.Credential{Gid: p.node.group},
	})
}

// supervise starts the program again, with the next N.log, some time after it has ended by itself.
func (p *program) supervise() {
	if p.process == nil || !p.process.Exited() {
		return
	}
	if p.restartAt.IsZero() {
		p.restartAt = time.Now().Add(restartDelay)
	}
	if time.Now().After(p.restartAt) {
		p.log.Restart()
		p.launch()
	}
}

func (p *program) running() error {
	if p.process == nil || p.process.Exited() {
		return errors.New("it has ended")
	}
	return nil
}

// kill ends the program without a word, as the kernel does for want of memory, and keeps it down for a time.
func (p *program) kill(down time.Duration) {
	p.process.Kill(p.node.cluster.t)
	p.restartAt = time.Now().Add(down)
}

// apply replaces the pod, as the kubelet does when its manifest is edited.
func (p *program) apply(edited manifest) {
	c, process := p.node.cluster, p.process
	p.process = nil
	if !process.Exited() {
		process.Signal(c.t, syscall.SIGTERM)
	}
	for end := time.Now().Add(gracePeriod); !process.Exited() && time.Now().Before(end); {
		c.runFor(time.Second)
	}
	process.Kill(c.t)
	p.manifest = edited
	p.start()
}
