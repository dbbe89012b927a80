package serve

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// formatVersion goes up when an older release could not read the checkpoint
// correctly. Every earlier version must stay readable: testdata has one of each.
const formatVersion = 1

var errNewer = errors.New("written by a newer release")

// document is the JSON of a checkpoint, in lines without their newlines. Parts
// that change independently have lines of their own, so that a journal entry
// can hold only those that did.
type document [][]byte

// breakLines starts a line at each source, series and stall interval, and at
// the large members that seldom change. Where it breaks affects only how much is written.
func breakLines(compactJSON []byte) document {
	// A quote inside a JSON string is escaped, so none of these can occur there.
	starts := [...]string{`{"position":`, `{"labels":`, `{"start":`, `{"processes":`, `,"catalog":`, `,"rules":`, `,"stall":`}
	var doc document
	lineStart := 0
	for i := 1; i < len(compactJSON)-1; i++ {
		if compactJSON[i+1] != '"' {
			continue
		}
		for _, start := range starts {
			if compactJSON[i] == start[0] && bytes.HasPrefix(compactJSON[i:], []byte(start)) {
				doc = append(doc, compactJSON[lineStart:i])
				lineStart = i
			}
		}
	}
	return append(doc, compactJSON[lineStart:])
}

var newline = []byte("\n")

func splitDocument(state []byte) document { return bytes.Split(state, newline) }

func (d document) bytes() []byte { return bytes.Join(d, newline) }

func (d document) size() int {
	size := 0
	for _, line := range d {
		size += len(line) + len(newline)
	}
	return size
}

// writeTo is for writers that cannot fail, or that keep their error for later.
func (d document) writeTo(w io.Writer) {
	for i, line := range d {
		if i > 0 {
			_, _ = w.Write(newline)
		}
		_, _ = w.Write(line)
	}
}

// checksum is the CRC-32C of the document's bytes, in hex.
func (d document) checksum() string {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	d.writeTo(sum)
	return fmt.Sprintf("%08x", sum.Sum32())
}

// envelope is the checkpoint's file. Its first member is the one thing that no format may change.
type envelope struct {
	Version  int             `json:"version"`
	Checksum string          `json:"checksum"`
	State    json.RawMessage `json:"state"`
}

func writeEnvelope(w io.Writer, doc document) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(buffered, `{"version":%d,"checksum":%q,"state":`, formatVersion, doc.checksum())
	doc.writeTo(buffered)
	fmt.Fprintln(buffered, "}")
	return buffered.Flush()
}

func openEnvelope(data []byte) (document, error) {
	var file envelope
	// The rest of a newer format need not be JSON.
	_, _ = fmt.Fscanf(bytes.NewReader(data), `{"version":%d,`, &file.Version)
	err := json.Unmarshal(data, &file)
	doc := splitDocument(file.State)
	switch {
	case file.Version > formatVersion:
		return nil, fmt.Errorf("%w in format %d, and this one reads up to format %d", errNewer, file.Version, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	case file.Version < 1:
		return nil, fmt.Errorf("%w: no format version", errDamaged)
	case file.Checksum != doc.checksum():
		return nil, fmt.Errorf("%w: wrong checksum", errDamaged)
	default:
		return doc, nil
	}
}
