package input

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc64"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// headSize is how much of a text is looked at before it is read.
const headSize = 4 << 20

// toUTF8 decodes UTF-16, as Windows PowerShell writes it, with or without a byte order mark.
func toUTF8(r io.Reader, start []byte) io.Reader {
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	// Logs are mostly ASCII, in which one byte of each pair is zero.
	mostly := func(i int) bool { return zeros[i] > len(start)/4 && zeros[1-i] <= len(start)/32 }
	switch {
	case hasPrefix(start, "\xff\xfe") || mostly(1):
		return transform.NewReader(r, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case hasPrefix(start, "\xfe\xff") || mostly(0):
		return transform.NewReader(r, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	default:
		return r
	}
}

const noBreakSpace = '\u00a0'

// peek reads the start of a text into buffer. whole gives all of the text
// again, and any error. Both have plain spaces and line ends, which a copy from
// a web page or a terminal may have lost.
func peek(r io.Reader, buffer *bytes.Buffer) (head []byte, whole io.Reader, err error) {
	rest := &sticky{r: r}
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(rest, headSize))
	head = buffer.Bytes()
	whole = io.MultiReader(bytes.NewReader(head), rest)
	onlyReturns := bytes.Count(head, []byte("\r")) > 1 && bytes.Count(head, []byte("\n")) <= 1
	if (onlyReturns || bytes.ContainsRune(head, noBreakSpace)) && !isBinary(head) {
		plain := runes.Map(func(r rune) rune {
			switch {
			case r == noBreakSpace:
				return ' '
			case r == '\r' && onlyReturns:
				return '\n'
			default:
				return r
			}
		})
		head, whole = plain.Bytes(head), transform.NewReader(whole, plain)
	}
	return head, whole, err
}

// readText reads a file that is neither compressed nor an archive.
func (w *walker) readText(e *entry, r io.Reader) error {
	head, whole, err := peek(r, &w.head)
	if e.named {
		e.argument.looksLike = describe(head)
	}
	isDump := false
	if e.place.container == "" {
		head, isDump = beforeSections(head)
	}
	found := examine(head)
	var used bool
	switch {
	case err != nil && w.head.Len() == 0:
		return err
	case found.records == 0 && isBinary(head):
		if err == nil && e.place.container != "" && !e.named {
			err = errors.New("no control-plane log lines: it looks like " + describe(head))
		}
	case isDump, found.records == 0 && e.place.container == "" && (e.named || startsLikeDump(head)):
		used, err = w.readDump(e, whole, head, found)
	default:
		var readErr error
		if used, readErr = w.offer(e, &File{Reader: whole}, head, found); readErr != nil {
			err = readErr
		}
	}
	if used {
		e.argument.answered = true
	} else if err == nil && !e.named {
		w.skip(e.argument)
	}
	return err
}

// knownLog is a log of which something has been read.
type knownLog struct {
	name   string
	pieces []*piece
}

// piece is a file that has been read.
type piece struct {
	place place
	// firstLine is a hash.
	firstLine uint64
	content   counted
}

// offer completes f and gives it to the handler, unless it is no control-plane log or only a copy.
func (w *walker) offer(e *entry, f *File, head []byte, found evidence) (used bool, err error) {
	f.Name, f.Origin, f.Date = e.name, e.place.origin, w.date(found, e.modified)
	f.Continues = w.last.continuedBy(e.place, found)
	var wanted bool
	if f.Component, f.Trust, wanted = judge(e, found); !wanted && !f.Continues {
		return false, nil
	}
	log := w.logs[e.place.log]
	if log == nil {
		log = &knownLog{name: logName(e)}
	}
	firstLine, _, _ := bytes.Cut(head[:min(len(head), bufferSize)], []byte("\n"))
	current := &piece{place: e.place, firstLine: crc64.Checksum(firstLine, crc64.MakeTable(crc64.ISO))}
	original := log.originalOf(current)
	if original != nil {
		// One copy may have been made later than the other, and so be longer.
		rest := bufio.NewReader(f.Reader)
		var lines lineCounter
		_, _ = io.CopyN(&lines, rest, original.content.size)
		if _, err := rest.Peek(1); errors.Is(err, io.EOF) {
			return true, nil
		}
		current, f.Reader, f.Continues = original, rest, w.last == original
		f.LinesBefore += int64(lines)
	}
	current.content.r = f.Reader
	f.Log, f.Reader = log.name, &current.content
	used, err = w.handle(f)
	w.last, current.content.r = nil, nil
	if used && err == nil {
		w.last = current
	}
	if used && original == nil {
		w.logs[e.place.log], log.pieces = log, append(log.pieces, current)
		w.summary.Read++
	}
	return used, err
}

// judge decides whose log a file is, by its place and its head.
func judge(e *entry, found evidence) (component parser.Component, trust Trust, wanted bool) {
	component = e.place.component()
	if e.place.container == "" || e.place.foreign {
		component = found.component(component)
	}
	switch {
	case found.records == 0 && e.named:
		return component, FromFirstRecord, true
	case found.records == 0:
		// A system log may say nothing of the control plane until well past its head.
		return parser.UnknownComponent, KnownComponents, systemLog.MatchString(e.place.base())
	case e.place.foreign && len(found.components) == 0:
		e.argument.looksLike = "the log of another program"
		return component, KnownComponents, true
	case e.named, component != parser.UnknownComponent, len(found.components) > 0 && len(found.emitters) == 0:
		return component, Whole, true
	default:
		return component, KnownComponents, true
	}
}

// continuedBy reports whether a file follows p after a rotation.
func (p *piece) continuedBy(next place, found evidence) bool {
	if p == nil {
		return false
	}
	sameRun := p.place.log == next.log && p.place.pod == next.pod && p.place.restart == next.restart && !next.alias
	// Joining a line that only lacks its newline to a new record would spoil both.
	return sameRun && p.place.rotation != "" && (p.content.last == '\n' || !found.startsWithRecord)
}

// originalOf returns the file of which p is a copy, or nil.
func (l *knownLog) originalOf(p *piece) *piece {
	for _, read := range l.pieces {
		if read.firstLine == p.firstLine && (read.place.stem == p.place.stem || read.place.alias != p.place.alias) {
			return read
		}
	}
	return nil
}

// logName names a log after the first of its files.
func logName(e *entry) string {
	dir := path.Dir(e.name)
	switch {
	case e.section != "":
		return e.name + ":" + e.section
	case e.place.pod != "" && dir != ".":
		return dir
	case e.place.container != "" && strings.Contains(dir+"/", "/logs/") && !e.place.alias:
		return dir[:strings.LastIndex(dir+"/", "/logs/")]
	case e.place.rotation != "":
		return e.name[:strings.LastIndex(e.name, e.place.rotation)-1]
	default:
		return e.name
	}
}

type lineCounter int64

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}
