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

// cause returns the share that an item counts towards in a request of this verb.
func (r role) cause(verb string) Cause {
	switch r {
	case txnStep, createTxnStep, updateTxnStep, committedStep:
		return CauseEtcdWrite
	case readStep:
		return CauseStorageRead
	case webhookSpan:
		return CauseWebhook
	case deleteStep:
		return CauseStorageDelete
	case responseStep, responseSpan:
		return CauseResponse
	case beforeResponseStep:
		if verb == "get" {
			return CauseStorageRead
		}
	case readSpan:
		// From 1.32 the cacher's span takes its time out of the handler's step.
		// It counts as that step did, so that a request has one cause on every version.
		switch verb {
		case "get", "list":
			return CauseStorageRead
		case "delete":
			return CauseStorageDelete
		}
	default:
	}
	return ""
}

type interval struct {
	cause      Cause
	start, end time.Duration
}

// cause returns the largest share of a request's time, if the shares together cover half of it.
func (tb *traceBuilder) cause(b *block) Cause {
	tb.intervals = tb.intervals[:0]
	for i := range b.items {
		it := &b.items[i]
		if cause := it.role.cause(b.root.verb); cause != "" {
			tb.intervals = append(tb.intervals, interval{cause, it.start, it.end})
		}
	}
	slices.SortFunc(tb.intervals, func(a, b interval) int { return cmp.Compare(a.start, b.start) })

	best := CauseOther
	var largest, sum time.Duration
	for _, cause := range [...]Cause{CauseEtcdWrite, CauseStorageRead, CauseWebhook, CauseResponse, CauseStorageDelete} {
		share := shareOf(tb.intervals, cause)
		if cause == CauseStorageDelete {
			// The step that deletes also spans the admission and the txn of a graceful delete.
			share = max(0, share-sum)
		}
		if sum += share; share > largest {
			best, largest = cause, share
		}
	}
	if 2*sum < b.root.total {
		return CauseOther
	}
	return best
}

// shareOf returns the length of the union of one cause's intervals, which are
// sorted. The txns of a request never overlap, so they are just added up.
func shareOf(intervals []interval, cause Cause) time.Duration {
	var length time.Duration
	covered := -maxTraceDuration
	for _, in := range intervals {
		switch {
		case in.cause != cause:
		case cause == CauseEtcdWrite:
			length += in.end - in.start
		case in.end > covered:
			length += in.end - max(in.start, covered)
			covered = in.end
		}
	}
	return length
}
