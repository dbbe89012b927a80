package serve

import (
	"bytes"
	"os"
	"slices"
	"time"

	"github.com/go-kit/log/level"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// rulesPollInterval is how often the rule files are read to see whether they
// have changed. Their content is compared, so a change by any means is seen.
const rulesPollInterval = time.Second

// RulesConfig says where the rules come from. The zero value gives the built-in ones.
type RulesConfig struct {
	// Patterns are the paths and globs of the users' files.
	Patterns []string
	// Catalog was loaded from Patterns.
	Catalog *catalog.Catalog
	// Reload makes the pipeline load the files at once.
	Reload <-chan os.Signal
}

// ruleFiles is the result of one reading of the rule files.
type ruleFiles struct {
	files []catalog.File
	err   error
}

func (r ruleFiles) equal(other ruleFiles) bool {
	if r.err != nil || other.err != nil {
		return r.err != nil && other.err != nil && r.err.Error() == other.err.Error()
	}
	return slices.EqualFunc(r.files, other.files, func(a, b catalog.File) bool {
		return a.Name == b.Name && bytes.Equal(a.Text, b.Text)
	})
}

// ruleWatch is the state of looking for changes to the rule files.
type ruleWatch struct {
	// seen is the latest reading, and tried the latest that was loaded or refused.
	seen  ruleFiles
	tried ruleFiles
}

func (p *Pipeline) readRuleFiles() ruleFiles {
	files, err := catalog.Read(p.config.Rules.Patterns...)
	return ruleFiles{files: files, err: err}
}

// pollRules waits until two readings agree. A file that is being saved may be
// empty or absent for a moment, which would drop the counts of its rules.
func (p *Pipeline) pollRules() {
	reading := p.readRuleFiles()
	steady := reading.equal(p.ruleWatch.seen)
	p.ruleWatch.seen = reading
	if steady && !reading.equal(p.ruleWatch.tried) {
		p.reload(reading)
	}
}

func (p *Pipeline) reload(reading ruleFiles) {
	p.ruleWatch.tried = reading
	err := reading.err
	var rules *catalog.Catalog
	if err == nil {
		rules, err = catalog.Parse(reading.files...)
	}
	if err != nil {
		_ = level.Error(p.config.Logger).Log("msg", "Cannot reload the rules; the previous ones stay in force", "err", err,
			"remedy", "correct the file; kubelog_exporter rules check FILE shows the same error")
		p.noteReload(false)
		return
	}
	p.switchRules(rules)
	p.noteReload(true)
	_ = level.Info(p.config.Logger).Log("msg", "Reloaded the rules", "files", len(reading.files))
}

func (p *Pipeline) noteReload(successful bool) {
	p.lock()
	defer p.unlock()
	p.reader.SetReloadSuccessful(successful)
}

// switchRules saves before any line is counted by the new rules, so that the
// checkpoint always names those by which the lines after it were counted. This
// is the one time that reading waits for the disk.
func (p *Pipeline) switchRules(rules *catalog.Catalog) {
	p.lock()
	defer p.unlock()
	countsTheSame := p.killedRunRules == nil && rules.Fingerprint() == p.rules.Fingerprint()
	p.rules = rules
	p.killedRunRules = nil
	p.reader.SetCatalog(rules)
	p.counts.SetCatalog(rules)
	p.tracker.SetCatalog(rules)
	for _, f := range p.feeds {
		f.setCatalog(rules)
	}
	if p.state == nil || countsTheSame {
		return
	}
	p.noteSave(p.write(p.checkpoint(), wholeCheckpoint))
}

// Rules returns the rules that are in force.
func (p *Pipeline) Rules() *catalog.Catalog {
	p.lock()
	defer p.unlock()
	return p.rules
}
