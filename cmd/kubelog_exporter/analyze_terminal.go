package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// isTerminal reports whether w is one that understands control sequences.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// isPiped is false for a terminal and for /dev/null.
func isPiped(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return r != nil
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}

// tell writes one line, in which no file name or log text can act on the terminal.
func tell(w io.Writer, format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	fmt.Fprintf(w, "%s: %s\n", program, line.String())
}

// progress keeps one line of a terminal up to date, once reading has taken a while.
type progress struct {
	out   io.Writer
	now   func() time.Time
	next  time.Time
	shown bool
}

const eraseLine = "\r\x1b[K"

func (p *progress) show(done, total int64) {
	const (
		patience = time.Second
		interval = 200 * time.Millisecond
	)
	now := p.now()
	if p.next.IsZero() {
		p.next = now.Add(patience)
	}
	if now.Before(p.next) {
		return
	}
	p.next = now.Add(interval)
	p.shown = true
	if total == 0 {
		fmt.Fprintf(p.out, "%sReading: %d MiB", eraseLine, done>>20)
	} else {
		fmt.Fprintf(p.out, "%sReading: %d of %d MiB (%d%%)", eraseLine, done>>20, total>>20, 100*done/total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
}
