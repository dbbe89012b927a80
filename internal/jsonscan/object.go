// Package jsonscan reads the members of a JSON object in place.
//
// It stands in for encoding/json on log lines for two reasons: it reads a line
// that was cut short as far as it goes, and it does not allocate, which
// BenchmarkObject shows to be many times faster.
package jsonscan

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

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

// Next moves to the next member, and reports whether there is one.
func (o *Object) Next() bool { return o.next(false) }

// NextOrEnter is Next, except that it steps into a Nested value and leaves Value
// empty. Next then walks that object's members, until Leave is called. This
// reads them once, where NewObject would read them a second time.
func (o *Object) NextOrEnter() bool { return o.next(true) }

// Leave skips the rest of the object that NextOrEnter stepped into.
func (o *Object) Leave() {
	for more := !o.Closed; more; {
		more = o.Next()
	}
	if o.Closed {
		o.rest = o.rest[1:]
	} else {
		o.rest = nil
	}
	o.Closed = false
}

// Unread returns the length of the text after the current member.
func (o *Object) Unread() int { return len(o.rest) }

func (o *Object) next(enter bool) bool {
	rest := scan.TrimIndent(o.rest)
	if scan.HasPrefix(rest, ",") {
		rest = scan.TrimIndent(rest[1:])
	}
	if !scan.HasPrefix(rest, `"`) {
		o.Closed = scan.HasPrefix(rest, "}")
		o.rest = rest
		return false
	}
	o.Key, rest, _ = scan.CutQuoted(rest[1:])
	rest = scan.TrimIndent(rest)
	if !scan.HasPrefix(rest, ":") {
		return false
	}
	rest = scan.TrimIndent(rest[1:])
	if scan.HasPrefix(rest, `"`) {
		o.Kind = String
		o.Value, o.rest, o.Whole = scan.CutQuoted(rest[1:])
		return true
	}
	o.Kind = bareKind(rest)
	if enter && o.Kind == Nested {
		o.Value, o.rest = nil, rest[1:]
		return true
	}
	end := bareValueEnd(rest)
	o.Value, o.rest = rest[:end], rest[end:]
	o.Whole = end < len(rest)
	return true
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
			_, rest, _ := scan.CutQuoted(b[i+1:])
			i = len(b) - len(rest) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth == 0 {
				return i
			}
			depth--
		case ',', ' ':
			if depth == 0 {
				return i
			}
		}
	}
	return len(b)
}
