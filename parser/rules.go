package parser

import "slices"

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
	subject func(p *Parser, r *record) []byte
	// role marks lines that come in pairs; see isEcho.
	role echoRole

	// Any other event is made by parse.
	parse func(p *Parser, r *record)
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
		if slices.ContainsFunc(r.phrases, func(phrase string) bool { return contains(text, phrase) }) {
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
func (p *Parser) applyRules(r *record) {
	if len(r.message) == 0 || p.current.who.foreign() {
		return
	}
	index := klogIndex
	if r.format == zapJSON || r.format == capnslog {
		index = etcdIndex
	}
	for _, rule := range index[r.message[0]] {
		if !rule.fits(r.message) {
			continue
		}
		p.resolve(r)
		switch {
		case rule.holds != "" && !contains(r.message, rule.holds):
		case rule.parse != nil:
			rule.parse(p, r)
		default:
			p.signal(rule, r)
		}
	}
}

func (p *Parser) signal(rule *rule, r *record) {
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
	s := Signal{Origin: p.origin(), Kind: rule.kind, Value: rule.value, Subject: p.names.get(subject)}
	detail := r.message
	if rule.errorKey != "" {
		if cause := p.attr(r, rule.errorKey); len(cause) > 0 {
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
		s.Text = text(detail)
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
func subjectBetween(opening, closing string) func(*Parser, *record) []byte {
	return func(_ *Parser, r *record) []byte { return unnamed(between(r.message, opening, closing)) }
}

// subjectAfter takes the rest of the message, or else an attribute.
func subjectAfter(opening, key string) func(*Parser, *record) []byte {
	return func(p *Parser, r *record) []byte {
		if _, rest, found := cut(r.message, opening); found {
			return trimEnd(rest)
		}
		return unnamed(p.attr(r, key))
	}
}
