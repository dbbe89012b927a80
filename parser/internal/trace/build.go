package trace

import (
	"cmp"
	"iter"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

// builder turns a closed block into a Trace, in memory that it reuses.
type builder struct {
	trace     Trace
	intervals []interval
}

func (tb *builder) build(b *block, names *intern.Table) *Trace {
	r := &b.root
	if r.start == clock.Never {
		r.start = b.logged.Add(-r.total).Truncate(time.Millisecond)
	}
	b.placeItems()
	t := &tb.trace
	t.block = b
	t.Name = r.name
	t.Start = r.start
	t.Duration = r.total
	t.AuditID = r.auditID
	t.Faults = b.faults
	t.Txns = b.appendTxns(t.Txns[:0])
	t.Request = nil
	if b.hasSpanThatCounts() {
		b.endSpans()
	}
	if r.request.Verb != "" && r.hasTotal {
		r.request.Cause = tb.cause(b)
		r.request.Webhook = ""
		if r.request.Cause == Webhook {
			r.request.Webhook = cmp.Or(names.Get(b.slowestWebhook()), unknown)
		}
		t.Request = &r.request
	}
	return t
}

// hasSpanThatCounts reports whether the cause depends on when a span ended. For
// a span that writes only its txns count, and most traces have no other span.
func (b *block) hasSpanThatCounts() bool { return b.spanCount > len(b.storages) }

// URL returns the URL of a request. It needs Context.KeepText.
func (t *Trace) URL() string { return t.block.textOf(t.block.root.url) }

// Steps returns the steps and spans in the order of the log. It needs Context.KeepText.
func (t *Trace) Steps() iter.Seq[Step] {
	b := t.block
	if !b.hasSpanThatCounts() {
		b.endSpans()
	}
	return func(yield func(Step) bool) {
		for i := range b.items {
			it := &b.items[i]
			step := Step{
				Name:     b.textOf(it.name),
				Detail:   b.textOf(it.detail),
				Depth:    it.depth,
				Span:     it.isSpan,
				Offset:   it.start,
				Duration: it.end - it.start,
				Cause:    causes[it.role.share(b.root.request.Verb)],
			}
			if !yield(step) {
				return
			}
		}
	}
}

// appendTxns makes a Txn of each "Txn call" step. Kubernetes before 1.25 has no
// such step, and times the txn in "Transaction committed". Where a span has
// both, the second is ignored.
func (b *block) appendTxns(txns []Txn) []Txn {
	// A span's call comes before its commit, with only that span's items between them.
	var lastCall *item
	for i := range b.items {
		it := &b.items[i]
		switch {
		case it.role.isTxnCall():
			lastCall = it
			txns = append(txns, b.txnOf(it))
		case it.role == committedStep && lastCall != nil && lastCall.parent == it.parent:
			it.role = noRole
		case it.role == committedStep:
			txns = append(txns, b.txnOf(it))
		}
	}
	return txns
}

func (b *block) txnOf(step *item) Txn {
	verb := b.root.request.Verb
	span := &b.root.storage
	if step.parent != none && b.items[step.parent].storage != none {
		span = &b.storages[b.items[step.parent].storage]
	}
	txn := Txn{Operation: Update, Resource: span.resource, Start: b.root.start.Add(step.start).Time(), Duration: step.duration, Failed: step.failed}
	creates := step.role == createTxnStep || step.role == txnStep && verb == "create"
	if span.role.writes() {
		creates = span.role == createSpan
	}
	if creates {
		txn.Operation = Create
	}
	if verb != "" && span.resource == resource.Unknown {
		txn.Resource = b.root.request.Resource
	}
	return txn
}
