package input

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode turns bytes into UTF-8 text with plain spaces and line ends, which a
// copy from a web page or a terminal may have lost.
func decode(stored io.Reader) io.Reader {
	text := transform.NewReader(stored, unicode.BOMOverride(transform.Nop))
	return transform.NewReader(text, plainSpacing{})
}

const noBreakSpace = "\u00a0"

// plainSpacing turns each no-break space into a space, and each carriage return
// that ends a line by itself into a newline. runes.Map cannot see what follows a
// carriage return, and decodes every rune.
type plainSpacing struct{ transform.NopResetter }

func (plainSpacing) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if len(src) > len(dst) {
		src = src[:len(dst)]
		atEOF = false
		err = transform.ErrShortDst
	}
	if n := len(src); n > 0 && !atEOF && (src[n-1] == '\r' || src[n-1] == noBreakSpace[0]) {
		// What this byte means depends on the next.
		src = src[:n-1]
		if err == nil {
			err = transform.ErrShortSrc
		}
	}
	text := src
	if bytes.Contains(text, []byte(noBreakSpace)) {
		text = bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" "))
	}
	written = copy(dst, text)
	replaceLoneReturns(dst[:written])
	return written, len(src), err
}

func replaceLoneReturns(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return
		}
		rest := text[i+1:]
		if !hasPrefix(rest, "\n") {
			text[i] = '\n'
		}
		text = rest
	}
}

// skipZeros discards NUL bytes up to the next other byte, or returns the error that comes first.
func skipZeros(r *bufio.Reader) error {
	for {
		next, err := r.Peek(max(1, r.Buffered()))
		if err != nil {
			return err
		}
		rest := bytes.TrimLeft(next, "\x00")
		_, _ = r.Discard(len(next) - len(rest))
		if len(rest) > 0 {
			return nil
		}
	}
}
