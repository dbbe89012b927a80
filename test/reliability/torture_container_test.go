package reliability

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// maxFiles is above the kubelet's default so that the test need not wait for a checkpoint every other rotation.
const maxFiles = 7

// container is the kubelet and the runtime of one component. They are far
// faster than real ones, so before they delete a file they wait until the
// checkpoint is past it: nothing is promised for a deleted log.
type container struct {
	*torture
	name string
	log  *harness.PodLog
	// unwritten is the rest of an event whose start is in the log.
	unwritten string
	// started is set once this run has logged its banner.
	started bool
	// oldPods holds the replaced pods that are still there.
	oldPods []oldPod
}

type oldPod struct {
	live     string
	wasFinal bool
}

func newContainer(x *torture, podsDir, name string) *container {
	options := harness.PodLogOptions{
		Container: name,
		MaxRecord: 256,
		MaxFiles:  maxFiles,
		Clock:     harness.LineClock(time.Now().UTC().Year()),
	}
	return &container{torture: x, name: name, log: harness.NewPodLog(x.t, podsDir, options)}
}

// write logs some events, and stops anywhere in the last of them.
func (c *container) write() {
	text := c.unwritten
	if !c.started {
		text = c.workload.banner(c.name)
		c.started = true
	}
	for range 1 + c.random.IntN(40) {
		text += c.workload.next(c.name)
	}
	last := c.workload.slowWrite(c.name)
	cut := c.random.IntN(len(last) + 1)
	if c.random.IntN(2) == 0 {
		cut = strings.IndexByte(last, '\n') + 1 // A block is open, or for etcd nothing is.
	}
	c.log.Print(text, last[:cut])
	c.unwritten = last[cut:]
	if c.random.IntN(2) == 0 {
		c.log.Flush()
	}
}

func (c *container) finishWriting() {
	c.log.Print(c.unwritten)
	c.unwritten = ""
}

// die ends the output, at times in a line that only the end of the log completes.
func (c *container) die() {
	c.write()
	c.finishWriting()
	if c.random.IntN(2) == 0 {
		c.log.Print(strings.TrimSuffix(c.workload.next(c.name), "\n"))
	}
	c.started = false
}

func (c *container) rotate() {
	c.waitUntilDeletable(1)
	c.write()
	c.log.Rename()
	if c.random.IntN(2) == 0 {
		c.write()
		c.scrape()
	}
	c.log.Reopen()
	c.done.rotations++
}

// restart deletes the logs of the run before this one.
func (c *container) restart() {
	c.write()
	dir, live := filepath.Split(c.log.Path())
	files := c.glob(dir + "*")
	c.waitUntilPast(slices.DeleteFunc(files, func(path string) bool { return strings.HasPrefix(filepath.Base(path), live) }))
	c.die()
	c.log.Restart()
	c.done.restarts++
}

func (c *container) replacePod() {
	c.die()
	c.oldPods = append(c.oldPods, oldPod{live: c.log.Path()})
	c.log.Flush()
	// Pods are ordered by the times of their files, which move in ticks of up to 10 ms.
	time.Sleep(20 * time.Millisecond)
	c.log.ReplacePod()
	c.done.pods++
}

// deleteOldPods deletes a pod's directory some steps after the checkpoint first
// had its log as final, so that kills and restarts come in between.
func (c *container) deleteOldPods() {
	var kept []oldPod
	for _, pod := range c.oldPods {
		pod.wasFinal = pod.wasFinal || c.savedPosition(pod.live).Final
		if !pod.wasFinal || c.random.IntN(10) > 0 {
			kept = append(kept, pod)
			continue
		}
		harness.Must(c.t, os.RemoveAll(filepath.Dir(filepath.Dir(pod.live))))
		c.done.deletedPods++
	}
	c.oldPods = kept
}

// waitUntilDeletable returns once so many rotations would delete nothing that is still needed.
func (c *container) waitUntilDeletable(rotations int) {
	rotated := c.glob(c.log.Path() + ".*")
	c.waitUntilPast(rotated[:max(0, len(rotated)+rotations-(maxFiles-1))])
}

func (c *container) waitUntilPast(files []string) {
	isPast := func() error {
		earlier := c.savedPosition(c.log.Path()).Earlier
		for _, path := range files {
			if !slices.Contains(earlier, knownFile{Name: strings.TrimSuffix(filepath.Base(path), ".gz")}) {
				return errors.New(path + " is still needed")
			}
		}
		return nil
	}
	if isPast() != nil {
		c.start()
		c.exporter.Eventually(c.t, "the checkpoint", func() error {
			c.scrape()
			return isPast()
		})
	}
}

func (c *container) glob(pattern string) []string {
	paths, err := filepath.Glob(pattern)
	harness.Must(c.t, err)
	return paths
}

// position is the part of the checkpoint that says which of a log's files are done with.
type position struct {
	Earlier []knownFile
	Final   bool
}

type knownFile struct{ Name string }

func (c *container) savedPosition(live string) position {
	var saved struct {
		State struct {
			Sources map[string]struct{ Position position }
		}
	}
	harness.Must(c.t, json.Unmarshal(harness.ReadFile(c.t, c.checkpoint), &saved))
	pod := filepath.Base(filepath.Dir(filepath.Dir(live)))
	return saved.State.Sources["pod:"+pod+"/"+c.name].Position
}
