package lab

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A kind of object that the apiserver never writes by itself once it is up.
type kind struct {
	group, resource harness.Value
	collection      string
	members         string // of the JSON object, besides its metadata
}

func kinds() []kind {
	return []kind{
		{"", "secrets", "/api/v1/namespaces/default/secrets", `"type":"Opaque"`},
		{"", "nodes", "/api/v1/nodes", `"spec":{}`}, // stored under "minions"
		{"networking.k8s.io", "networkpolicies", "/apis/networking.k8s.io/v1/namespaces/default/networkpolicies", `"spec":{}`},
		{"lab.test", "widgets", "/apis/lab.test/v1/namespaces/default/widgets", `"apiVersion":"lab.test/v1","kind":"Widget"`},
	}
}

func (k kind) creation(name string) harness.Request {
	return harness.Request{Method: http.MethodPost, Path: k.collection, Body: fmt.Sprintf(`{"metadata":{"name":%q},%s}`, name, k.members)}
}

func (k kind) update(name string) harness.Request {
	return labelPatch(k.collection+"/"+name, "changed")
}

func labelPatch(path, value string) harness.Request {
	return harness.Request{
		Method: http.MethodPatch, Path: path, ContentType: "application/merge-patch+json",
		Body: fmt.Sprintf(`{"metadata":{"labels":{"patched":%q}}}`, value),
	}
}

// timed sends a request that must succeed, and may be called from any goroutine.
func (l *lab) timed(t *testing.T, request harness.Request) time.Duration {
	start := time.Now()
	response, err := l.apiserver.Do(t.Context(), request)
	if err := cmp.Or(err, response.Err()); err != nil {
		t.Errorf("%s %s: %v", request.Method, request.Path, err)
	}
	return time.Since(start)
}

func (l *lab) testEtcdDelays(t *testing.T) {
	l.create(t, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{
		"metadata": {"name": "widgets.lab.test"},
		"spec": {"group": "lab.test", "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"},
			"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`)
	for _, k := range kinds() {
		l.apiserver.Eventually(t, "a first object of "+string(k.resource), func() error {
			response, err := l.apiserver.Do(t.Context(), k.creation("first"))
			return cmp.Or(err, response.Err())
		})
	}

	var objects int
	for _, delay := range []time.Duration{600 * time.Millisecond, 1500 * time.Millisecond} {
		for _, operation := range []harness.Value{"create", "update"} {
			pending := kinds()
			// A write that a busy machine delayed further did not get the delay
			// that was meant, so it is repeated. A wrong result never is.
			harness.Eventually(t, "writes that take little more than the delay", func() error {
				objects++
				pending = l.delayedWrites(t, pending, operation, fmt.Sprint("object-", objects), delay)
				if len(pending) > 0 {
					return fmt.Errorf("%v took over 10%% longer than %s", pending, delay)
				}
				return nil
			})
		}
	}
}

// delayedWrites writes one object of each kind at once, and checks the txns of
// those that took at most 10% longer than the delay. It returns the other kinds.
func (l *lab) delayedWrites(t *testing.T, kinds []kind, operation harness.Value, name string, delay time.Duration) (disturbed []kind) {
	requests := make([]harness.Request, len(kinds))
	for i, k := range kinds {
		requests[i] = k.creation(name)
		if operation == "update" {
			l.apiserver.MustDo(t, requests[i])
			requests[i] = k.update(name)
		}
		requests[i].UserAgent = fmt.Sprintf("%s-%s/1.0", k.resource, name)
	}

	before := l.settled(t)
	elapsed := make([]time.Duration, len(kinds))
	l.proxy.delay.Store(int64(delay))
	var writes sync.WaitGroup
	for i, request := range requests {
		writes.Go(func() { elapsed[i] = l.timed(t, request) })
	}
	writes.Wait()
	l.proxy.delay.Store(0)
	grown := change{before, l.settled(t)}

	if stall := grown.of(stallSeconds, nil); stall < 0.99*delay.Seconds() {
		t.Errorf("a delay of %s added a stall of %.3f s", delay, stall)
	}
	for i, k := range kinds {
		if elapsed[i] > delay+delay/10 {
			disturbed = append(disturbed, k)
			continue
		}
		labels := harness.Labels{"operation": operation, "group": k.group, "resource": k.resource, "result": "ok"}
		count, seconds := grown.of(txnCount, labels), grown.of(txnSeconds, labels)
		t.Logf("%s %s under a delay of %s: %g txn of %.3f s", operation, k.resource, delay, count, seconds)
		if count != 1 || seconds < 0.99*delay.Seconds() || seconds > 1.1*delay.Seconds() {
			t.Errorf("%v grew by %g txns and %.3f s, want 1 within 10%% of %s", labels, count, seconds, delay)
		}
		// Before 1.26 a request's trace does not contain its txn.
		client := harness.Labels{"client": k.resource + harness.Value("-"+name)}
		if l.minor >= 26 {
			client["cause"] = "etcd_write"
		}
		if err := grown.after.Expect(slowRequests, client, 1); err != nil {
			t.Error(err)
		}
	}
	return disturbed
}

// testSlowWebhook patches, because a webhook then runs inside the span named "GuaranteedUpdate etcd3".
func (l *lab) testSlowWebhook(t *testing.T) {
	const pause = 700 * time.Millisecond
	servers := newWebhookServers(t)
	slow := hook{fault: fault{name: "slow", target: servers.serve(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(pause)
		answer(func(*admissionResponse) {})(w, r)
	})}, mutating: true, failClosed: true}
	l.register(t, servers.ca, "slow", []hook{slow})
	l.apiserver.MustDo(t, slow.request("slow"))

	// The trace of a slow request also shows a txn of some tens of milliseconds.
	// On a busy machine that is a true txn, and the patch is repeated.
	var attempts int
	harness.Eventually(t, "a slow patch with a quick txn", func() error {
		attempts++
		patch := labelPatch(hookedCollection+"/slow", fmt.Sprint(attempts))
		patch.UserAgent = fmt.Sprint("patcher-", attempts)
		before := l.settled(t)
		elapsed := l.timed(t, patch)
		grown := change{before, l.settled(t)}

		client := harness.Labels{"client": harness.Value(patch.UserAgent)}
		harness.Must(t, grown.after.Expect(slowRequests, client, 1))
		if seconds := grown.of(txnSeconds, harness.Labels{"resource": "configmaps"}); seconds > (elapsed - pause).Seconds() {
			t.Fatalf("a patch of %s, of which the webhook took %s, added txns of %.3f s", elapsed, pause, seconds)
		}
		var busy error
		for _, name := range []string{txnCount, stallSeconds, etcdSlowCount} {
			if growth := grown.of(name, nil); growth != 0 {
				busy = errors.Join(busy, fmt.Errorf("%s grew by %g", name, growth))
			}
		}
		// Before 1.26 a request's trace does not contain its webhooks.
		client["cause"] = "webhook"
		if l.minor >= 26 {
			busy = errors.Join(busy, grown.after.Expect(slowRequests, client, 1))
		}
		return busy
	})
}
