package input

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

func isTar(magic []byte) bool {
	const at = 257
	return len(magic) > at && (scan.HasPrefix(magic[at:], "ustar\x00") || scan.HasPrefix(magic[at:], "ustar  \x00"))
}

// readTar reads an archive in one pass. Its members come in any order, so they
// wait in temporary files to be sorted. One goroutine unpacks the next batch
// while this one reads the last.
func (w *walker) readTar(outer *entry, stored io.Reader) error {
	stream := &stickyReader{r: stored}
	t := &tarUnpacker{
		outer:   outer,
		stream:  stream,
		archive: tar.NewReader(stream),
		batches: make(chan *batch),
		buffer:  make([]byte, aheadChunkSize),
	}
	t.sorter = newSorter(func(b *batch) { t.batches <- b })
	var err error
	go func() {
		defer close(t.batches)
		err = t.unpackAll()
		t.sorter.flush()
	}()
	for b := range t.batches {
		w.readBatch(b)
	}
	return err
}

// tarUnpacker turns the members of an archive into batches.
type tarUnpacker struct {
	outer   *entry
	stream  *stickyReader
	archive *tar.Reader
	sorter  *sorter
	batches chan *batch
	buffer  []byte
}

// unpackAll returns the errors that are not those of one member. It leaves out
// links, whose targets count under their own names.
func (t *tarUnpacker) unpackAll() error {
	for t.outer.meter.ctx.Err() == nil {
		header, err := t.archive.Next()
		if errors.Is(err, io.EOF) {
			return t.checkEnd()
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return explain("tar", err)
		}
		if header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse {
			continue
		}
		e := t.outer.child(header.Name, header.ModTime)
		e.size = header.Size
		if err := t.unpackMember(e, header); err != nil {
			return err
		}
		if e.member != nil && e.member.failure() != nil {
			return nil //nolint:nilerr // Nothing can follow, and the error is reported under the member's name.
		}
	}
	return nil
}

// checkEnd finds the damage that package tar does not.
func (t *tarUnpacker) checkEnd() error {
	if t.stream.err != nil {
		// The stream ended before the blocks that close an archive.
		return explain("tar", t.stream.err)
	}
	// The checksum of the compression around the archive comes last.
	if _, err := io.Copy(io.Discard, t.stream); err != nil {
		return fmt.Errorf("after its last member: %w", err)
	}
	return nil
}

func (t *tarUnpacker) unpackMember(e *entry, header *tar.Header) error {
	if e.location.Foreign {
		t.sorter.batchFor(e).add(e)
		return nil
	}
	var content io.Reader = explainingReader{decoder: t.archive, format: "tar"}
	if isSparse(header) {
		if e.location.IsLog() && !e.meter.allows(header.Size) {
			e.err = errExpansion
			t.sorter.batchFor(e).add(e)
			return nil
		}
		content = e.meter.expanded(content)
	}
	e.member = &stickyReader{r: content}
	if header.Size < batchBytes {
		return t.hold(e, e.member)
	}
	large := bufio.NewReaderSize(e.member, bufferSize)
	if t.mustWait(e, large) {
		return t.hold(e, &stickyReader{r: large})
	}
	t.readNow(e, large)
	return nil
}

// mustWait reports whether a large member shows signs of following another file.
// If it shows none, an older file may still come later. All of that one then
// counts too, since no record spans the two.
func (t *tarUnpacker) mustWait(e *entry, content *bufio.Reader) bool {
	l := e.location
	if l.IsLink {
		return true
	}
	if !l.IsLog() {
		return false
	}
	if l.Rotation != identity.Current || t.sorter.originals.holds(l.Log) {
		return true
	}
	start, _ := content.Peek(bufferSize)
	return !examine(start, l.Component()).startsWithRecord
}

// hold copies a member to the temporary file of its batch.
func (t *tarUnpacker) hold(e *entry, content *stickyReader) error {
	b := t.sorter.batchFor(e)
	held, err := content.copyTo(&b.spool, t.buffer)
	if err != nil {
		return err
	}
	// After the bytes, content gives the error that ended them.
	e.open = func() (io.ReadCloser, error) { return io.NopCloser(io.MultiReader(held, content)), nil }
	b.add(e)
	return nil
}

// readNow has a member read straight from the archive, and returns when that is done.
func (t *tarUnpacker) readNow(e *entry, content io.Reader) {
	e.open = func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
	t.batches <- &batch{entries: []*entry{e}}
	// The channel has no buffer, so this empty batch is taken only after the first has been read.
	t.batches <- &batch{}
}

// isSparse reports whether a member has holes, which read as zeros but are not stored.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}
