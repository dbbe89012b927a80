package analyze

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// readExcerpts reads the input again for the lines around a report's references. What cannot be read has none.
func (p *plan) readExcerpts(ctx context.Context, excerpter *report.Excerpter) []report.Excerpt {
	if !p.options.Input.Pipes.AreKept() {
		return nil
	}
	lines := bufio.NewReaderSize(nil, bufferSize)
	input.Read(ctx, p.options.Input, func(f *input.File) (used bool, err error) {
		switch {
		case f.Entries != nil:
			takeEntries(f, excerpter)
		case excerpter.File(f.Name) != nil:
			lines.Reset(f)
			err = takeLines(lines, f.LinesBefore+1, excerpter.File(f.Name))
		default:
			_, err = io.Copy(io.Discard, f)
		}
		return p.survey.has(f), err
	})
	return excerpter.Excerpts()
}

// takeLines gives only the start of a line that is longer than the reader's buffer.
func takeLines(lines *bufio.Reader, number int64, file *report.FileExcerpter) error {
	for {
		text, err := lines.ReadSlice('\n')
		if len(text) > 0 {
			file.Take(number, text)
		}
		if err == nil {
			number++
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return withoutEOF(err)
		}
	}
}

// takeEntries gives the message that an export has on a line, and of several the first.
func takeEntries(f *input.File, excerpter *report.Excerpter) {
	var name string
	var file *report.FileExcerpter
	for e := range f.Entries {
		if e.File != name {
			name = e.File
			file = excerpter.File(name)
		}
		file.Take(e.Line, e.Text)
	}
}
