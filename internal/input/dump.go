package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// `kubectl cluster-info dump` puts each container's log between two such lines.
const (
	sectionStart = "==== START logs for container "
	sectionEnd   = "==== END logs for container "
)

var sectionHeader = regexp.MustCompile(`^[\s\x{FEFF}]*` + sectionStart + `(\S+) of pod (\S+)/(\S+) ====\s*$`)

// beforeSections returns what precedes the first section, if there is one.
func beforeSections(head []byte) (preamble []byte, found bool) {
	if !bytes.Contains(head, []byte(sectionStart)) {
		return head, false
	}
	size := 0
	for line := range bytes.Lines(head) {
		if bytes.Contains(line, []byte(sectionStart)) && sectionHeader.Match(line) {
			return head[:size], true
		}
		size += len(line)
	}
	return head, false
}

// startsLikeDump knows the list of nodes, as JSON or YAML, that may fill the head of a dump.
func startsLikeDump(head []byte) bool {
	start := head[:min(len(head), bufferSize)]
	return bytes.Contains(start, []byte(`"NodeList"`)) || bytes.Contains(start, []byte("kubeletVersion:"))
}

// readDump reads the control-plane sections of a text that may be a dump, and
// what precedes them, which may be a plain log or the end of a section.
func (w *walker) readDump(e *entry, r io.Reader, preamble []byte, found evidence) (used bool, err error) {
	d := &dump{r: bufio.NewReaderSize(&sticky{r: r}, bufferSize), lineStart: true}
	if used, err = w.offer(e, &File{Reader: d}, preamble, found); err != nil {
		return used, err
	}
	var buffer bytes.Buffer
	for {
		section, err := d.nextSection()
		if errors.Is(err, io.EOF) {
			return used, nil
		} else if err != nil {
			return used, err
		}
		if e.named {
			e.argument.looksLike = describe([]byte(sectionStart))
		}
		if !isControlPlane(section.namespace, section.container) {
			continue
		}
		name := section.namespace + "/" + section.pod + "/" + section.container
		inner := &entry{name: e.name, section: name, modified: e.modified}
		inner.place = place{log: e.place.stem + "/" + name, container: section.container}
		linesBefore := d.lines
		// An error comes again from nextSection.
		head, whole, _ := peek(d, &buffer)
		sectionUsed, _ := w.offer(inner, &File{Reader: whole, LinesBefore: linesBefore}, head, examine(head))
		used = used || sectionUsed
	}
}

type section struct{ container, namespace, pod string }

// dump reads as the current section, or as what precedes the first.
type dump struct {
	r *bufio.Reader
	// lines counts the newlines that have been taken from r.
	lines     int64
	lineStart bool
	// pending is what is left of the latest line.
	pending []byte
	// endMarker is empty outside a section.
	endMarker []byte
	ended     bool
	next      *section
}

func (d *dump) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		if len(d.pending) == 0 {
			err = d.fill()
		}
		copied := copy(p[n:], d.pending)
		n, d.pending = n+copied, d.pending[copied:]
	}
	return n, err
}

// takeLine returns a long line in parts, of which the last holds all of any marker.
func (d *dump) takeLine() ([]byte, error) {
	const longestMarker = 1 << 10
	line, _ := d.r.Peek(d.r.Buffered())
	var err error
	end := bytes.IndexByte(line, '\n')
	if end < 0 {
		line, err = d.r.Peek(bufferSize)
		end = bytes.IndexByte(line, '\n')
	}
	if end >= 0 {
		line = line[:end+1]
	} else if err == nil {
		line = line[:bufferSize-longestMarker]
	}
	_, _ = d.r.Discard(len(line))
	return line, err
}

// fill sets pending, or ends the section.
func (d *dump) fill() error {
	if d.ended {
		return io.EOF
	}
	line, err := d.takeLine()
	if len(line) == 0 {
		return err
	}
	lineStart := d.lineStart
	if d.lineStart = line[len(line)-1] == '\n'; d.lineStart {
		d.lines++
	}
	d.pending = line
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte(" ====")) {
		return nil
	}
	if m := sectionHeader.FindSubmatch(line); m != nil && lineStart {
		d.pending, d.ended, d.next = nil, true, &section{string(m[1]), string(m[2]), string(m[3])}
	} else if len(d.endMarker) > 0 {
		// The marker follows at once on a log that does not end in a newline.
		if before, found := bytes.CutSuffix(bytes.TrimRight(line, " \r\n"), d.endMarker); found {
			d.pending, d.ended = before, true
		}
	}
	return nil
}

// nextSection returns io.EOF after the last.
func (d *dump) nextSection() (section, error) {
	for d.next == nil {
		d.ended = false
		if err := d.fill(); err != nil {
			return section{}, err
		}
	}
	s := *d.next
	d.next, d.ended, d.pending = nil, false, nil
	d.endMarker = []byte(sectionEnd + s.container + " of pod " + s.namespace + "/" + s.pod + " ====")
	return s, nil
}
