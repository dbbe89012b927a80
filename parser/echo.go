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

// isEcho reports whether a line repeats a happening that was already counted.
// The happening is a signal's value or a rule's name.
func (p *Parser) isEcho(role catalog.Echo, from Origin, happening, subject string) bool {
	if role == "" || role == catalog.StandIn {
		return false
	}
	p.echoes = slices.DeleteFunc(p.echoes, func(e echo) bool { return from.Time.Sub(e.Time).Abs() > echoWindow })
	var buffer [128]byte
	key := append(buffer[:0], from.Emitter...)
	key = append(append(key, ' '), happening...)
	key = append(append(key, ' '), subject...)
	earlier := slices.IndexFunc(p.echoes, func(e echo) bool { return e.Key == string(key) })
	switch {
	case role == catalog.Trailing:
		return earlier >= 0
	case earlier < 0:
	case role == catalog.Repeating && p.echoes[earlier].Time.Unix() == from.Time.Unix():
		return true
	default:
		p.echoes = slices.Delete(p.echoes, earlier, earlier+1)
	}
	if len(p.echoes) >= maxEchoes {
		p.echoes = slices.Delete(p.echoes, 0, 1)
	}
	p.echoes = append(p.echoes, echo{Key: string(key), Time: from.Time})
	return false
}
