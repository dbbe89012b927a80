package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns a copy of text without anything that is not printable, such as
// an escape or a bidi control. It shortens text in the middle, because errors
// end with their cause.
func Printable(text string, limit int) string {
	if !IsPrintableASCII(text) {
		text = strings.Map(printableRune, text)
	}
	if len(text) <= limit {
		return strings.Clone(text)
	}
	half := (limit - len("…")) / 2
	return strings.ToValidUTF8(text[:half]+"…"+text[len(text)-half:], "")
}

// IsPrintableASCII reports whether text is safe to show as it is.
func IsPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func printableRune(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return ' '
	case !unicode.IsPrint(r):
		return utf8.RuneError
	default:
		return r
	}
}
