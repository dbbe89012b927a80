package analyze

import (
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// overlap counts a record once in a bundle that holds it several times, each
// framed in its own way: in a journal and in syslog, or in a pod's files and in
// the output of kubectl logs. A record is a repeat if another log
// of the same program has already covered its time.
type overlap struct {
	// covered holds the coverages of each bundle, in the order in which they began.
	covered map[string][]*coverage

	// The rest is about the current file.
	origin input.Origin
	log    string
	// programs caches what covered says of the programs in it.
	programs map[program]*programLogs
}

// program is one writer of records in a bundle.
type program struct {
	pod, emitter string
	component    parser.Component
}

// coverage is the time for which one log holds a program's records.
type coverage struct {
	program program
	log     string
	facts.Interval
}

// programLogs are the logs that hold one program's records.
type programLogs struct {
	// owner is the first of them. All the program's records count under that log's name.
	owner  string
	own    *coverage
	others []*coverage
}

// maxCoverages bounds the programs of one bundle. The records of further ones always count.
const maxCoverages = 4096

func (o *overlap) begin(f *input.File) {
	o.origin = f.Origin
	o.log = f.Log
	o.programs = map[program]*programLogs{}
}

// possible reports whether the current log could repeat another.
func (o *overlap) possible() bool {
	for _, c := range o.covered[o.origin.Host] {
		if c.log != o.log && (c.program.pod == o.origin.Pod || o.origin.AnyPod) {
			return true
		}
	}
	return false
}

// check returns the log that an event belongs to, and whether it has counted already.
func (o *overlap) check(event parser.Event) (owner string, isRepeat bool) {
	from := event.From()
	// With neither a pod nor an emitter, two logs could be those of two programs.
	isIdentified := o.origin.Pod != "" || o.origin.AnyPod || from.Emitter != ""
	if o.origin.Host == "" || !isIdentified {
		return o.log, false
	}
	r := o.logsOf(program{pod: o.origin.Pod, emitter: from.Emitter, component: from.Component})
	at := facts.At(from.Time)
	for _, other := range r.others {
		if !at.IsZero() && other.Start <= at.Start && at.End <= other.End {
			return r.owner, true
		}
	}
	r.own.Interval = r.own.Cover(at)
	if tally, ok := event.(*parser.Tally); ok {
		r.own.Interval = r.own.Cover(facts.At(tally.First))
	}
	if o.origin.AnyPod {
		// What no other log has covered may be that of any pod.
		return o.log, false
	}
	return r.owner, false
}

func (o *overlap) logsOf(p program) *programLogs {
	if known := o.programs[p]; known != nil {
		return known
	}
	r := &programLogs{}
	wanted := p
	wanted.emitter = withShortHost(p.emitter)
	bundle := o.covered[o.origin.Host]
	for _, c := range bundle {
		isSame := c.program == wanted
		couldBeSame := o.origin.AnyPod && c.program.pod != "" && c.program.component == p.component
		switch {
		case isSame && c.log == o.log:
			r.own = c
		case isSame && !o.origin.AnyPod, couldBeSame:
			r.others = append(r.others, c)
		default:
			continue
		}
		if r.owner == "" {
			r.owner = c.log
		}
	}
	if r.owner == "" {
		r.owner = o.log
	}
	if r.own == nil {
		r.own = &coverage{program: wanted, log: o.log}
		if len(bundle) < maxCoverages {
			o.covered[o.origin.Host] = append(bundle, r.own)
		}
	}
	if len(o.programs) < maxCoverages {
		o.programs[p] = r
	}
	return r
}

// withShortHost allows for a journal that gives the host's full name where syslog gives its short one.
func withShortHost(emitter string) string {
	host, name, found := strings.Cut(emitter, " ")
	if !found {
		return emitter
	}
	short, _, _ := strings.Cut(host, ".")
	return short + " " + name
}
