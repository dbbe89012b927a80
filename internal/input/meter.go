package input

import (
	"bytes"
	"context"
	"io"
	"iter"
	"os"
	"sync/atomic"
)

// A file may expand to freeExpansion plus maxExpansionRatio times the bytes read
// of it, over all its layers. Real logs compress by a factor of 10 to 100.
const (
	freeExpansion     = 256 << 20
	maxExpansionRatio = 1000
	// shortestLine is the least that a line counts for. No log has shorter ones
	// throughout, and the time to parse goes by lines as much as by bytes.
	shortestLine = 32
)

// progress counts the stored bytes of all files.
type progress struct {
	report      func(done, total int64)
	done, total int64
	// piped is set if the total is not known.
	piped bool
}

func newProgress(report func(done, total int64), files iter.Seq[*entry]) *progress {
	p := &progress{report: report}
	if report == nil {
		return p
	}
	seen := map[fileID]bool{}
	for e := range files {
		if !seen[e.id] {
			p.total += e.size
		}
		seen[e.id] = true
		p.piped = p.piped || e.piped
	}
	return p
}

func (p *progress) add(n int) {
	p.done += int64(n)
	if p.report == nil {
		return
	}
	if p.piped {
		p.report(p.done, 0)
	} else {
		p.report(p.done, max(p.total, p.done))
	}
}

// meter watches the reading of one file on disk. It ends that reading when the
// context does, or when the file expands past the limit.
type meter struct {
	ctx      context.Context
	progress *progress
	// Each layer of compression is decoded in its own goroutine.
	storedBytes, expandedBytes atomic.Int64
}

// allows reports whether the file may expand by this many more bytes.
func (m *meter) allows(more int64) bool {
	return more <= freeExpansion+maxExpansionRatio*m.storedBytes.Load()-m.expandedBytes.Load()
}

// stored meters the file itself. The result is a storedFile if the file can seek.
func (m *meter) stored(r io.Reader) io.Reader {
	stream := storedStream{r: r, meter: m}
	file, isFile := r.(*os.File)
	if !isFile {
		return stream
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return stream
	}
	return storedFile{storedStream: stream, file: file, size: info.Size()}
}

func (m *meter) countStored(n int) {
	m.storedBytes.Add(int64(n))
	m.progress.add(n)
}

type storedStream struct {
	r     io.Reader
	meter *meter
}

func (s storedStream) Read(p []byte) (int, error) {
	if err := s.meter.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.r.Read(p)
	s.meter.countStored(n)
	return n, err
}

type storedFile struct {
	storedStream
	file *os.File
	size int64
}

func (s storedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.file.ReadAt(p, offset)
	s.meter.countStored(n)
	return n, err
}

// expanded meters the output of a decoder.
func (m *meter) expanded(decoder io.Reader) io.Reader {
	return expandedStream{decoder: decoder, meter: m}
}

type expandedStream struct {
	decoder io.Reader
	meter   *meter
}

func (s expandedStream) Read(p []byte) (int, error) {
	if err := s.meter.ctx.Err(); err != nil {
		return 0, err
	}
	if !s.meter.allows(0) {
		return 0, errExpansion
	}
	n, err := s.decoder.Read(p)
	lines := bytes.Count(p[:n], []byte("\n"))
	s.meter.expandedBytes.Add(int64(max(n, lines*shortestLine)))
	return n, err
}
