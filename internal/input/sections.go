package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// longestMarker bounds the length of a heading or an end marker.
const longestMarker = 1 << 10

// readSections reads the control-plane sections of a text, and what precedes
// them, which may be a plain log or the end of a section. The head of t holds
// only that preamble.
func (w *walker) readSections(e *entry, t text, format sectionFormat) (used bool, err error) {
	s := &sectionReader{r: bufio.NewReaderSize(&stickyReader{r: t}, bufferSize), format: format, atLineStart: true}
	preamble := *e
	if format.preambleIsForeign {
		preamble.named = false
		preamble.location = identity.Location{Log: e.location.Log}
	}
	used, err = w.offer(&preamble, text{Reader: s, head: t.head}, examineFile(&preamble, t.head))
	if err != nil {
		return used, err
	}
	var buffer bytes.Buffer
	for {
		h, err := s.nextSection()
		if errors.Is(err, io.EOF) {
			return used, nil
		}
		if err != nil {
			return used, err
		}
		if e.named {
			e.argument.looksLike = format.withoutLogs
		}
		if !h.isControlPlane() {
			continue
		}
		linesBefore := s.lines
		// An error comes again from nextSection.
		content, _ := peek(s, &buffer)
		content.linesBefore = linesBefore
		section := e.sectionEntry(h)
		sectionUsed, _ := w.offer(section, content, examineFile(section, content.head))
		used = used || sectionUsed
	}
}

func (e *entry) sectionEntry(h heading) *entry {
	return &entry{
		name:     e.name,
		section:  h.title,
		argument: e.argument,
		modified: e.modified,
		location: identity.Location{
			Log:       e.location.Stem + "/" + h.title,
			Stem:      e.location.Stem,
			Bundle:    e.location.Bundle,
			Namespace: h.namespace,
			Pod:       h.pod,
			Container: h.container,
		},
	}
}

// sectionReader reads as the current section, or as what precedes the first.
type sectionReader struct {
	r      *bufio.Reader
	format sectionFormat
	// lines counts the newlines that have been taken from r.
	lines       int64
	atLineStart bool
	// pending is what is left of the latest line.
	pending []byte

	current heading
	// ended is set at the end of the current section, and next if a heading ended it.
	ended bool
	next  *heading
}

func (s *sectionReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		if len(s.pending) == 0 {
			err = s.fill()
		}
		copied := copy(p[n:], s.pending)
		s.pending = s.pending[copied:]
		n += copied
	}
	return n, err
}

// nextSection returns io.EOF after the last.
func (s *sectionReader) nextSection() (heading, error) {
	for s.next == nil {
		s.ended = false
		if err := s.fill(); err != nil {
			return heading{}, err
		}
	}
	s.current = *s.next
	s.next = nil
	s.ended = false
	s.pending = nil
	return s.current, nil
}

// fill sets pending, or ends the section.
func (s *sectionReader) fill() error {
	if s.ended {
		return io.EOF
	}
	line, err := s.takeLine()
	if len(line) == 0 {
		return err
	}
	startsLine := s.atLineStart
	s.atLineStart = line[len(line)-1] == '\n'
	if s.atLineStart {
		s.lines++
	}
	if startsLine {
		if h, isHeading := s.format.heading(line); isHeading {
			s.pending = nil
			s.ended = true
			s.next = &h
			return nil
		}
		line = bytes.TrimPrefix(line, []byte(s.current.linePrefix))
	}
	s.pending = line
	if s.current.endMarker == "" {
		return nil
	}
	// The marker follows at once on a log that does not end in a newline.
	if before, found := bytes.CutSuffix(bytes.TrimRight(line, " \r\n"), []byte(s.current.endMarker)); found {
		s.pending = before
		s.ended = true
	}
	return nil
}

// takeLine returns a long line in parts, of which the last holds all of any marker.
func (s *sectionReader) takeLine() ([]byte, error) {
	line, err := s.r.Peek(s.r.Buffered())
	end := bytes.IndexByte(line, '\n')
	if end < 0 {
		line, err = s.r.Peek(bufferSize)
		end = bytes.IndexByte(line, '\n')
	}
	if end >= 0 {
		line = line[:end+1]
	} else if err == nil {
		line = line[:bufferSize-longestMarker]
	}
	_, _ = s.r.Discard(len(line))
	return line, err
}
