package analyze

import (
	"context"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// searcher reads the saves in which a comparison looks for samples, each only as far as it must.
type searcher struct {
	comparison *comparison
	plan       *plan
	buffer     []byte
	// parser is nil while a save is passed over.
	parser *parser.Parser
	isOver bool
}

// findCopies reads the input again only if two tracks could be of one log.
func findCopies(ctx context.Context, p *plan) []*copies {
	c := newComparison(p.survey)
	if len(c.searches) == 0 {
		return nil
	}
	s := &searcher{comparison: c, plan: p, buffer: make([]byte, bufferSize)}
	input.Read(ctx, p.options.Input, s.read)
	s.end()
	return c.conclude()
}

// read is an input.Handler.
func (s *searcher) read(f *input.File) (used bool, err error) {
	if !f.Continues {
		s.end()
		s.begin(f)
	}
	used = s.plan.survey.has(f)
	switch {
	case s.parser == nil:
	case f.Entries != nil:
		for entry := range f.Entries {
			s.parser.Take(entry)
		}
	default:
		s.parser.SetDate(f.Date)
		for err == nil && !s.isOver {
			var n int
			n, err = f.Read(s.buffer)
			_, _ = s.parser.Write(s.buffer[:n])
		}
	}
	return used, withoutEOF(err)
}

func (s *searcher) begin(f *input.File) {
	search := s.comparison.searches[idOf(f)]
	if search == nil {
		return
	}
	s.isOver = false
	s.parser = s.plan.newParser(f, parser.Options{}, func(parser.Event) {})
	s.parser.SetSieve(parser.Sieve{IsRepeat: func(record *parser.Fingerprint) bool {
		s.isOver = search.look(s.comparison.seed, record)
		return true
	}})
}

func (s *searcher) end() {
	if s.parser != nil {
		s.parser.Close()
		s.parser = nil
	}
}

func withoutEOF(err error) error {
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is damage.
		return nil
	}
	return err
}
