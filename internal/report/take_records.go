package report

import (
	"cmp"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// problemEvent is the kind of an EventRow that sums up a rule's matches.
const problemEvent = "problem"

// countMatch adds to the events, in a row whose group is the rule.
func (b *Builder) countMatch(e *parser.Match, o *occurrence) {
	rule := e.Rule
	o.text = e.Text
	event := key{group: rule.Name, kind: rule.Signal, value: e.Value, name: e.Subject}
	switch e.Signal() {
	case "":
		if rule.Severity == catalog.Routine {
			return
		}
		event.kind = problemEvent
		event.value = rule.Name
		if event.name == "" && !rule.Builtin {
			event.name = strings.TrimSpace(strings.Join(e.Labels, " "))
		}
	case parser.WebhookDenial, parser.LeaseLost:
		// Their value is a name from the log.
		event.name = e.Value
		event.value = ""
		o.text = cmp.Or(e.Detail, e.Text)
	case parser.EtcdServerEvent:
		// Its subject is a raft term.
		event.name = ""
		if strings.HasPrefix(e.Value, "leader_") {
			b.takeLeaderEvent(e, o)
		}
	default:
	}
	b.events.add(event, o)
}

func (b *Builder) countWebhookFailure(e *parser.WebhookFailure, o *occurrence) {
	o.text = cmp.Or(e.Detail, e.Error)
	b.webhooks.add(key{name: e.Webhook, kind: string(e.Mode), value: string(e.Reason)}, o)
}

// countUnexplained adds to the row of a pattern, whose group is the caller.
func (b *Builder) countUnexplained(e *parser.Unexplained, o *occurrence) {
	o.text = string(e.Text)
	b.masked = appendMasked(b.masked[:0], e.Text)
	pattern := key{name: string(b.masked), group: cmp.Or(e.Caller, parser.Unknown), kind: string(e.Component), value: e.Severity.String()}
	b.patterns.add(pattern, o)
}
