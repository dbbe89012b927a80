package serve

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// parsers is normally one parser.
//
// It is two while lines are read again that a killed run counted by other
// rules. By the new rules some totals could come out slightly lower, such as
// that of unexplained records. So the old rules give every event but the
// matches, and the new rules give those: a rule that is unchanged matches the
// same lines, and the counts of any other have started again.
type parsers struct {
	emit func(parser.Event)
	// all holds the main parser, and then the one for matches if there is one.
	all []*parser.Parser
	// exports holds the Unwrapper of each.
	exports []*export.Live
}

// newParsers takes nil for killedRunRules unless they differ from those in the options.
func newParsers(options parser.Options, killedRunRules *catalog.Catalog, emit func(parser.Event)) *parsers {
	p := &parsers{emit: emit}
	if killedRunRules == nil {
		p.all = []*parser.Parser{p.newParser(options, emit)}
		return p
	}
	oldOptions := options
	oldOptions.Catalog = killedRunRules
	p.all = []*parser.Parser{p.newParser(oldOptions, p.emitFromMain), p.newParser(options, p.emitMatches)}
	return p
}

func (p *parsers) newParser(options parser.Options, emit func(parser.Event)) *parser.Parser {
	live := &export.Live{}
	p.exports = append(p.exports, live)
	options.Exports = live
	return parser.New(options, emit)
}

// marks says how far the log has got, if it is an export.
func (p *parsers) marks() *export.Marks { return p.exports[0].Marks() }

func (p *parsers) restoreMarks(marks *export.Marks) {
	for _, live := range p.exports {
		live.Restore(marks)
	}
}

// beginFile says that a file starts, which a shipper may fill with what it has sent before.
func (p *parsers) beginFile() {
	for _, live := range p.exports {
		live.BeginAgain()
	}
}

func isMatch(event parser.Event) bool {
	match, ok := event.(*parser.Match)
	return ok && match.Signal() == ""
}

func (p *parsers) emitMatches(event parser.Event) {
	if isMatch(event) {
		p.emit(event)
	}
}

func (p *parsers) emitFromMain(event parser.Event) {
	if len(p.all) == 1 || !isMatch(event) {
		p.emit(event)
	}
}

// setCatalog leaves one parser, with these rules.
func (p *parsers) setCatalog(rules *catalog.Catalog) {
	main := p.all[0]
	main.SetCatalog(rules)
	p.all = []*parser.Parser{main}
}

func (p *parsers) unsettled() int64 { return p.all[0].Unsettled() }

func (p *parsers) state() parser.State { return p.all[0].State() }

func (p *parsers) restore(state parser.State) {
	for _, one := range p.all {
		one.Restore(state)
	}
}

func (p *parsers) assumeZone(zone parser.Zone) {
	for _, one := range p.all {
		one.AssumeZone(zone)
	}
}

func (p *parsers) dating() parser.Dating { return p.all[0].Dating() }

func (p *parsers) setDate(date time.Time) {
	for _, one := range p.all {
		one.SetDate(date)
	}
}

func (p *parsers) write(data []byte) {
	for _, one := range p.all {
		_, _ = one.Write(data) // It never fails.
	}
}

func (p *parsers) flush() {
	for _, one := range p.all {
		one.Flush()
	}
}

func (p *parsers) close() {
	for _, one := range p.all {
		one.Close()
	}
}
