// Package scan has helpers for reading log text that is held as bytes. They
// take their patterns as strings and, apart from Text and AppendPlain, never allocate.
package scan

import (
	"bytes"
	"math"

	"github.com/kubelogexporter/kubelog_exporter/internal/credential"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsUpper reports whether c is an ASCII capital letter.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c && c <= 'z' || IsUpper(c) }

// HasPrefix reports whether b starts with prefix.
func HasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

// HasSuffix reports whether b ends with suffix.
func HasSuffix(b []byte, suffix string) bool {
	return len(b) >= len(suffix) && string(b[len(b)-len(suffix):]) == suffix
}

// HasAnyPrefix reports whether b starts with one of the prefixes.
func HasAnyPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if HasPrefix(b, prefix) {
			return true
		}
	}
	return false
}

// Contains reports whether b holds s.
func Contains(b []byte, s string) bool {
	// Converting a longer string to bytes would allocate, so the search is for its start.
	const longestOnStack = 32
	start := s[:min(len(s), longestOnStack)]
	for {
		i := bytes.Index(b, []byte(start))
		if i < 0 {
			return false
		}
		if HasPrefix(b[i:], s) {
			return true
		}
		b = b[i+1:]
	}
}

// Cut splits b around the first separator. Without one, all of b is before.
func Cut(b []byte, separator string) (before, after []byte, found bool) {
	return bytes.Cut(b, []byte(separator))
}

// CutByte is Cut for a separator of one byte.
func CutByte(b []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(b, separator); i >= 0 {
		return b[:i], b[i+1:], true
	}
	return b, nil, false
}

// CutLastByte splits b around the last separator. Without one, all of b is after.
func CutLastByte(b []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.LastIndexByte(b, separator); i >= 0 {
		return b[:i], b[i+1:], true
	}
	return nil, b, false
}

// CutPrefix returns b without prefix, or all of b if it starts otherwise.
func CutPrefix(b []byte, prefix string) (rest []byte, found bool) {
	if HasPrefix(b, prefix) {
		return b[len(prefix):], true
	}
	return b, false
}

// TrimPrefix is CutPrefix for a prefix that is optional.
func TrimPrefix(b []byte, prefix string) []byte {
	rest, _ := CutPrefix(b, prefix)
	return rest
}

// Between returns the text after the first opening and before the next
// closing, or nil if either is missing.
func Between(b []byte, opening, closing string) []byte {
	_, rest, _ := Cut(b, opening)
	if inside, _, found := Cut(rest, closing); found {
		return inside
	}
	return nil
}

// CutQuoted takes text that follows an opening quote, in JSON or Go syntax,
// and splits it at the closing one. The inside is still escaped.
func CutQuoted(b []byte) (inside, rest []byte, closed bool) {
	for i := 0; ; i++ {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			return b, nil, false
		}
		i += n
		if i == 0 || b[i-1] != '\\' {
			return b[:i], b[i+1:], true
		}
		backslashes := 0
		for backslashes < i && b[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return b[:i], b[i+1:], true
		}
	}
}

// TrimIndent removes leading spaces and tabs.
func TrimIndent(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t') {
		b = b[1:]
	}
	return b
}

// TrimEnd removes trailing spaces and carriage returns.
func TrimEnd(b []byte) []byte {
	for len(b) > 0 && (b[len(b)-1] == ' ' || b[len(b)-1] == '\r') {
		b = b[:len(b)-1]
	}
	return b
}

// TrimPagerMark removes what less, an editor or journalctl puts where it cut a line.
func TrimPagerMark(b []byte) (rest []byte, found bool) {
	for _, mark := range [...]string{">", "$", "…", "..."} {
		if HasSuffix(b, mark) {
			return b[:len(b)-len(mark)], true
		}
	}
	return b, false
}

// LeadingNumber parses the digits at the start of b. A number too large to
// compute with is given as math.MaxInt64/100.
func LeadingNumber(b []byte) (n int64, rest []byte) {
	i := 0
	for ; i < len(b) && IsDigit(b[i]); i++ {
		n = min(n*10+int64(b[i]-'0'), math.MaxInt64/100)
	}
	return n, b[i:]
}

// Spread turns a number into an index of so many bits, such that similar numbers lie far apart.
func Spread(n uint64, bits int) uint64 {
	// This is 2⁶⁴ over the golden ratio.
	return n * 0x9e3779b97f4a7c15 >> (64 - bits)
}

// MaxText is the most bytes of log text that one string in an event holds.
const MaxText = 1024

// Text is how log text becomes a string that may be kept. It masks the credentials in b, and copies at most MaxText bytes.
func Text(b []byte) string {
	// What follows the cut may show that a credential comes before it.
	b = credential.Mask(b[:min(len(b), 2*MaxText)])
	return string(b[:min(len(b), MaxText)])
}

// Recycle empties a buffer for reuse, and lets go of one that a rare long line has grown.
func Recycle(b []byte) []byte {
	if cap(b) > 64<<10 {
		return nil
	}
	return b[:0]
}
