package parser

import (
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// rule makes an event of the records whose message starts with prefix.
// Anchoring is what keeps client text further along a line, and one
// component's echo of another's error, from counting.
type rule struct {
	prefix string
	// exact makes prefix the whole message.
	exact bool
	// holds must also be in the message, if it is set.
	holds string

	// A rule with a kind makes a Signal. Its Value is fixed, or is the first of
	// reasons that fits the attribute errorKey, or else the message.
	kind     SignalKind
	value    string
	reasons  []reason
	errorKey string
	// subject finds the Signal's Subject. For a kind with open values, that is its Value.
	subject func(p *Parser, r *record.Record) []byte
	// role marks lines that come in pairs; see isEcho.
	role echoRole

	// Any other event is made by parse.
	parse func(p *Parser, r *record.Record)
}

// fits also takes a quoted message that has not been cut from its attributes.
func (r *rule) fits(message []byte) bool {
	n := len(r.prefix)
	return len(message) >= n && message[n-1] == r.prefix[n-1] && string(message[:n]) == r.prefix &&
		(!r.exact || len(message) == n || message[n] == '"')
}

// reason is a value and the phrases that give it.
type reason struct {
	value   string
	phrases []string
}

const otherReason = "other"

func classify(reasons []reason, text []byte) string {
	for _, r := range reasons {
		if slices.ContainsFunc(r.phrases, func(phrase string) bool { return scan.Contains(text, phrase) }) {
			return r.value
		}
	}
	return otherReason
}

// ruleIndex finds rules by the first byte of a message, so that most records
// are compared with none. It is built once and never changed.
type ruleIndex [256][]*rule

func indexRules(rules []rule) *ruleIndex {
	var index ruleIndex
	for i := range rules {
		first := rules[i].prefix[0]
		index[first] = append(index[first], &rules[i])
	}
	return &index
}

var (
	klogIndex = indexRules(klogRules)
	etcdIndex = indexRules(etcdRules)
)

// Values lists every Value that a signal of this kind can have. It is nil for
// the kinds whose values come from the log.
func (k SignalKind) Values() []string {
	var values []string
	for _, r := range slices.Concat(klogRules, etcdRules) {
		if r.kind != k {
			continue
		}
		for _, reason := range r.reasons {
			values = append(values, reason.value)
		}
		if r.reasons != nil {
			values = append(values, otherReason)
		} else if r.value != "" {
			values = append(values, r.value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// applyRules runs every rule that fits the record.
func (p *Parser) applyRules(r *record.Record) {
	if len(r.Message) == 0 || p.current.who.foreign() {
		return
	}
	index := klogIndex
	if r.Format == record.Zap || r.Format == record.Capnslog {
		index = etcdIndex
	}
	for _, rule := range index[r.Message[0]] {
		if !rule.fits(r.Message) {
			continue
		}
		r.Resolve()
		switch {
		case rule.holds != "" && !scan.Contains(r.Message, rule.holds):
		case rule.parse != nil:
			rule.parse(p, r)
		default:
			p.signal(rule, r)
		}
	}
}

func (p *Parser) signal(rule *rule, r *record.Record) {
	// The libraries that log these are in every component, so where the
	// component is certain it has the last word.
	if who := p.current.who; rule.kind == APIServerEvent && who.named && who.component != APIServer {
		return
	}
	var subject []byte
	if rule.subject != nil {
		if subject = rule.subject(p, r); subject == nil {
			return
		}
	}
	s := Signal{Origin: p.origin(), Kind: rule.kind, Value: rule.value, Subject: p.names.Get(subject)}
	detail := r.Message
	if rule.errorKey != "" {
		if cause := r.Attr(rule.errorKey); len(cause) > 0 {
			detail = cause
		}
	}
	switch {
	case rule.reasons != nil:
		s.Value = classify(rule.reasons, detail)
	case rule.value == "":
		s.Value, s.Subject = orUnknown(s.Subject), ""
	}
	if !p.isEcho(rule.role, &s) {
		s.Text = scan.Text(detail)
		s.Detail = signalDetail(&s)
		p.emit(new(s))
	}
}

func orUnknown(name string) string {
	if name == "" {
		return Unknown
	}
	return name
}

// unnamed is the subject of a line that counts though it does not say, or was
// cut before it said, what it is about. A nil subject rejects the line.
func unnamed(subject []byte) []byte {
	if subject == nil {
		return []byte{}
	}
	return subject
}

// subjectBetween finds the subject in the message.
func subjectBetween(opening, closing string) func(*Parser, *record.Record) []byte {
	return func(_ *Parser, r *record.Record) []byte { return unnamed(scan.Between(r.Message, opening, closing)) }
}

// subjectAfter takes the rest of the message, or else an attribute.
func subjectAfter(opening, key string) func(*Parser, *record.Record) []byte {
	return func(p *Parser, r *record.Record) []byte {
		if _, rest, found := scan.Cut(r.Message, opening); found {
			return scan.TrimEnd(rest)
		}
		return unnamed(r.Attr(key))
	}
}

// mayStartEvent holds the first two bytes of every message that a rule may fit. It is never changed.
var mayStartEvent = func() (starts [128][128]bool) {
	starts[record.UnhandledError[0]][record.UnhandledError[1]] = true
	for _, rule := range klogRules {
		for second := range starts {
			if len(rule.prefix) == 1 || rule.prefix[1] == byte(second) {
				starts[rule.prefix[0]][second] = true
			}
		}
	}
	return starts
}()

// mayMakeEvent tells the fast path whether a klog message needs more than counting.
// It errs towards true, and is true for one that may open a trace or a multi-line value.
func mayMakeEvent(message []byte) bool {
	if len(message) < 3 || message[len(message)-1] == '<' || trace.MayStart(message) {
		return true
	}
	if message[0] == '"' {
		message = message[1:]
	}
	if !mayStartEvent[message[0]&127][message[1]&127] {
		return false
	}
	for _, rule := range klogIndex[message[0]] {
		if rule.fits(message) {
			return true
		}
	}
	return message[0] == record.UnhandledError[0] && scan.HasPrefix(message, record.UnhandledError)
}
