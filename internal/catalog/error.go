package catalog

import "fmt"

// Position is a line of a rule file. Line is 0 for the file as a whole.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Error is why a rule file does not load.
type Error struct {
	Position Position
	Cause    string
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Cause }

// errorAt blames the line of a key, given as a path such as "metric.labels" or
// "also.0.pattern". For a key that the rule lacks, it blames the rule's first line.
func (k *Kind) errorAt(key, format string, args ...any) error {
	position := k.Position
	if line, found := k.keyLines[key]; found {
		position.Line = line
	}
	cause := fmt.Sprintf(format, args...)
	if k.Name != "" {
		cause = fmt.Sprintf("rule %.*q: %s", maxNameLength, k.Name, cause)
	}
	return &Error{Position: position, Cause: cause}
}
