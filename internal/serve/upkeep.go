package serve

import (
	"context"
	"os"
	"time"
)

// keepUp is the one goroutine that saves and changes the rules while the pipeline runs.
func (p *Pipeline) keepUp(ctx context.Context, backlogRead <-chan struct{}) {
	saveTicker := time.NewTicker(saveInterval)
	defer saveTicker.Stop()
	// A case whose channel is nil is switched off. The rules stay as they are until the backlog is read.
	faulted := p.faulted
	var reload <-chan os.Signal
	var pollRules <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-backlogRead:
			backlogRead = nil
			p.finishCatchingUp()
			reload = p.config.Rules.Reload
			if len(p.config.Rules.Patterns) > 0 {
				pollRules = time.Tick(rulesPollInterval)
			}
		case <-faulted:
			// Faults get one early save per interval.
			faulted = nil
			p.saveIfChanged(changesOnly)
		case <-saveTicker.C:
			faulted = p.faulted
			p.forgetOldConditions()
			p.saveIfChanged(changesOnly)
		case <-reload:
			p.reload(p.readRuleFiles())
		case <-pollRules:
			p.pollRules()
		}
	}
}

func (p *Pipeline) finishCatchingUp() {
	if p.killedRunRules != nil {
		p.switchRules(p.rules)
	}
	if !p.Ready() {
		close(p.ready)
	}
	close(p.caughtUp)
	p.saveIfChanged(wholeCheckpoint)
}
