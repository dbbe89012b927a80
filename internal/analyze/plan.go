package analyze

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxRounds bounds how often the input is gone through to read the copies of a log oldest first.
const maxRounds = 6

// plan says how to read the input. A later file can show that an earlier one was
// read in the wrong zone, or is a copy. The plan then grows, and all is read again.
type plan struct {
	options    Options
	newOutputs func() Outputs
	// survey is that of the last reading which took no copies out.
	survey *survey
	zones  map[saveID]parser.Zone
	copies []*copies
}

// reading is the outcome of one plan.
type reading struct {
	Outputs
	*fileReader
	tracker *conditions.Tracker
	summary input.Summary
}

func (p *plan) assumedZone() parser.Zone {
	if p.options.Timezone == nil {
		return parser.ZoneOf(time.UTC)
	}
	return parser.ZoneOf(p.options.Timezone)
}

func (p *plan) newParser(f *input.File, options parser.Options, emit func(parser.Event)) *parser.Parser {
	options.Component = f.Component
	options.Date = f.Date
	options.Catalog = p.options.Catalog
	options.Exports = &export.Live{}
	reader := parser.New(options, emit)
	reader.SetLine(f.LinesBefore + 1)
	if zone := p.zones[idOf(f)]; zone != nil {
		reader.AssumeZone(zone)
	} else if p.options.Timezone != nil {
		reader.AssumeZone(p.assumedZone())
	}
	return reader
}

// read fills new outputs.
func (p *plan) read(ctx context.Context) *reading {
	outputs := p.newOutputs()
	options := facts.Options{Catalog: p.options.Catalog, Window: p.options.Window, AuditUserNames: p.options.AuditUserNames, Manifests: p.options.Manifests}
	options.WithoutSamples = outputs.Counts == nil && outputs.History == nil
	tracker := conditions.New(conditions.Options{Catalog: options.Catalog, Window: options.Window})
	files := &fileReader{
		plan:    p,
		facts:   facts.NewReader(options, append(outputs.sinks(), tracker)...),
		parsing: parser.Options{Detail: outputs.Report != nil, TallyBySecond: outputs.History != nil || p.options.Window.IsBounded()},
		survey:  &survey{seed: maphash.MakeSeed(), known: map[saveID]bool{}},
		repeats: newRepeats(p.copies),
		buffer:  make([]byte, bufferSize),
	}
	defer files.repeats.store.file.Close()

	files.isDue = func(id saveID) bool { return !files.repeats.mustWait(id) }
	summary := input.Read(ctx, p.options.Input, files.read)
	files.closeParser()
	for round := 2; round <= maxRounds && !files.repeats.allRead(); round++ {
		files.isDue = func(id saveID) bool {
			return files.repeats.isUnread(id) && (round == maxRounds || !files.repeats.mustWait(id))
		}
		input.Read(ctx, p.options.Input, files.read)
		files.closeParser()
	}
	return &reading{Outputs: outputs, fileReader: files, tracker: tracker, summary: summary}
}

// settle reads the input until it is read right. That is once, unless a zone was wrong or there are copies.
func (p *plan) settle(ctx context.Context) *reading {
	last := p.read(ctx)
	p.survey = last.survey
	if !p.options.Input.Pipes.AreKept() {
		return last
	}
	p.zones = p.survey.zones(p.assumedZone())
	if len(p.zones) > 0 {
		last = p.read(ctx)
		p.survey = last.survey
	}
	p.copies = findCopies(ctx, p)
	if len(p.copies) > 0 {
		last = p.read(ctx)
	}
	return last
}
