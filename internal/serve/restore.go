package serve

import (
	"errors"
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// maxDropped is how many sources are remembered that are no longer asked for.
const maxDropped = 1000

// load returns nil if there is no checkpoint to go on from.
func (p *Pipeline) load() (*checkpoint, error) {
	if p.config.StateDir == "" {
		return nil, nil
	}
	p.state = newStateDir(p.config.StateDir)
	err := p.state.acquire()
	if isDiskFull(err) {
		// The directory does not exist yet. Each save will try again to make it.
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	saved, readErr := p.state.read()
	if !errors.Is(readErr, errDamaged) {
		return saved, readErr
	}
	aside, err := p.state.setAside()
	if err != nil && !isDiskFull(err) {
		return nil, err
	}
	p.warn("Set a damaged checkpoint aside; starting as if for the first time", "path", aside, "err", readErr)
	p.countError(metrics.Exporter, metrics.CheckpointDamaged)
	return nil, nil
}

// restore must come after the tailer has looked for the saved positions.
func (p *Pipeline) restore(saved *checkpoint) {
	p.counts.Restore(saved.Counts.Snapshot)
	p.reader.Restore(&saved.Counts.State)
	p.tracker.Restore(saved.Conditions)
	maps.Copy(p.unopened, saved.Dropped)
	for id, source := range saved.Sources {
		p.unopened[id] = droppedSource{savedSource: source, Since: p.now}
	}
	if saved.Clean {
		return
	}
	if !p.canReadAgain(saved) {
		// The totals might come out slightly below what the killed run served.
		// To Prometheus, that would be a burst of the whole total.
		p.warn("The last run was killed, and lines that it may have counted cannot be read again; all counts restart at zero")
		p.counts.Reset()
		p.reader.ResetTotals()
		return
	}
	// Rule files that only an earlier release accepts give way to the present ones.
	rules, err := catalog.Parse(saved.Rules.Files...)
	if err == nil && rules.Fingerprint() != p.rules.Fingerprint() {
		p.killedRunRules = rules
	}
}

// canReadAgain reports whether every line that a killed run counted after its checkpoint is still there.
func (p *Pipeline) canReadAgain(saved *checkpoint) bool {
	// The first release did not record whether it read standard input, so the present flags count too.
	return !saved.Stdin && !p.tailer.ReadsStdin() && p.tailer.Resumed()
}

func (p *Pipeline) forgetOldestDropped() {
	newestFirst := slices.SortedFunc(maps.Keys(p.unopened), func(a, b string) int {
		return p.unopened[b].Since.Compare(p.unopened[a].Since)
	})
	for _, id := range newestFirst[min(len(newestFirst), maxDropped):] {
		delete(p.unopened, id)
	}
}
