package jsonscan

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Unescape resolves the escapes of a JSON or Go string. If there are any, the
// result is built in *buffer, and is valid until that is used again.
func Unescape(buffer *[]byte, b []byte) []byte {
	before, b, found := scan.CutByte(b, '\\')
	if !found {
		return before
	}
	out := append(scan.Recycle(*buffer), before...)
	for len(b) > 0 {
		out, b = appendEscape(out, b)
		before, b, _ = scan.CutByte(b, '\\')
		out = append(out, before...)
	}
	*buffer = out
	return out
}

// appendEscape resolves the escape whose backslash came just before b. One
// that it does not know stands for its first byte.
func appendEscape(out, b []byte) (extended, rest []byte) {
	const letters, controls = "nrtbfav", "\n\r\t\b\f\a\v"
	switch b[0] {
	case '"', '\\':
	case 'x':
		if r, ok := parseHex(b[1:], 2); ok {
			return append(out, byte(r)), b[3:]
		}
	case 'u':
		if r, ok := parseHex(b[1:], 4); ok {
			r, rest = joinSurrogates(r, b[5:])
			return utf8.AppendRune(out, r), rest
		}
	default:
		if i := strings.IndexByte(letters, b[0]); i >= 0 {
			return append(out, controls[i]), b[1:]
		}
	}
	return append(out, b[0]), b[1:]
}

// joinSurrogates takes the escape at the start of b too, if it is the second half of first.
func joinSurrogates(first rune, b []byte) (r rune, rest []byte) {
	digits, found := scan.CutPrefix(b, `\u`)
	if !found || !utf16.IsSurrogate(first) {
		return first, b
	}
	second, _ := parseHex(digits, 4)
	pair := utf16.DecodeRune(first, second)
	if pair == utf8.RuneError {
		return first, b
	}
	return pair, digits[4:]
}

func parseHex(b []byte, digits int) (r rune, ok bool) {
	if len(b) < digits {
		return 0, false
	}
	for _, c := range b[:digits] {
		switch {
		case scan.IsDigit(c):
			r = r*16 + rune(c-'0')
		case 'a' <= c && c <= 'f':
			r = r*16 + rune(c-'a') + 10
		case 'A' <= c && c <= 'F':
			r = r*16 + rune(c-'A') + 10
		default:
			return 0, false
		}
	}
	return r, true
}
