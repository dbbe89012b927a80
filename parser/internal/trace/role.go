package trace

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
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
	cacheDoneStep      // the watch cache has what was asked of it
	deleteStep
	responseStep

	createSpan
	updateSpan
	readSpan
	cacheListSpan // a list from the watch cache, from 1.32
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
	case "watchCache fresh enough", "Listed items from cache", "Resized result", "Filtered items":
		return cacheDoneStep
	case "About to write a response":
		return beforeResponseStep
	case "Object deleted from database":
		return deleteStep
	case "Writing http response done", "Transformed response object", "About to start writing response",
		"Write call finished", "Write call succeeded", "Write call failed", "Writing initial events done":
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
		"cacher list", "cacher.Get", "cacher.Watch":
		return readSpan
	case "cacher.GetList":
		return cacheListSpan
	case "Call validating webhook", "Call mutating webhook":
		return webhookSpan
	case "SerializeObject", "WatchServer.HandleHTTP":
		return responseSpan
	default:
		return noRole
	}
}

// writes reports whether a span holds the txns of one resource.
func (r role) writes() bool { return r == createSpan || r == updateSpan }

func (r role) isTxnCall() bool { return r == txnStep || r == createTxnStep || r == updateTxnStep }

// limit is the longest believable duration of a step.
func (r role) limit() time.Duration {
	if r.isTxnCall() || r == committedStep {
		return clock.MaxCall
	}
	return clock.MaxTrace
}
