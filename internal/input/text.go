package input

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
)

// headSize is how much of a text is looked at before it is read.
const headSize = 4 << 20

// text is a stream whose start has been looked at.
type text struct {
	// Reader gives all of it, from the head on.
	io.Reader
	head []byte
	// linesBefore is how many lines of its file precede it.
	linesBefore int64
}

// peek reads the head of a text into buffer. After the head, reading the text gives the same error.
func peek(r io.Reader, buffer *bytes.Buffer) (text, error) {
	rest := &stickyReader{r: r}
	buffer.Reset()
	buffer.Grow(headSize + bytes.MinRead)
	_, err := buffer.ReadFrom(io.LimitReader(rest, headSize))
	head := buffer.Bytes()
	return text{Reader: io.MultiReader(bytes.NewReader(head), rest), head: head}, err
}

// readText reads a file that is neither compressed nor an archive.
func (w *walker) readText(e *entry, stored *bufio.Reader) error {
	if e.named || e.location.IsLog() {
		// A log that was truncated under its writer starts with a hole. An error comes again.
		_ = skipZeros(stored)
	}
	t, peekErr := peek(decode(stored), &w.head)
	if peekErr != nil && len(t.head) == 0 {
		return peekErr
	}
	if e.named {
		e.argument.looksLike = describe(t.head)
	}
	used, err := w.readContent(e, t)
	err = cmp.Or(err, peekErr)
	if used {
		e.argument.accountedFor = true
	}
	// An argument that gave nothing is reported at the end of Read.
	if used || err != nil || e.named {
		return err
	}
	if e.shouldHaveRecords(t.head) {
		return noLinesError(describe(t.head))
	}
	w.skip(e)
	return nil
}

// shouldHaveRecords reports whether a file that gave no record is a problem, and not merely one to skip.
func (e *entry) shouldHaveRecords(head []byte) bool {
	isPodLog := e.isControlPlanePod() && !e.location.IsLink
	return isPodLog && !isAbsentLog(head) || legacyAudit.Match(head)
}

// readContent reads a text in the way that its head calls for.
func (w *walker) readContent(e *entry, t text) (used bool, err error) {
	if e.location.Container != "" {
		return w.offer(e, t, examineFile(e, t.head))
	}
	if e.named || !e.location.Foreign {
		if format := export.Detect(t.head); format != nil {
			return w.addExport(e, t, format)
		}
	}
	if format, preamble, found := findSections(t.head); found {
		t.head = preamble
		return w.readSections(e, t, format)
	}
	found := examineFile(e, t.head)
	switch {
	case found.records > 0:
		return w.offer(e, t, found)
	case isBinary(t.head):
		return false, nil
	case e.named, startsLikeClusterInfo(t.head):
		// The first section of a dump may lie beyond the head.
		return w.readSections(e, t, clusterInfoFormat)
	default:
		return w.offer(e, t, found)
	}
}
