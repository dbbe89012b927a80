package parser

import (
	"slices"
	"time"
)

// echoRole is for happenings that are logged by one line, by another, or by
// the first and then the second, depending on version and circumstance.
type echoRole uint8

const (
	alone    echoRole = iota
	leading           // always counts
	trailing          // counts unless a leading line about the same subject came just before
)

const (
	echoWindow = 30 * time.Second
	maxEchoes  = 128
)

// echo remembers a leading line.
type echo struct {
	Key  string    `json:"key"`
	Time time.Time `json:"time"`
}

// isEcho reports whether s repeats a happening that was already counted.
func (p *Parser) isEcho(role echoRole, s *Signal) bool {
	if role == alone {
		return false
	}
	key := s.Emitter + " " + s.Value + " " + s.Subject
	p.echoes = slices.DeleteFunc(p.echoes, func(e echo) bool {
		return s.Time.Sub(e.Time).Abs() > echoWindow || role == leading && e.Key == key
	})
	if role == trailing {
		return slices.ContainsFunc(p.echoes, func(e echo) bool { return e.Key == key })
	}
	if len(p.echoes) >= maxEchoes {
		p.echoes = slices.Delete(p.echoes, 0, 1)
	}
	p.echoes = append(p.echoes, echo{Key: key, Time: s.Time})
	return false
}
