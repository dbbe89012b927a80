package audit

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

const (
	// maxString is how much of each string a Shrinker keeps.
	maxString = 2 * scan.MaxText
	// maxShrunk is how much of an event a Shrinker keeps. Only thousands of annotations reach it.
	maxShrunk = 1 << 20
	// maxDepth is the deepest level that Decode reads: a member of an object in the event.
	maxDepth = 2
)

// Shrinker takes an event of any length in pieces, and keeps what Decode needs.
// That includes the times and annotations, which come after the bodies. It
// empties the bodies and whatever else is nested deeply, and shortens long strings.
type Shrinker struct {
	kept []byte
	// frame counts the bytes that are still to come before the event.
	frame int
	place place
	depth int
	// dropFrom is the depth of the array or object that is being emptied, or 0.
	dropFrom int
	// stringLength counts the bytes that were kept of the current string.
	stringLength int
}

// place is where in the JSON text the next byte stands.
type place uint8

const (
	betweenStrings place = iota
	inString
	afterBackslash
)

// NewShrinker is for a line whose event starts at this index. What comes before is kept as it is.
func NewShrinker(start int) *Shrinker { return &Shrinker{frame: start} }

// Add takes the next piece of the line.
func (s *Shrinker) Add(piece []byte) {
	frame := min(s.frame, len(piece))
	s.kept = append(s.kept, piece[:frame]...)
	s.frame -= frame
	for _, c := range piece[frame:] {
		switch s.place {
		case betweenStrings:
			s.takeStructure(c)
		case inString:
			s.takeText(c)
		case afterBackslash:
			s.place = inString
			if s.stringLength < maxString {
				s.keep('\\', c)
				s.stringLength += 2
			}
		}
	}
}

// Bytes returns what was kept. Its event is not Closed if the pieces did not make a whole one.
func (s *Shrinker) Bytes() []byte { return s.kept }

func (s *Shrinker) takeText(c byte) {
	switch {
	case c == '\\':
		s.place = afterBackslash
	case c == '"':
		s.place = betweenStrings
		s.keep(c)
	case s.dropFrom == 0 && s.stringLength < maxString:
		s.keep(c)
		s.stringLength++
	}
}

func (s *Shrinker) takeStructure(c byte) {
	switch c {
	case ' ', '\t':
	case '"':
		s.place = inString
		s.stringLength = 0
		s.keep(c)
	case '{', '[':
		s.depth++
		drop := s.dropFrom == 0 && (s.depth > maxDepth || s.bodyFollows())
		s.keep(c)
		if drop {
			s.dropFrom = s.depth
		}
	case '}', ']':
		if s.depth == s.dropFrom {
			s.dropFrom = 0
		}
		s.depth--
		s.keep(c)
	default:
		s.keep(c)
	}
}

func (s *Shrinker) bodyFollows() bool {
	return scan.HasSuffix(s.kept, `"requestObject":`) || scan.HasSuffix(s.kept, `"responseObject":`)
}

func (s *Shrinker) keep(text ...byte) {
	if s.dropFrom == 0 && len(s.kept) < maxShrunk {
		s.kept = append(s.kept, text...)
	}
}
