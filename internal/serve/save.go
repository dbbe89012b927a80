package serve

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// saveInterval is the time between routine saves.
const saveInterval = 3 * time.Second

// saveKind says what a save writes.
type saveKind int

const (
	// changesOnly may go to the journal.
	changesOnly saveKind = iota
	wholeCheckpoint
	// cleanCheckpoint is a whole one after which nothing is served.
	cleanCheckpoint
)

func (p *Pipeline) saveIfChanged() {
	if p.state != nil && (p.changed.Load() || p.state.wantsRewrite()) {
		p.noteSave(p.save(changesOnly))
	}
}

// noteSave counts each failure, and logs when failures begin and end.
func (p *Pipeline) noteSave(err error) {
	if err != nil {
		p.countError(metrics.Exporter, metrics.CheckpointWrite)
	}
	switch {
	case err != nil && p.saveErr == nil:
		const message = "Cannot save the checkpoint; counting goes on, and a restart will read again from the last one"
		_ = level.Error(p.config.Logger).Log("msg", message, "err", err)
	case err == nil && p.saveErr != nil:
		_ = level.Info(p.config.Logger).Log("msg", "Saved the checkpoint again")
	}
	p.saveErr = err
}

// save holds up the feeds only while it copies.
func (p *Pipeline) save(kind saveKind) error {
	if p.state == nil {
		return nil
	}
	p.mu.Lock()
	c, err := p.checkpoint()
	p.mu.Unlock()
	if err != nil {
		return err
	}
	return p.write(c, kind)
}

func (p *Pipeline) write(c *checkpoint, kind saveKind) error {
	c.Clean = kind == cleanCheckpoint
	doc, err := c.encode()
	if err != nil {
		return err
	}
	if kind == changesOnly {
		err = p.state.update(doc)
	} else {
		err = p.state.rewrite(doc)
	}
	if err != nil {
		return fmt.Errorf("cannot write to the state directory: %w; it must be writable and have some MiB free", err)
	}
	return nil
}

// checkpoint needs the write lock.
func (p *Pipeline) checkpoint() (*checkpoint, error) {
	p.changed.Store(false)
	c := &checkpoint{
		Sources: map[string]savedSource{},
		Dropped: maps.Clone(p.unopened),
		Stdin:   p.tailer.ReadsStdin(),
		Rules:   saveRules(cmp.Or(p.killedRunRules, p.rules)),
		Counts:  p.config.Collector.Snapshot(),
	}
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
