package serve

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// saveInterval is the time between routine checkpoints.
const saveInterval = 3 * time.Second

// load returns nil if there is no checkpoint to go on from.
func (p *Pipeline) load() (*checkpoint, error) {
	if p.config.StateDir == "" {
		return nil, nil
	}
	var err error
	if p.state, err = openStateDir(p.config.StateDir); err != nil {
		return nil, err
	}
	saved, err := p.state.read()
	if !errors.Is(err, errDamaged) {
		return saved, err
	}
	aside, moveErr := p.state.setAside()
	if moveErr != nil {
		return nil, moveErr
	}
	_ = level.Warn(p.config.Logger).Log("msg", "Set a damaged checkpoint aside; starting as if for the first time", "path", aside, "err", err)
	p.countCheckpointError(metrics.CheckpointDamaged)
	return nil, nil
}

// keepSaving writes a checkpoint after catching up, and from then on after changes.
func (p *Pipeline) keepSaving(ctx context.Context) {
	timer := time.NewTimer(saveInterval)
	defer timer.Stop()
	caughtUp, faulted, failing := p.CaughtUp(), p.faulted, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-caughtUp:
			caughtUp = nil
		case <-faulted:
			// Many faults together get one early checkpoint.
			faulted = nil
		case <-timer.C:
			faulted = p.faulted
		}
		if p.changed.Load() {
			err := p.save(false)
			if err != nil {
				p.countCheckpointError(metrics.CheckpointWrite)
			}
			if err != nil && !failing {
				_ = level.Error(p.config.Logger).Log("msg", "Cannot save the checkpoint; counting goes on, and a restart will read again from the last one", "err", err)
			} else if err == nil && failing {
				_ = level.Info(p.config.Logger).Log("msg", "Saved the checkpoint again")
			}
			failing = err != nil
		}
		timer.Reset(saveInterval)
	}
}

// save holds up the feeds only while it copies.
func (p *Pipeline) save(clean bool) error {
	if p.state == nil {
		return nil
	}
	c, err := p.checkpoint(clean)
	if err == nil {
		err = p.state.write(c)
	}
	if err != nil {
		return fmt.Errorf("cannot write to the state directory: %w; it must be writable and have a few MiB free", err)
	}
	return nil
}

func (p *Pipeline) checkpoint(clean bool) (*checkpoint, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changed.Store(false)
	c := &checkpoint{Clean: clean, Counts: p.config.Collector.Snapshot(), Sources: map[string]savedSource{}}
	for id, f := range p.feeds {
		if f.settled == nil {
			continue
		}
		source, err := f.saved()
		if err != nil {
			return nil, err
		}
		c.Sources[id] = source
	}
	return c, nil
}
