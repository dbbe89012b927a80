package parser

import (
	"bytes"
	"math"
	"time"
)

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

func hasSuffix(b []byte, suffix string) bool {
	return len(b) >= len(suffix) && string(b[len(b)-len(suffix):]) == suffix
}

func hasAnyPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if hasPrefix(b, prefix) {
			return true
		}
	}
	return false
}

func contains(b []byte, s string) bool { return bytes.Contains(b, []byte(s)) }

func cut(b []byte, separator string) (before, after []byte, found bool) {
	return bytes.Cut(b, []byte(separator))
}

func cutByte(b []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(b, separator); i >= 0 {
		return b[:i], b[i+1:], true
	}
	return b, nil, false
}

func cutLastByte(b []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.LastIndexByte(b, separator); i >= 0 {
		return b[:i], b[i+1:], true
	}
	return nil, b, false
}

func cutPrefix(b []byte, prefix string) (rest []byte, found bool) {
	if hasPrefix(b, prefix) {
		return b[len(prefix):], true
	}
	return b, false
}

// between returns the text after the first opening and before the next
// closing, or nil if either is missing.
func between(b []byte, opening, closing string) []byte {
	_, rest, _ := cut(b, opening)
	if inside, _, found := cut(rest, closing); found {
		return inside
	}
	return nil
}

func trimIndent(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t') {
		b = b[1:]
	}
	return b
}

func trimEnd(b []byte) []byte {
	for len(b) > 0 && (b[len(b)-1] == ' ' || b[len(b)-1] == '\r') {
		b = b[:len(b)-1]
	}
	return b
}

// trimPagerMark removes what less, an editor or journalctl puts where it cut a line.
func trimPagerMark(b []byte) (rest []byte, found bool) {
	for _, mark := range [...]string{">", "$", "…", "..."} {
		if hasSuffix(b, mark) {
			return b[:len(b)-len(mark)], true
		}
	}
	return b, false
}

// leadingNumber parses the digits at the start of b. It saturates.
func leadingNumber(b []byte) (n int64, rest []byte) {
	i := 0
	for ; i < len(b) && isDigit(b[i]); i++ {
		n = min(n*10+int64(b[i]-'0'), math.MaxInt64/100)
	}
	return n, b[i:]
}

// Anything longer comes from a damaged line or a suspended machine, and would
// swamp every sum that it joined.
const (
	maxCallDuration  = time.Hour
	maxTraceDuration = 24 * time.Hour
)

// parseDuration parses a Go duration from zero to limit.
func parseDuration(b []byte, limit time.Duration) (time.Duration, bool) {
	// Under a minute, Go prints one unit. That is nearly always, and needs no allocation.
	if whole, rest := leadingNumber(b); len(rest) < len(b) && whole < 1e6 {
		d := time.Duration(whole) * time.Millisecond
		if string(rest) == "ms" {
			return d, d <= limit
		}
		d = 0
		switch fraction, unit := parseFraction(rest); string(unit) {
		case "ms":
			d = time.Duration(whole)*time.Millisecond + fraction/1e3
		case "s":
			d = time.Duration(whole)*time.Second + fraction
		}
		if d > 0 {
			return d, d <= limit
		}
	}
	if len(b) > 32 {
		return 0, false
	}
	d, err := time.ParseDuration(string(b))
	return d, err == nil && d >= 0 && d <= limit
}

// text copies log text into an event.
func text(b []byte) string { return string(b[:min(len(b), maxText)]) }

// recycle empties a buffer, and lets go of one that a rare long line has grown.
func recycle(b []byte) []byte {
	if cap(b) > 64<<10 {
		return nil
	}
	return b[:0]
}

// slot is a cheap hash, for caches in which a collision costs only time.
func slot(b []byte) uint {
	if len(b) == 0 {
		return 0
	}
	return uint(len(b))*41 + uint(b[0])*13 + uint(b[len(b)/2])*5 + uint(b[len(b)-1])
}

// interner spares the allocation of names that recur, such as webhooks and clients.
type interner [256]string

func (in *interner) get(b []byte) string {
	name := &in[slot(b)%uint(len(in))]
	if *name != string(b) {
		*name = text(b)
	}
	return *name
}
