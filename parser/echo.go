package parser

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

const (
	echoWindow = 30 * time.Second
	maxEchoes  = 128
)

// echo remembers a line that counted. Its JSON is part of the checkpoint.
type echo struct {
	Key  string    `json:"key"`
	Time time.Time `json:"time"`
}

// isEcho reports whether a line repeats something that was already counted, and
// otherwise remembers it. what is a signal's value or a rule's name.
func (p *Parser) isEcho(role catalog.Echo, from Origin, what, subject string) bool {
	if role == "" || role == catalog.StandIn {
		return false
	}
	p.echoes = slices.DeleteFunc(p.echoes, func(e echo) bool { return from.Time.Sub(e.Time).Abs() > echoWindow })
	var buffer [128]byte
	key := append(buffer[:0], from.Emitter...)
	key = append(append(key, ' '), what...)
	key = append(append(key, ' '), subject...)
	earlier := slices.IndexFunc(p.echoes, func(e echo) bool { return e.Key == string(key) })
	if role == catalog.Trailing {
		return earlier >= 0
	}
	if earlier >= 0 {
		if role == catalog.Repeating && p.echoes[earlier].Time.Unix() == from.Time.Unix() {
			return true
		}
		p.echoes = slices.Delete(p.echoes, earlier, earlier+1)
	}
	if len(p.echoes) >= maxEchoes {
		p.echoes = slices.Delete(p.echoes, 0, 1)
	}
	p.echoes = append(p.echoes, echo{Key: string(key), Time: from.Time})
	return false
}
