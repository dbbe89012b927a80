package parser

import (
	"cmp"
	"slices"
	"time"
)

// role is what the time of a step or span was spent on.
type role uint8

const (
	noRole        role = iota
	txnStep            // a txn of either operation
	createTxnStep      // a txn that only a create logs
	updateTxnStep      // a txn that only an update logs
	committedStep      // the txn before 1.25, and nothing since
	readStep
	beforeResponseStep // in a Get, the read from storage
	deleteStep
	responseStep

	createSpan
	updateSpan
	readSpan
	webhookSpan
	responseSpan
)

func roleOfStep(name []byte) role {
	switch string(name) {
	case "Txn call succeeded":
		return createTxnStep
	case "Txn call completed":
		return updateTxnStep
	case "Txn call finished", "Txn call failed":
		return txnStep
	case "Transaction committed":
		return committedStep
	case "initial value restored", "Get call succeeded", "Get call failed", "Listing from storage done":
		return readStep
	case "About to write a response":
		return beforeResponseStep
	case "Object deleted from database":
		return deleteStep
	case "Writing http response done", "Transformed response object", "About to start writing response",
		"Write call finished", "Write call succeeded", "Write call failed":
		return responseStep
	default:
		return noRole
	}
}

func roleOfSpan(name []byte) role {
	switch string(name) {
	case "Create etcd3":
		return createSpan
	case "GuaranteedUpdate etcd3", "cacher.GuaranteedUpdate":
		return updateSpan
	case "List etcd3", "GetToList etcd3", "List(recursive=true) etcd3", "List(recursive=false) etcd3", "Get etcd3",
		"cacher list", "cacher.GetList", "cacher.Get":
		return readSpan
	case "Call validating webhook", "Call mutating webhook":
		return webhookSpan
	case "SerializeObject":
		return responseSpan
	default:
		return noRole
	}
}

func (r role) isTxnCall() bool { return r == txnStep || r == createTxnStep || r == updateTxnStep }

// limit is the longest believable duration of a step.
func (r role) limit() time.Duration {
	if r.isTxnCall() || r == committedStep {
		return maxCallDuration
	}
	return maxTraceDuration
}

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

var causes = [...]Cause{"", CauseEtcdWrite, CauseStorageRead, CauseWebhook, CauseResponse, CauseStorageDelete}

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
	case readSpan:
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
func (tb *traceBuilder) cause(b *block) Cause {
	var shares, covered [len(causes)]time.Duration
	tb.intervals = tb.intervals[:0]
	for i := range b.items {
		// A request's txns never overlap. Each other share is the union of its items.
		switch it := &b.items[i]; it.role.share(b.root.verb) {
		case noShare:
		case writeShare:
			shares[writeShare] += it.duration
		default:
			tb.intervals = append(tb.intervals, interval{it.role.share(b.root.verb), it.start, it.end})
		}
	}
	if len(tb.intervals) > 1 {
		slices.SortFunc(tb.intervals, func(a, b interval) int { return cmp.Compare(a.start, b.start) })
	}
	for _, in := range tb.intervals {
		if shares[in.share] > 0 {
			in.start = max(in.start, covered[in.share])
		}
		if in.end > in.start {
			shares[in.share], covered[in.share] = shares[in.share]+in.end-in.start, in.end
		}
	}

	largest, sum := noShare, time.Duration(0)
	for s := writeShare; s <= deleteShare; s++ {
		if s == deleteShare {
			// The step that deletes also spans the admission and the txn of a graceful delete.
			shares[s] = max(0, shares[s]-sum)
		}
		if sum += shares[s]; shares[s] > shares[largest] {
			largest = s
		}
	}
	if largest == noShare || 2*sum < b.root.total {
		return CauseOther
	}
	return causes[largest]
}
