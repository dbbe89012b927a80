package export

import (
	"bufio"
	"io"
	"os"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Live is the parser.Unwrapper of one log that is read as it arrives. It leaves
// out other programs' entries, and those that it has passed on before. The zero value is ready.
type Live struct {
	History
	// level is nil until a line looks like an export's.
	level *level
	take  func(*parser.Entry)
	// skipping is set after an entry that was left out. `aws logs tail` gives its further lines no prefix.
	skipping bool
}

// Unwrap turns away the lines of ordinary logs after a few comparisons.
func (v *Live) Unwrap(line []byte, take func(*parser.Entry)) parser.Unwrapped {
	isJSON := scan.HasAnyPrefix(line, "{", "[{") && !parser.ReadsJSON(line)
	if isJSON || len(line) > 0 && scan.IsDigit(line[0]) {
		v.take = take
		if result := v.read(line, isJSON); result != parser.NoExport {
			return result
		}
	}
	if !v.skipping {
		return parser.NoExport
	}
	if len(line) > 0 && startsPlainLog(line, nil) {
		v.skipping = false
		return parser.NoExport
	}
	return parser.WholeExport
}

func (v *Live) read(line []byte, isJSON bool) parser.Unwrapped {
	if v.level == nil {
		v.level = (&decoder{yield: v.pass}).newLevel(0)
	}
	l := v.level
	l.singleLine = line[0] == '{'
	l.recognized = 0
	l.unread = 0
	l.stop = nil
	var err error
	if isJSON {
		l.walker.startIn(line, 1)
		// Firehose writes its records with nothing between them.
		for err == nil && l.walker.tokens.InputOffset() < int64(len(scan.TrimEnd(line))) {
			err = l.walker.value()
		}
	} else if l.readPrefix(line, 1) && l.isSurelyPrefixed() {
		l.unwrap()
	}
	switch {
	case l.recognized == 0:
		return parser.NoExport
	case err != nil, l.stop != nil, l.unread > 0:
		return parser.DamagedExport
	default:
		return parser.WholeExport
	}
}

func (v *Live) pass(e *Entry) error {
	skip := e.Foreign || !v.add(e)
	// A record in JSON is whole, so nothing of it follows.
	v.skipping = skip && v.level.json == nil
	if !skip {
		v.take(&e.Entry)
	}
	return nil
}

// BatchLimit lets a line that holds many records be as long as MaxRecord.
func (v *Live) BatchLimit(head []byte) int {
	if scan.HasAnyPrefix(head,
		`{"resourceLogs":`, `{"records":`, `{"messageType":`, `{"logEvents":`, `{"events":`, `{"streams":`, `{"kind":"EventList"`, `[{"`) {
		return MaxRecord
	}
	return 0
}

// MarksOf returns the Marks of a file that is going to be followed from its end, or nil if it is no export.
// It reads only the start and the end.
func MarksOf(path string) *Marks {
	// Whoever follows the file reports an error.
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	var v Live
	for _, start := range []int64{0, max(0, size-MaxRecord)} {
		lines := bufio.NewScanner(io.NewSectionReader(file, start, MaxRecord))
		lines.Buffer(nil, MaxRecord)
		for number := 0; lines.Scan(); number++ {
			v.Unwrap(lines.Bytes(), func(*parser.Entry) {})
			if number > maxPreamble && v.marks.Latest == 0 {
				return nil
			}
		}
	}
	// A writer's last entry may lie in the part that was not read.
	for name, w := range v.marks.Writers {
		w.Latest = v.marks.Latest
		v.marks.Writers[name] = w
	}
	return v.Marks()
}
