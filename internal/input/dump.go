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

func hasSection(head []byte) bool {
	for {
		at := bytes.Index(head, []byte(sectionStart))
		if at < 0 {
			return false
		}
		rest, after, _ := bytes.Cut(head[at:], []byte("\n"))
		if sectionHeader.Match(head[bytes.LastIndexByte(head[:at], '\n')+1 : at+len(rest)]) {
			return true
		}
		head = after
	}
}

// startsLikeDump knows the list of nodes, as JSON or YAML, that may fill the head of a dump.
func startsLikeDump(head []byte) bool {
	start := head[:min(len(head), bufferSize)]
	return bytes.Contains(start, []byte(`"NodeList"`)) || bytes.Contains(start, []byte("kubeletVersion:"))
}

// readDump reads the control-plane sections of a text that may be a dump.
func (w *walker) readDump(e *entry, r io.Reader, head []byte, found evidence) (used bool, err error) {
	d := &dump{r: bufio.NewReaderSize(&sticky{r: r}, bufferSize), lineStart: true}
	if !hasSection(head) {
		// It may yet be a plain log under a long preamble.
		if used, err = w.offer(e, &File{Reader: d}, head, found); err != nil {
			return used, err
		}
	}
	var buffer []byte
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
		if buffer == nil {
			buffer = make([]byte, headSize)
		}
		name := section.namespace + "/" + section.pod + "/" + section.container
		inner := &entry{name: e.name, section: name, modified: e.modified}
		inner.place = place{log: e.place.stem + "/" + name, container: section.container}
		f := &File{LinesBefore: d.lines}
		// An error comes again from nextSection.
		head, f.Reader, _ = peek(d, buffer)
		sectionUsed, _ := w.offer(inner, f, head, examine(head))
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

// fill takes the next line, or as much of it as fits in the buffer.
func (d *dump) fill() error {
	if d.ended {
		return io.EOF
	}
	line, err := d.r.ReadSlice('\n')
	if len(line) == 0 {
		return err
	}
	lineStart := d.lineStart
	if d.lineStart = err == nil; d.lineStart {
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
