package analyze

import (
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// overlap counts a record once in a sosreport, which holds it in the whole
// journal, in that of its unit and in syslog, each framed in its own way. Of one
// program on one host, a time that another log has covered is a repeat.
type overlap struct {
	origin  input.Origin
	log     string
	covered map[hostProgram][]coverage
}

type hostProgram struct {
	origin    input.Origin
	emitter   string
	component parser.Component
}

type coverage struct {
	log         string
	first, last time.Time
}

func (o *overlap) begin(f *input.File) { o.origin, o.log = f.Origin, f.Log }

// possible reports whether the current log could repeat another.
func (o *overlap) possible() bool {
	for program, list := range o.covered {
		if program.origin == o.origin && (len(list) > 1 || list[0].log != o.log) {
			return true
		}
	}
	return false
}

// check returns the log that an event belongs to, which is the first that showed its program.
func (o *overlap) check(event parser.Event) (owner string, repeat bool) {
	from := event.From()
	// With neither a pod nor an emitter, two logs could be those of two programs.
	if o.origin.Host == "" || o.origin.Pod == "" && from.Emitter == "" {
		return o.log, false
	}
	program := hostProgram{o.origin, from.Emitter, from.Component}
	// The journal may give the host's full name, and syslog its short one.
	if host, name, found := strings.Cut(from.Emitter, " "); found && strings.Contains(host, ".") {
		program.emitter = host[:strings.IndexByte(host, '.')] + " " + name
	}
	tally, isTally := event.(*parser.Tally)
	list := o.covered[program]
	if owner = o.log; len(list) > 0 {
		owner = list[0].log
	}
	var own *coverage
	for i := range list {
		if c := &list[i]; c.log == o.log {
			own = c
		} else {
			repeat = repeat || !from.Time.Before(c.first) && !from.Time.After(c.last)
		}
	}
	switch {
	case !isTally:
	case own == nil:
		if o.covered == nil {
			o.covered = map[hostProgram][]coverage{}
		}
		o.covered[program] = append(list, coverage{o.log, tally.First, tally.Time})
	case tally.First.Before(own.first):
		own.first = tally.First
	case tally.Time.After(own.last):
		own.last = tally.Time
	}
	return owner, repeat
}
