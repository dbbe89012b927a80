package input

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// decode turns bytes into UTF-8 text with plain spaces and line ends, which a
// copy from a web page or a terminal may have lost.
func decode(stored *bufio.Reader) io.Reader {
	// A transform.Reader copies everything twice, so only a text that may start with a byte order mark gets one.
	first, err := stored.Peek(1)
	switch {
	case err != nil:
		return &stickyReader{err: err}
	case first[0] >= utf8.RuneSelf:
		return plainSpacing{bufio.NewReader(transform.NewReader(stored, unicode.BOMOverride(transform.Nop)))}
	default:
		return plainSpacing{stored}
	}
}

const noBreakSpace = "\u00a0"

// plainSpacing turns each no-break space into a space, and each carriage return
// that ends a line by itself into a newline.
type plainSpacing struct{ source *bufio.Reader }

func (s plainSpacing) Read(p []byte) (int, error) {
	n, err := s.source.Read(p)
	if n == 0 {
		return 0, err
	}
	// What the last byte means can depend on the next.
	var next []byte
	if err == nil && (p[n-1] == '\r' || p[n-1] == noBreakSpace[0]) {
		next, err = s.source.Peek(1)
	}
	if p[n-1] == noBreakSpace[0] && scan.HasPrefix(next, noBreakSpace[1:]) {
		p[n-1] = ' '
		_, _ = s.source.Discard(1)
	}
	// The first byte is also that of the µ in durations, so a search for the second is faster.
	if bytes.IndexByte(p[:n], noBreakSpace[1]) >= 0 {
		n = copy(p, bytes.ReplaceAll(p[:n], []byte(noBreakSpace), []byte(" ")))
	}
	text := p[:n]
	if scan.HasPrefix(next, "\n") {
		text = bytes.TrimSuffix(text, []byte("\r"))
	}
	replaceLoneReturns(text)
	return n, err
}

func replaceLoneReturns(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return
		}
		rest := text[i+1:]
		if !scan.HasPrefix(rest, "\n") {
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
