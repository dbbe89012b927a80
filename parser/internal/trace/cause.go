package trace

import (
	"cmp"
	"slices"
	"time"
)

// share indexes causes. A tie goes to the earlier one.
type share uint8

const (
	noShare share = iota
	writeShare
	readShare
	webhookShare
	responseShare
	deleteShare
)

var causes = [...]Cause{
	noShare:       "",
	writeShare:    EtcdWrite,
	readShare:     StorageRead,
	webhookShare:  Webhook,
	responseShare: Response,
	deleteShare:   StorageDelete,
}

// share returns what an item counts towards in a request of this verb.
func (r role) share(verb string) share {
	switch r {
	case txnStep, createTxnStep, updateTxnStep, committedStep:
		return writeShare
	case readStep:
		return readShare
	case webhookSpan:
		return webhookShare
	case deleteStep:
		return deleteShare
	case responseStep, responseSpan:
		return responseShare
	case beforeResponseStep:
		if verb == "get" {
			return readShare
		}
	case readSpan, cacheListSpan:
		// From 1.32 the cacher's span takes its time out of the handler's step.
		// It counts as that step did, so that a request has one cause on every version.
		switch verb {
		case "get", "list":
			return readShare
		case "delete":
			return deleteShare
		}
	default:
	}
	return noShare
}

type interval struct {
	share      share
	start, end time.Duration
}

// cause returns the largest share of a request's time, if the shares together cover half of it.
func (tb *builder) cause(b *block) Cause {
	shares := tb.measureShares(b)
	largest := noShare
	var sum time.Duration
	for s := writeShare; s <= deleteShare; s++ {
		if s == deleteShare {
			// The step that deletes also spans the admission and the txn of a graceful delete.
			shares[s] = max(0, shares[s]-sum)
		}
		sum += shares[s]
		if shares[s] > shares[largest] {
			largest = s
		}
	}
	if largest == noShare || 2*sum < b.root.total {
		return Other
	}
	return causes[largest]
}

// measureShares adds up a request's txns, which never overlap. Each other share is the union of its items.
func (tb *builder) measureShares(b *block) (shares [len(causes)]time.Duration) {
	tb.intervals = tb.intervals[:0]
	for i := range b.items {
		it := &b.items[i]
		switch s := it.role.share(b.root.request.Verb); s {
		case noShare:
		case writeShare:
			shares[s] += it.duration
		default:
			tb.intervals = append(tb.intervals, interval{share: s, start: it.start, end: it.end})
		}
	}
	if span := b.finalCacheList(); span != nil {
		tb.intervals = append(tb.intervals, interval{share: responseShare, start: span.end, end: b.root.total})
	}
	if len(tb.intervals) > 1 {
		slices.SortFunc(tb.intervals, func(a, b interval) int { return cmp.Compare(a.start, b.start) })
	}
	var coveredUntil [len(causes)]time.Duration
	for _, in := range tb.intervals {
		if shares[in.share] > 0 {
			in.start = max(in.start, coveredUntil[in.share])
		}
		if in.end > in.start {
			shares[in.share] += in.end - in.start
			coveredUntil[in.share] = in.end
		}
	}
	return shares
}

// finalCacheList returns the cache's span if a list printed nothing after it.
// The rest of the time then went to the response, whose own span is printed only from 5 s.
func (b *block) finalCacheList() *item {
	if b.root.request.Verb != "list" {
		return nil
	}
	for i := len(b.items) - 1; i >= 0; i-- {
		it := &b.items[i]
		if it.parent != none {
			continue
		}
		if it.role == cacheListSpan {
			return it
		}
		return nil
	}
	return nil
}

// slowestWebhook names the webhook whose call took longest. The block must have such a call.
func (b *block) slowestWebhook() []byte {
	var slowest *item
	for i := range b.items {
		it := &b.items[i]
		if it.role == webhookSpan && (slowest == nil || it.end-it.start > slowest.end-slowest.start) {
			slowest = it
		}
	}
	return b.text[slowest.detail.from:slowest.detail.to]
}
