package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// calm is the pause between two replays.
const calm = 10 * time.Second

// Replay writes the incident as a container runtime would.
type Replay struct {
	// prelude is the start-up of each component, and scene what follows.
	prelude, scene []line
	containers     map[string]*container
}

type container struct {
	dir     string
	run     int
	file    *os.File
	retired string
}

// New makes the pod log tree in podsDir, with the logs still empty.
func New(podsDir string) (*Replay, error) {
	logs, err := Logs()
	if err != nil {
		return nil, err
	}
	lines := timeline(logs)
	first := slices.IndexFunc(lines, func(l line) bool { return strings.Contains(l.text, "Trace[") || l.container == auditLog })
	r := &Replay{prelude: lines[:first], scene: lines[first:], containers: map[string]*container{}}
	for _, log := range logs {
		if log.Container == auditLog {
			continue
		}
		c := &container{dir: filepath.Join(podsDir, "kube-system_"+log.Container+"-demo_0", log.Container)}
		r.containers[log.Container] = c
		if err := errors.Join(os.MkdirAll(c.dir, 0o755), c.open()); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Run replays the incident at its own pace, with current times, again and again until ctx ends.
func (r *Replay) Run(ctx context.Context) error {
	defer func() {
		for _, c := range r.containers {
			c.file.Close()
		}
	}()
	err := r.start(func(string) bool { return true })
	for err == nil && ctx.Err() == nil {
		err = r.play(ctx)
		if err == nil {
			err = r.recoverFromIncident()
		}
		sleep(ctx, calm)
	}
	return err
}

// start writes the banners, a moment before the scene that may follow.
func (r *Replay) start(wanted func(container string) bool) error {
	const lead = 2 * time.Second
	for _, l := range r.prelude {
		if wanted(l.container) {
			if err := r.write(l, time.Now().Add(-lead-l.at)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Replay) play(ctx context.Context) error {
	midnight := time.Now().Add(-r.scene[0].at).Truncate(time.Millisecond)
	for _, l := range r.scene {
		sleep(ctx, time.Until(midnight.Add(l.at)))
		if ctx.Err() != nil {
			return nil //nolint:nilerr // The end of ctx is how a replay is stopped.
		}
		if err := r.write(l, midnight); err != nil {
			return err
		}
	}
	return nil
}

// recoverFromIncident restarts the components that lost their leases, and rotates the logs of the others.
func (r *Replay) recoverFromIncident() error {
	exited := func(name string) bool { return name == "kube-scheduler" || name == "kube-controller-manager" }
	for name, c := range r.containers {
		if err := c.replaceFile(exited(name)); err != nil {
			return err
		}
	}
	return r.start(exited)
}

func (r *Replay) write(l line, midnight time.Time) error {
	at := midnight.Add(l.at).UTC().Format(time.RFC3339Nano)
	writer := r.containers[l.container]
	stream := "stderr"
	if l.container == auditLog {
		writer = r.containers["kube-apiserver"]
		stream = "stdout"
	}
	_, err := fmt.Fprintf(writer.file, "%s %s F %s\n", at, stream, redate(l.text, midnight))
	return err
}

func (c *container) open() (err error) {
	c.file, err = os.Create(filepath.Join(c.dir, fmt.Sprintf("%d.log", c.run)))
	return err
}

// replaceFile keeps only one earlier file, so that the demo can run for ever.
func (c *container) replaceFile(restart bool) error {
	err := errors.Join(c.file.Close(), os.RemoveAll(c.retired))
	c.retired = c.file.Name()
	if restart {
		c.run++
	} else {
		c.retired += time.Now().Format(".20060102-150405")
		err = errors.Join(err, os.Rename(c.file.Name(), c.retired))
	}
	return errors.Join(err, c.open())
}

// sleep returns early if ctx ends.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
