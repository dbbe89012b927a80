package parser

import "time"

// traceBuilder turns a closed block into its event, in memory that it reuses.
type traceBuilder struct {
	trace     Trace
	request   Request
	intervals []interval
}

func (tb *traceBuilder) build(b *block, detail bool) *Trace {
	r, t := &b.root, &tb.trace
	if r.start == never {
		r.start = (b.logged - r.total).Truncate(time.Millisecond)
	}
	t.Origin, t.Name, t.AuditID = b.origin, r.name, r.auditID
	t.Start, t.Time, t.Duration = timeOf(r.start), timeOf(r.start+r.total), r.total
	t.Request, t.Txns, t.Steps = nil, t.Txns[:0], t.Steps[:0]
	b.placeItems()
	tb.findTxns(b)
	// The end of a write span decides nothing, and most traces have no other.
	if detail || b.spanCount > len(b.storages) {
		b.endSpans()
	}
	if r.verb != "" && r.hasTotal {
		tb.request = r.request
		tb.request.Cause = tb.cause(b)
		t.Request = &tb.request
	}
	if detail {
		for i := range b.items {
			it := &b.items[i]
			t.Steps = append(t.Steps, Step{
				Name: it.name, Detail: it.detail, Depth: it.depth, Span: it.isSpan,
				Offset: it.start, Duration: it.end - it.start, Cause: causes[it.role.share(r.verb)],
			})
		}
	}
	return t
}

// placeItems sets the start and end of steps, and the start of spans. Up to
// Kubernetes 1.21.0 the seconds of every clock are 00, so a step whose clock
// cannot be right is placed by its duration, after the item before it.
func (b *block) placeItems() {
	const rounding = 3 * time.Millisecond
	rootClock := b.root.start + b.zone
	var previousEnd time.Duration
	for i := range b.items {
		it := &b.items[i]
		if !it.placed {
			// The remainder is negative only for a clock just before the root's, by rounding.
			at := ((it.clock-rootClock+rounding)%day+day)%day - rounding
			maybeBroken := it.clock%time.Minute < time.Second
			if it.clock < 0 || maybeBroken && (at-it.duration < -rounding || at > b.root.total+rounding) {
				at = previousEnd + it.duration
			}
			it.start, it.end = at-it.duration, at
			// A span that was cut before its clock began no later than its first step.
			if it.parent >= 0 && it.parent == i-1 && b.items[i-1].clock < 0 {
				b.items[i-1].start = it.start
			}
		}
		previousEnd = it.end
	}
}

// findTxns makes a Txn of each "Txn call" step. "Transaction committed" is the
// txn only in a span with no such step, which is before 1.25.
func (tb *traceBuilder) findTxns(b *block) {
	// A span's call comes before its commit, with only that span's items between them.
	const none = -2
	calledIn := none
	for i := range b.items {
		it := &b.items[i]
		if it.role.isTxnCall() {
			calledIn = it.parent
		} else if it.role == committedStep && it.parent == calledIn {
			it.role = noRole
		}
		if it.role != committedStep && !it.role.isTxnCall() {
			continue
		}
		in := b.storageOf(it)
		operation := OpUpdate
		if in.role == createSpan || in.role != updateSpan && (it.role == createTxnStep || it.role == txnStep && b.root.verb == "create") {
			operation = OpCreate
		}
		tb.trace.Txns = append(tb.trace.Txns, Txn{operation, in.resource, timeOf(b.root.start + it.start), it.duration, it.failed})
	}
}

// storageOf returns the span that a txn step belongs to. If that does not name
// its resource, the request's stands in.
func (b *block) storageOf(step *item) storage {
	in := b.root.storage
	if step.parent >= 0 && b.items[step.parent].storage >= 0 {
		in = b.storages[b.items[step.parent].storage]
	}
	if in.resource == unknownResource && b.root.verb != "" {
		in.resource = b.root.request.Resource
	}
	return in
}

// endSpans infers when each nested span ended, which the log does not say. A
// webhook span ended with its last step. Any other, or one with no
// step, lasted until the next item outside it began, or else until its parent
// ended. A span is printed only if it lasted 500 ms, so an item that began
// sooner ran beside it or around it.
func (b *block) endSpans() {
	const threshold, lookAhead = 495 * time.Millisecond, 256
	for i := range b.items {
		span := &b.items[i]
		if !span.isSpan {
			continue
		}
		limit, lastStepEnd, inside := b.root.total, time.Duration(-1), true
		if span.parent >= 0 {
			limit = b.items[span.parent].end
		}
		// Items are printed by their parents' order, so a txn printed earlier may have begun later.
		for j := max(0, i-lookAhead); j < min(len(b.items), i+lookAhead); j++ {
			other := &b.items[j]
			if inside = inside && (j <= i || other.depth > span.depth); inside && j > i {
				if !other.isSpan && other.parent == i {
					lastStepEnd = other.end
				}
			} else if (other.parent == span.parent || other.role.isTxnCall()) && other.start >= span.start+threshold {
				limit = min(limit, other.start)
			}
		}
		if span.end = max(span.start, limit, lastStepEnd); lastStepEnd >= 0 && span.role == webhookSpan {
			span.end = max(span.start, lastStepEnd)
		}
	}
}
