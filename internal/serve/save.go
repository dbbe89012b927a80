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

// saveFirst fails if the state directory cannot be used. A full disk is no such
// failure: that is when the exporter is needed most, and later saves try again.
func (p *Pipeline) saveFirst() error {
	err := p.save(wholeCheckpoint)
	if !isDiskFull(err) {
		return err
	}
	p.state.markUnclean()
	p.noteSave(err)
	return nil
}

func (p *Pipeline) saveIfChanged(kind saveKind) {
	p.lock()
	changed := p.changed
	p.unlock()
	if p.state == nil || !changed && !p.state.wantsRewrite() {
		return
	}
	err := p.save(kind)
	p.lock()
	defer p.unlock()
	p.noteSave(err)
}

// noteSave counts each failure, and logs when failures begin and end. It needs the lock.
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
	p.lock()
	c := p.checkpoint()
	p.unlock()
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

// checkpoint needs the lock.
func (p *Pipeline) checkpoint() *checkpoint {
	p.changed = false
	p.reader.NameNodes()
	p.tracker.Forget(p.now)
	c := &checkpoint{
		Sources:    map[string]savedSource{},
		Dropped:    maps.Clone(p.unopened),
		Stdin:      p.tailer.ReadsStdin(),
		Rules:      savedRules{Files: cmp.Or(p.killedRunRules, p.rules).Files()},
		Counts:     &savedCounts{Snapshot: p.counts.Snapshot(), State: p.reader.State()},
		Conditions: p.tracker.State(p.gauge()),
	}
	for id, f := range p.feeds {
		if f.main().settled != nil {
			c.Sources[id] = f.saved()
		}
	}
	return c
}
