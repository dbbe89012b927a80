// Package jsonscan reads the members of a JSON object in place.
//
// It stands in for encoding/json on log lines for two reasons: it reads a line
// that was cut short as far as it goes, and it does not allocate, which
// BenchmarkObject shows to be many times faster.
package jsonscan

import (
	"bytes"
	"iter"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Kind is the type of a member's value.
type Kind uint8

// A Literal is a number, true, false or null.
const (
	Literal Kind = iota
	String
	Array
	Nested
)

// Object walks the members of a JSON object. It checks the structure only as
// far as it needs to find where each value ends.
type Object struct {
	// Key and Value are those of the current member, and are still escaped. A
	// String has lost its quotes. A Nested value can be given to NewObject.
	Key, Value []byte
	Kind       Kind
	// Whole is false if the text ends inside Value.
	Whole bool
	// Closed is set once Next has reached the closing brace.
	Closed bool

	rest []byte
}

// NewObject takes text that starts with an opening brace. Other text has no members.
func NewObject(text []byte) Object {
	if len(text) == 0 || text[0] != '{' {
		return Object{}
	}
	return Object{rest: text[1:]}
}

// Resume takes the end of an object's text, from where Unread said that a walk had got to.
func Resume(unread []byte) Object { return Object{rest: unread} }

// Next moves to the next member, and reports whether there is one.
func (o *Object) Next() bool { return o.next(false) }

// NextOrEnter is Next, except that it steps into a Nested value and leaves Value
// empty. Next then walks that object's members, until Leave is called. This
// reads them once, where NewObject would read them a second time.
func (o *Object) NextOrEnter() bool { return o.next(true) }

// Leave skips the rest of the object that NextOrEnter stepped into.
func (o *Object) Leave() {
	more := !o.Closed
	for more {
		more = o.Next()
	}
	if o.Closed {
		o.rest = o.rest[1:]
	} else {
		o.rest = nil
	}
	o.Closed = false
}

// Skip moves past text, if exactly that comes next. It is for text in a known
// layout, and text must end between two members or after an object's opening brace.
func (o *Object) Skip(text string) bool {
	found := scan.HasPrefix(o.rest, text)
	if found {
		o.rest = o.rest[len(text):]
	}
	return found
}

// TakeString is Skip for a member whose text up to its value is opening, such as
// `,"verb":"`. It returns the value, or nil if that member is not next or not whole.
func (o *Object) TakeString(opening string) []byte {
	// This much is inlined, so the compiler knows what it compares with.
	if len(o.rest) > len(opening) && string(o.rest[:len(opening)]) == opening {
		return o.takeStringAt(len(opening))
	}
	return nil
}

func (o *Object) takeStringAt(start int) []byte {
	text := o.rest
	// Most strings hold no quote, and so need no further call.
	end := start + bytes.IndexByte(text[start:], '"')
	if end < start || text[end-1] == '\\' {
		end = closingQuote(text, start)
	}
	if end == len(text) {
		return nil
	}
	o.rest = text[end+1:]
	return text[start:end]
}

// TakeNumber is TakeString for an opening that ends with a colon, and a value of only digits.
func (o *Object) TakeNumber(opening string) []byte {
	if !scan.HasPrefix(o.rest, opening) {
		return nil
	}
	text := o.rest[len(opening):]
	_, rest := scan.LeadingNumber(text)
	if len(rest) == len(text) || !scan.HasPrefix(rest, "}") && !scan.HasPrefix(rest, ",") {
		return nil
	}
	o.rest = rest
	return text[:len(text)-len(rest)]
}

// TakeArray is TakeString for an opening that ends with a bracket. The value includes both brackets.
func (o *Object) TakeArray(opening string) []byte {
	if !scan.HasPrefix(o.rest, opening) {
		return nil
	}
	text := o.rest[len(opening)-1:]
	end := bareValueEnd(text)
	if end == len(text) {
		return nil
	}
	o.rest = text[end:]
	return text[:end]
}

// Unread returns the text after the current member.
func (o *Object) Unread() []byte { return o.rest }

// next works with indexes, which is much faster here than taking slices.
func (o *Object) next(enter bool) bool {
	text := o.rest
	if scan.HasPrefix(text, "}") {
		o.Closed = true
		return false
	}
	i := skipSpace(text, 0)
	if i < len(text) && text[i] == ',' {
		i = skipSpace(text, i+1)
	}
	if i == len(text) || text[i] != '"' {
		o.rest = text[i:]
		o.Closed = scan.HasPrefix(o.rest, "}")
		return false
	}
	end := closingQuote(text, i+1)
	o.Key = text[i+1 : end]
	i = skipSpace(text, end+1)
	if i >= len(text) || text[i] != ':' {
		return false
	}
	i = skipSpace(text, i+1)
	if i < len(text) && text[i] == '"' {
		end = closingQuote(text, i+1)
		o.Kind = String
		o.Value = text[i+1 : end]
		o.Whole = end < len(text)
		o.rest = text[min(end+1, len(text)):]
		return true
	}
	o.takeBareValue(text[i:], enter)
	return true
}

func (o *Object) takeBareValue(text []byte, enter bool) {
	o.Kind = bareKind(text)
	if enter && o.Kind == Nested {
		o.Value = nil
		o.rest = text[1:]
		return
	}
	end := bareValueEnd(text)
	o.Value = text[:end]
	o.Whole = end < len(text)
	o.rest = text[end:]
}

// Elements yields the elements of an array as they stand. Other text has none.
func Elements(array []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		rest, more := scan.CutPrefix(array, "[")
		for more {
			rest = rest[skipSpace(rest, 0):]
			end := bareValueEnd(rest)
			if end == 0 || !yield(rest[:end]) {
				return
			}
			rest, more = scan.CutPrefix(rest[skipSpace(rest, end):], ",")
		}
	}
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// closingQuote returns the index of the quote that ends the string whose text starts at start, or len(text).
func closingQuote(text []byte, start int) int {
	end := start + bytes.IndexByte(text[start:], '"')
	if end >= start && text[end-1] != '\\' {
		return end
	}
	inside, _, _ := scan.CutQuoted(text[start:])
	return start + len(inside)
}

func bareKind(value []byte) Kind {
	switch {
	case scan.HasPrefix(value, "["):
		return Array
	case scan.HasPrefix(value, "{"):
		return Nested
	default:
		return Literal
	}
}

// bareValueEnd returns the length of a value that is not a string.
func bareValueEnd(b []byte) int {
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			i = closingQuote(b, i+1)
		case '[', '{':
			depth++
		case ']', '}':
			if depth == 0 {
				return i
			}
			depth--
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return len(b)
}
