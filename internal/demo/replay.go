package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// calm is the pause between two replays.
const calm = 10 * time.Second

// Replay writes the incident as a container runtime would.
type Replay struct {
	// prelude is the start-up of each component, and scene what follows.
	prelude, scene []line
	containers     map[pod]*container
}

type container struct {
	dir     string
	run     int
	file    *os.File
	retired string
}

// New makes the pod log tree in podsDir, with the logs still empty.
func New(podsDir string) (*Replay, error) {
	lines, err := timeline()
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(lines, func(l line) bool { return l.at >= sceneBegins })
	r := &Replay{prelude: lines[:first], scene: lines[first:], containers: map[pod]*container{}}
	for _, l := range lines {
		if r.containers[l.pod] != nil {
			continue
		}
		c := &container{dir: filepath.Join(podsDir, "kube-system_"+l.program+"-"+l.node+"_0", l.program)}
		r.containers[l.pod] = c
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
	err := r.start()
	for err == nil && ctx.Err() == nil {
		err = r.play(ctx)
		if err == nil {
			err = r.rotate()
		}
		sleep(ctx, calm)
	}
	return err
}

// start writes the banners, a moment before the scene.
func (r *Replay) start() error {
	const lead = 2 * time.Second
	for _, l := range r.prelude {
		if err := r.write(l, time.Now().Add(-lead-l.at)); err != nil {
			return err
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

func (r *Replay) rotate() error {
	for _, c := range r.containers {
		if err := c.replaceFile(false); err != nil {
			return err
		}
	}
	return nil
}

func (r *Replay) write(l line, midnight time.Time) error {
	writer := r.containers[l.pod]
	if l.restarts {
		if err := writer.replaceFile(true); err != nil {
			return err
		}
	}
	at := midnight.Add(l.at).UTC().Format(time.RFC3339Nano)
	_, err := fmt.Fprintf(writer.file, "%s %s F %s\n", at, l.stream, redate(l.text, midnight))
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
