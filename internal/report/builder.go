// Package report turns the events of saved logs into an incident report.
package report

import (
	"errors"
	"io"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Options narrow a report to the events from Since to Until. A zero time is no bound.
type Options struct {
	Since, Until time.Time
}

// Builder gathers events. It is not safe for concurrent use.
type Builder struct{ options Options }

// NewBuilder returns an empty builder.
func NewBuilder(options Options) *Builder { return &Builder{options: options} }

// Source is one log, through its rotations and restarts.
type Source struct{ file string }

// Source returns the source of this name.
func (b *Builder) Source(name string) *Source { return &Source{file: name} }

// SetFile names the file to which the lines of the following events refer.
func (s *Source) SetFile(path string) { s.file = path }

// Observe takes an event from a parser with Options.Detail.
func (s *Source) Observe(parser.Event) {}

// Skipped counts files that were not control-plane logs.
func (b *Builder) Skipped(int) {}

// Problem notes damage, or anything else that makes the report incomplete.
func (b *Builder) Problem(string) {}

// Report describes the events so far.
func (b *Builder) Report() *Report { return &Report{} }

// Severity ranks findings.
type Severity int

// None is the Worst of a report without findings.
const (
	None Severity = iota
	Info
	Warning
	Critical
)

// Report is what the logs show.
type Report struct{}

// Worst returns the severity of the worst finding.
func (r *Report) Worst() Severity { return None }

// WriteText writes the report for a terminal.
func (r *Report) WriteText(io.Writer, bool) error { return errors.ErrUnsupported }

// WriteJSON writes the report as JSON.
func (r *Report) WriteJSON(io.Writer) error { return errors.ErrUnsupported }

// WriteHTML writes the report as one page.
func (r *Report) WriteHTML(io.Writer) error { return errors.ErrUnsupported }
