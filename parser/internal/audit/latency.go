package audit

import (
	"net/http"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// SlowFrom is the duration from which kube-apiserver writes latency annotations.
const SlowFrom = 500 * time.Millisecond

// annotatedFrom adds a margin for the moment between measuring and logging.
const annotatedFrom = SlowFrom + 10*time.Millisecond

// latency holds the annotations under apiserver.latency.k8s.io.
type latency struct {
	total time.Duration

	queue          time.Duration
	authentication time.Duration
	authorization  time.Duration
	impersonation  time.Duration
	mutating       time.Duration
	validating     time.Duration
	// etcdReads never holds a txn: kube-apiserver does not time those.
	etcdReads time.Duration
	decode    time.Duration
	transform time.Duration
	// serialize includes write.
	serialize time.Duration
	write     time.Duration
}

// layer returns where an annotation belongs, or nil.
func (l *latency) layer(name []byte) *time.Duration {
	switch string(name) {
	case "total":
		return &l.total
	case "apf-queue-wait":
		return &l.queue
	case "authentication":
		return &l.authentication
	case "authorization":
		return &l.authorization
	case "impersonation":
		return &l.impersonation
	case "mutating-webhook":
		return &l.mutating
	case "validating-webhook":
		return &l.validating
	case "etcd":
		return &l.etcdReads
	case "decode-response-object":
		return &l.decode
	case "transform-response-object":
		return &l.transform
	case "serialize-response-object":
		return &l.serialize
	case "response-write":
		return &l.write
	default:
		return nil
	}
}

// Shares says where a request's time went.
type Shares struct {
	Total time.Duration

	Queue          time.Duration
	Authentication time.Duration
	Authorization  time.Duration
	Webhooks       time.Duration
	Reading        time.Duration
	Response       time.Duration
	// Writing is an estimate: the time that no annotation explains, in a
	// request that can have waited for a write to etcd.
	Writing time.Duration
}

// Annotated reports whether the event has latency annotations.
func (e *Event) Annotated() bool { return e.latency.total > 0 }

// LacksAnnotations reports whether the event shows that its apiserver writes no
// latency annotations. No version writes them for a 401 or a panic.
func (e *Event) LacksAnnotations() bool {
	duration, _ := e.Duration()
	complete := e.Closed && string(e.stage) == "ResponseComplete" && !e.LongRunning()
	return complete && !e.Annotated() && duration >= annotatedFrom && e.Code != http.StatusTooManyRequests
}

// Shares divides up the time of an Annotated request.
func (e *Event) Shares() Shares {
	l := &e.latency
	shares := Shares{
		Total:          l.total,
		Queue:          l.queue,
		Authentication: l.authentication,
		Authorization:  l.authorization + l.impersonation,
		Webhooks:       l.mutating + l.validating,
		Reading:        l.etcdReads + l.decode,
		Response:       l.transform + max(l.serialize, l.write),
	}
	explained := shares.Queue + shares.Authentication + shares.Authorization + shares.Webhooks + shares.Reading + shares.Response
	remainder := max(l.total-explained, 0)
	switch {
	case e.mutatorCalled && l.mutating == 0 && e.Code == http.StatusGatewayTimeout:
		// A timeout can lose the layer that was still running.
		shares.Webhooks += remainder
	case e.mayHaveWritten():
		shares.Writing = remainder
	}
	return shares
}

// mayHaveWritten reports whether the request can have got as far as a write to etcd.
func (e *Event) mayHaveWritten() bool {
	refused := e.Code >= http.StatusBadRequest && e.Code < http.StatusInternalServerError && e.Code != http.StatusConflict
	if refused || !e.asksToStore() {
		return false
	}
	return e.Admission().Rejection == NotRejected && !scan.Contains(e.message, "conversion webhook for ")
}
