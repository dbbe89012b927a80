package export

import (
	"bytes"
	"errors"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Result is what became of a line.
type Result int

// Damaged is a line of an export of which not all could be read.
const (
	NotAnExport Result = iota
	Unwrapped
	Damaged
)

// rememberedEntries is the least number of entries within which a live log's copies are noticed.
const rememberedEntries = 1 << 14

// Unwrapper reads an export that has a record or a batch on each line, as it arrives. The zero value is ready.
type Unwrapper struct {
	// recent and older hold the identities of the latest entries.
	recent, older map[uint64]struct{}
}

// MayUnwrap turns away the lines of ordinary logs after a few comparisons, and allocates nothing.
func MayUnwrap(line []byte) bool {
	if len(line) > 0 && scan.IsDigit(line[0]) {
		_, _, found := cutPrefix(line, false, envelope{})
		return found
	}
	return scan.HasAnyPrefix(line, "{", "[{") && !isParsersJSON(line)
}

// Unwrap gives each entry in a line to yield, except copies of recent ones. An entry is valid
// until yield returns.
func (u *Unwrapper) Unwrap(line []byte, yield func(*Entry)) Result {
	if !MayUnwrap(line) {
		return NotAnExport
	}
	if scan.IsDigit(line[0]) {
		return u.unwrapText(line, yield)
	}
	d := u.newDecoder(yield)
	d.singleLine = line[0] == '{'
	w := d.newWalker(bytes.NewReader(line), envelope{})
	err := w.value()
	// Firehose writes its records with nothing between them.
	for err == nil && w.json.More() {
		err = w.value()
	}
	_, stopped := errors.AsType[stopError](err)
	switch {
	case d.recognized == 0 && !stopped:
		return NotAnExport
	case err != nil, d.unread > 0:
		return Damaged
	default:
		return Unwrapped
	}
}

func (u *Unwrapper) unwrapText(line []byte, yield func(*Entry)) Result {
	message, e, found := cutPrefix(line, false, envelope{})
	if !found {
		return NotAnExport
	}
	if err := u.newDecoder(yield).message(message, e); err != nil {
		return Damaged
	}
	return Unwrapped
}

func (u *Unwrapper) newDecoder(yield func(*Entry)) *decoder {
	return &decoder{yield: func(e *Entry) error {
		mayBeCopy := !e.Foreign && e.identity != 0
		if mayBeCopy {
			isNew := u.remember(e.identity ^ uint64(e.Time.UnixNano()))
			if !isNew {
				return nil
			}
		}
		yield(e)
		return nil
	}}
}

// remember notes an identity, and reports whether it is new.
func (u *Unwrapper) remember(identity uint64) bool {
	_, isRecent := u.recent[identity]
	_, isOlder := u.older[identity]
	if isRecent || isOlder {
		return false
	}
	if u.recent == nil || len(u.recent) == rememberedEntries {
		u.older = u.recent
		u.recent = map[uint64]struct{}{}
	}
	u.recent[identity] = struct{}{}
	return true
}

// StartsBatch reports whether a line that starts with head holds many records, and so may be as long as MaxRecord.
func StartsBatch(head []byte) bool {
	return scan.HasAnyPrefix(head,
		`{"resourceLogs":`, `{"records":`, `{"messageType":`, `{"logEvents":`, `{"events":`, `{"streams":`, `{"kind":"EventList"`, `[{"`)
}

// isParsersJSON recognizes, by their first or last bytes, the JSON lines that the parser reads itself.
func isParsersJSON(line []byte) bool {
	if isComponentJSON(line) {
		return true
	}
	if scan.HasPrefix(line, `{"log":"`) {
		// Docker ends each line of the log with a newline. Only the rare piece of a longer one is decoded to be sure.
		const dockerTail = len(`\n","stream":"stderr","time":"2026-12-25T10:06:34.123456789+01:00"}`)
		_, after, _ := scan.Cut(line[max(0, len(line)-dockerTail):], `\n","`)
		return scan.HasAnyPrefix(after, `stream":`, `time":`)
	}
	// The journal's names are in capitals.
	name, isObject := scan.CutPrefix(line, `{"`)
	name = bytes.TrimLeft(name, "_")
	return isObject && len(name) > 1 && scan.IsUpper(name[0]) && (scan.IsUpper(name[1]) || name[1] == '_')
}
