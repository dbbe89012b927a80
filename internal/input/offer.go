package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

const (
	// maxLogNames bounds the memory for the names of logs. The files of a further log may each get their own.
	maxLogNames = 4096
	// bannerSize is enough of a log to hold the version and the flags of its process.
	bannerSize = 256 << 10
)

// previousFile is what it takes to tell whether the next file continues this one.
type previousFile struct {
	location      identity.Location
	read          *readFile
	endsInNewline bool
}

// isContinuedBy reports whether a file follows p after a rotation.
func (p *previousFile) isContinuedBy(next identity.Location, found evidence) bool {
	if p == nil || p.location.Rotation == identity.Current || next.IsLink {
		return false
	}
	sameRun := p.location.Log == next.Log && p.location.PodUID == next.PodUID && p.location.Run == next.Run
	// Joining a line that only lacks its newline to a new record would spoil both.
	return sameRun && (p.endsInNewline || !found.startsWithRecord)
}

// offer gives a text to the handler, unless it is no control-plane log or only a copy.
func (w *walker) offer(e *entry, t text, found evidence) (used bool, err error) {
	verdict := judge(e, found)
	f := &File{
		Reader:      t.Reader,
		Name:        e.name,
		Log:         cmp.Or(w.logNames[e.location.Log], e.logName()),
		FromKubelet: e.location.PodUID != "",
		Continues:   w.previous.isContinuedBy(e.location, found),
		LinesBefore: t.linesBefore,
		Component:   verdict.component,
		Date:        w.date(found, e.modified),
		Trust:       verdict.trust,
		Place:       e.location.Place(),
	}
	if !verdict.wanted && !f.Continues {
		return false, nil
	}
	isCut := w.isStale(e, found) && len(t.head) > bannerSize
	if isCut {
		f.Reader = bytes.NewReader(t.head[:bytes.LastIndexByte(t.head[:bannerSize], '\n')+1])
	}
	firstLine := w.copies.firstLineOf(t.head)
	read := w.copies.originalOf(e.location, firstLine)
	isCopy := read != nil
	if isCopy {
		// One copy may have been made later than the other, and so be longer.
		isLonger := skipCopiedPart(f, read.size)
		if !isLonger {
			return true, nil
		}
		f.Continues = w.previous != nil && w.previous.read == read
	} else {
		read = &readFile{}
	}

	content := &countingReader{r: f.Reader}
	f.Reader = content
	used, err = w.handle(f)
	read.size += content.size
	w.previous = nil
	if !used {
		return false, err
	}
	if err == nil && !isCut {
		w.previous = &previousFile{location: e.location, read: read, endsInNewline: content.last == '\n'}
	}
	if len(w.logNames) < maxLogNames {
		w.logNames[e.location.Log] = f.Log
	}
	if !isCopy {
		w.copies.add(e.location, firstLine, read)
		w.summary.Read++
	}
	return true, err
}

// isStale reports whether all that matters in a file is at its start; see
// Options.WrittenSince. In other logs a process can start anywhere.
func (w *walker) isStale(e *entry, found evidence) bool {
	return e.modified.Before(w.options.WrittenSince) && (e.isControlPlanePod() || found.isAuditLog())
}

// skipCopiedPart moves f past its first size bytes, and reports whether anything follows them.
func skipCopiedPart(f *File, size int64) (isLonger bool) {
	rest := bufio.NewReader(&stickyReader{r: f.Reader})
	var lines lineCounter
	// An error comes again with the next read.
	_, _ = io.CopyN(&lines, rest, size)
	f.Reader = rest
	f.LinesBefore += int64(lines)
	_, err := rest.Peek(1)
	return !errors.Is(err, io.EOF)
}

type lineCounter int64

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// countingReader remembers how much was read through it, and the last byte of that.
type countingReader struct {
	r    io.Reader
	size int64
	last byte
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if n > 0 {
		c.size += int64(n)
		c.last = p[n-1]
	}
	return n, err
}
