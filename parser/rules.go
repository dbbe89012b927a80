package parser

import (
	"cmp"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/trace"
)

// ruleState is what applying the catalog needs. Its memory is reused from record to record.
type ruleState struct {
	// starts holds the start of every klog message of level info that can make an event, unless etcd logged it.
	starts  catalog.Starts
	matcher catalog.Matcher
	view    recordView
	// repeatIsSilent is set if the last record would make no event if it came again within its second.
	repeatIsSilent bool

	match       Match
	unexplained Unexplained
	text        []byte
}

// SetCatalog replaces Options.Catalog from the next record on.
func (p *Parser) SetCatalog(c *catalog.Catalog) {
	p.options.Catalog = cmp.Or(c, catalog.Builtin())
	p.rules.starts = *p.options.Catalog.StartsOutsideEtcd()
	p.rules.starts.Add(record.UnhandledError)
	for _, readers := range klogReaders {
		for _, r := range readers {
			p.rules.starts.Add(r.prefix)
		}
	}
}

// mayMakeEvent tells the fast path whether a klog record needs more than counting.
// It errs towards true, and is true for one that may open a trace or a multi-line value.
func (p *Parser) mayMakeEvent(severityLetter byte, message []byte) bool {
	if severityLetter != 'I' || len(message) < 3 || trace.MayStart(message) {
		return true
	}
	if last := message[len(message)-1]; last == '<' || last == '{' {
		return true
	}
	if message[0] == '"' {
		message = message[1:]
	}
	if !p.rules.starts.MayHave(message) {
		return false
	}
	return scan.HasPrefix(message, record.UnhandledError) || klogReaders.find(message) != nil || p.options.Catalog.MayMatch(message)
}

// applyRules makes the events of a record.
func (p *Parser) applyRules(r *record.Record) {
	p.rules.repeatIsSilent = false
	if p.current.who.foreign() {
		return
	}
	wasRead := p.applyReader(r)
	needsExplaining := !wasRead && r.Severity > record.Info
	if r.Severity == record.Info && !p.options.Catalog.MayMatch(r.Message) {
		return
	}
	view := p.viewOf(r)
	hits := p.applyCatalog(view)
	if needsExplaining && !p.rules.matcher.Explains(p.options.Catalog, view) {
		p.emitUnexplained(maskedView{view})
		return
	}
	p.rules.repeatIsSilent = !wasRead && areSilentOnRepeat(hits)
}

// applyRulesToTrace lets a user's rule count the header of a trace, which needs no explaining.
// No built-in rule may count one, since a client chooses much of its text.
func (p *Parser) applyRulesToTrace(header *record.Record) {
	p.rules.repeatIsSilent = false
	if p.options.Catalog.HasUserRules() && !p.current.who.foreign() && p.options.Catalog.MayMatch(header.Message) {
		p.applyCatalog(p.viewOf(header))
	}
}

// applyCatalog makes an event for each rule that counts the record, and returns those rules.
func (p *Parser) applyCatalog(view *recordView) []catalog.Hit {
	hits := p.rules.matcher.Match(p.options.Catalog, view)
	for _, hit := range hits {
		countedByClient := hit.Wording.Echo == catalog.StandIn && p.clientLogs
		if !countedByClient {
			p.emitMatch(hit, maskedView{view})
		}
	}
	return hits
}

func areSilentOnRepeat(hits []catalog.Hit) bool {
	for _, hit := range hits {
		if hit.Wording.Echo != catalog.Repeating {
			return false
		}
	}
	return true
}

func (p *Parser) emitMatch(hit catalog.Hit, view maskedView) {
	m := &p.rules.match
	*m = Match{Origin: p.origin(), Rule: hit.Rule, Subject: p.names.Get(hit.Subject(view)), Labels: m.Labels[:0]}
	var text []byte
	if hit.Rule.Signal == "" {
		m.Component = view.author()
		m.measure(hit, view)
		text = p.textOf(view)
		if hit.Wording.Quote != "" {
			text = hit.Quote(view)
		}
	} else {
		text = hit.Quote(view)
		m.Value = hit.Rule.ValueOf(text)
		if m.Value == "" {
			m.Value = orUnknown(m.Subject)
			m.Subject = ""
		}
	}
	if p.isEcho(hit.Wording.Echo, m.Origin, cmp.Or(m.Value, hit.Rule.Name), m.Subject) {
		return
	}
	m.Text = p.texts.Get(text)
	m.Took = hit.Took(view)
	m.Detail = matchDetail(m)
	p.emit(m)
}

// measure fills in what the rule's metric needs.
func (m *Match) measure(hit catalog.Hit, view maskedView) {
	measured := hit.Measure(view, m.Labels)
	for i, label := range measured.Labels {
		measured.Labels[i] = orUnknown(label)
	}
	m.Labels = measured.Labels
	m.Amount = measured.Value
	m.HasAmount = measured.HasValue
}

func (p *Parser) emitUnexplained(view maskedView) {
	if view.who.helper || view.isOfNodeAgent() {
		return
	}
	origin := p.origin()
	origin.Component = view.author()
	p.rules.unexplained = Unexplained{
		Origin:   origin,
		Severity: unexplainedSeverity(view.record),
		Caller:   orUnknown(p.names.Get(view.File())),
		Text:     p.textOf(view),
	}
	p.emit(&p.rules.unexplained)
}

// unexplainedSeverity is Fatal for the error with which every Kubernetes
// program exits, so that it is never overlooked, whatever the rules are.
func unexplainedSeverity(r *record.Record) Severity {
	if r.Severity == record.Error && string(r.Message) == "command failed" {
		return Fatal
	}
	return r.Severity
}

// textOf joins the message and its error. A long message leaves half the room to the error.
func (p *Parser) textOf(view maskedView) []byte {
	message := scan.TrimEnd(view.Message())
	cause := view.Cause()
	const separator = ": "
	room := scan.MaxText
	if len(cause) > 0 {
		room -= min(len(separator)+len(cause), scan.MaxText/2)
	}
	text := p.rules.text[:0]
	text = append(text, message[:min(len(message), room)]...)
	if len(text) > 0 && len(cause) > 0 {
		text = append(text, separator...)
	}
	text = append(text, cause[:min(len(cause), scan.MaxText-len(text))]...)
	p.rules.text = text
	return text
}

func orUnknown(name string) string { return cmp.Or(name, Unknown) }
