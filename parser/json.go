package parser

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// object walks the members of a JSON object without allocating, which
// encoding/json cannot do. It checks the structure only as far as it needs to
// find where each value ends.
type object struct {
	rest []byte
	// key and value are still escaped. A string has lost its quotes.
	key, value []byte
	// closed is set once the closing brace was seen, and whole unless the line ends inside the value.
	closed, whole bool
}

// newObject takes text that starts with an opening brace.
func newObject(text []byte) object { return object{rest: text[1:]} }

// next moves to the next member. A string that the line cuts short is the last.
func (o *object) next() bool {
	rest := trimIndent(o.rest)
	if len(rest) > 0 && rest[0] == ',' {
		rest = trimIndent(rest[1:])
	}
	if len(rest) == 0 || rest[0] != '"' {
		o.closed = len(rest) > 0 && rest[0] == '}'
		return false
	}
	o.key, rest, _ = cutQuoted(rest[1:])
	if rest = trimIndent(rest); len(rest) == 0 || rest[0] != ':' {
		return false
	}
	if rest = trimIndent(rest[1:]); len(rest) > 0 && rest[0] == '"' {
		o.value, o.rest, o.whole = cutQuoted(rest[1:])
	} else {
		end := bareValueEnd(rest)
		o.value, o.rest, o.whole = rest[:end], rest[end:], end < len(rest)
	}
	return true
}

// bareValueEnd returns the length of a number, literal, array or object.
func bareValueEnd(b []byte) int {
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			_, rest, _ := cutQuoted(b[i+1:])
			i = len(b) - len(rest) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth < 0 {
				return i
			}
		case ',', ' ':
			if depth == 0 {
				return i
			}
		}
	}
	return len(b)
}

// cutQuoted takes text that follows an opening quote, in JSON or Go syntax,
// and splits it at the closing one.
func cutQuoted(b []byte) (inside, rest []byte, closed bool) {
	for i := 0; ; i++ {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			return b, nil, false
		}
		i += n
		backslashes := 0
		for backslashes < i && b[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return b[:i], b[i+1:], true
		}
	}
}

// unescape resolves the escapes of a JSON or Go string. If there are any, the
// result is built in *buffer, and is valid until that is used again.
func unescape(buffer *[]byte, b []byte) []byte {
	before, b, found := cutByte(b, '\\')
	if !found {
		return before
	}
	out := append(recycle(*buffer), before...)
	for len(b) > 0 {
		out, b = appendEscape(out, b)
		before, b, _ = cutByte(b, '\\')
		out = append(out, before...)
	}
	*buffer = out
	return out
}

// appendEscape resolves the escape whose backslash came just before b.
func appendEscape(out, b []byte) (extended, rest []byte) {
	const letters, controls = "nrtbfav", "\n\r\t\b\f\a\v"
	switch b[0] {
	case 'x':
		if r, ok := parseHex(b[1:], 2); ok {
			return append(out, byte(r)), b[3:]
		}
	case 'u':
		if r, ok := parseHex(b[1:], 4); ok {
			b = b[5:]
			if low, found := cutPrefix(b, `\u`); found && utf16.IsSurrogate(r) {
				second, _ := parseHex(low, 4)
				if pair := utf16.DecodeRune(r, second); pair != utf8.RuneError {
					r, b = pair, low[4:]
				}
			}
			return utf8.AppendRune(out, r), b
		}
	default:
		for i := range len(letters) {
			if b[0] == letters[i] {
				return append(out, controls[i]), b[1:]
			}
		}
	}
	return append(out, b[0]), b[1:]
}

func parseHex(b []byte, digits int) (r rune, ok bool) {
	if len(b) < digits {
		return 0, false
	}
	for _, c := range b[:digits] {
		switch {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case (c|0x20)-'a' < 6:
			r = r<<4 | rune((c|0x20)-'a'+10)
		default:
			return 0, false
		}
	}
	return r, true
}
