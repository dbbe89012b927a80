package redact

import (
	"slices"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{
			text: `dial tcp 10.0.0.7:2379: refused; 10.0.0.70, [fd00::7]:443, [::1]:80, 0.0.0.0 and 10.0.0.7 at 10:06:34`,
			want: `dial tcp address-1:2379: refused; address-2, [address-3]:443, [loopback-1]:80, 0.0.0.0 and address-1 at 10:06:34`,
		},
		{
			text: `Post "https://policy.shop.svc:443/validate/storage?timeout=10s": dial tcp: lookup storage on 10.96.0.10:53: no such host`,
			want: `Post "https://host-1:443/validate/name-1?timeout=10s": dial tcp: lookup name-1 on address-1:53: no such host`,
		},
		{
			text: `deletion of namespace old failed because the namespace is terminating`,
			want: `deletion of namespace namespace-1 failed because the namespace is terminating`,
		},
		{
			text: `x509: certificate is valid for alpha, beta.corp.example, not gamma`,
			want: `x509: certificate is valid for name-1, name-2, not name-3`,
		},
		{
			text: `pods \"cart-0\" is forbidden: User \"Will Grant\" cannot get resource \"pods\" in the namespace \"queue\"; jo@example.com`,
			want: `pods \"name-1\" is forbidden: User \"user-1 user-2\" cannot get resource \"pods\" in the namespace \"namespace-1\"; user-3`,
		},
		{
			text: `system:serviceaccount:shop:reader and system:node:worker, not system:kube-scheduler`,
			want: `system:serviceaccount:namespace-1:name-1 and system:node:host-1, not system:kube-scheduler`,
		},
		{
			text: `GET /apis/apps/v1/namespaces/shop/deployments/cart/status, /api/v1/pods?fieldSelector=spec.nodeName%3Dworker&limit=5`,
			want: `GET /apis/apps/v1/namespaces/namespace-1/deployments/name-1/status, /api/v1/pods?fieldSelector=spec.nodeName%3Dname-2&limit=5`,
		},
		{
			text: `env[0].valueFrom: Invalid value: "open the lock": account 123456789012, PIN "12345678"`,
			want: `env[0].valueFrom: Invalid value: "name-1 name-2 name-3": account id-1, name-4 "name-5"`,
		},
		{
			text: `Get "https://10.0.0.7/api/v1/namespaces/sh…op/pods": dial tcp 10.0.…0.8:443: EOF`,
			want: `Get "https://address-1/api/v1/namespaces/…/pods": dial tcp …:443: EOF`,
		},
		{
			text: `peer 8e9e05c52164694d is at münchen or 東京, not\nacme and AcmeCorp`,
			want: `peer id-1 is at name-1 or name-2, not\nname-3 and name-4`,
		},
	} {
		if got := New().Text(c.text); got != c.want {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
	}
}

func TestTheWordsOfAFaultStay(t *testing.T) {
	r := New()
	// A name that is also a word must not spoil the sentences that have the word.
	r.Node("leader")
	r.Namespace("connection")
	for _, text := range []string{
		`dial tcp: connect: connection refused`,
		`failed to renew lease kube-system/kube-scheduler: i/o timeout; can't reach the leader`,
		`rpc error: code = DeadlineExceeded desc = "transport: Error while dialing: context deadline exceeded"`,
		`etcdserver: mvcc: database space exceeded at revision 123456789, took 1m2.5s`,
		`kube-apiserver v1.34.3 at 2026-12-25T10:06:34.123Z in cacher.go:120 on leases.coordination.k8s.io and deployments.apps`,
		`failed to list *v1.ConfigMap: tls: failed to verify certificate: x509: certificate has expired or is not yet valid`,
		`{"level":"warn","error":"timeout","range_response_count":1}`,
		`open /var/lib/etcd/member/snap/db: no space left on device`,
	} {
		if got := r.Text(text); got != text {
			t.Errorf("\n got %s\nwant %s", got, text)
		}
	}
}

func TestOneNameHasOneStandIn(t *testing.T) {
	r := New()
	got := []string{
		r.Node("cp1"),
		r.Node("leader"),
		r.User("system:node:cp1"),
		r.User("system:serviceaccount:kube-system:job-controller"),
		r.Webhook("check.acme.com"),
		r.Client("acmectl/v1.2.3 (linux/amd64)"),
		r.Address("10.0.0.7:443"),
		r.Subject("shop/cp1"),
		r.File("/home/Grant/acme/"),
		r.File("/home/Grant/acme/pods/kube-system_etcd-cp1_0a1b2c3d4e5f0a1b/etcd/0.log.20261225-100000.gz"),
		r.Text(`node leader: webhook "check.acme.com" at 10.0.0.7 for kube-apiserver-cp1`),
	}
	want := []string{
		"host-1",
		"host-2",
		"system:node:host-1",
		"system:serviceaccount:kube-system:job-controller",
		"webhook-1",
		"client-1/v1.2.3 (linux/amd64)",
		"address-1:443",
		"name-1/host-1",
		"/home/user-1/file-1/",
		"/home/user-1/file-1/pods/kube-system_etcd-host-1_id-1/etcd/0.log.20261225-100000.gz",
		`node host-2: webhook "webhook-1" at address-1 for kube-apiserver-host-1`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestNilRedactorChangesNothing(t *testing.T) {
	var r *Redactor
	for _, method := range []func(string) string{r.Node, r.User, r.Client, r.Webhook, r.Namespace, r.Address, r.File, r.Subject, r.Text} {
		if got := method("acme 10.0.0.7"); got != "acme 10.0.0.7" {
			t.Errorf("got %s", got)
		}
	}
}

// FuzzText puts a name between any two texts.
func FuzzText(f *testing.F) {
	f.Add(`err="`, `" x`)
	f.Add(`\`, `.k8s.io`)
	f.Add(`%3`, `_pods.log`)
	f.Add(`fd00::`, `@`)
	f.Fuzz(func(t *testing.T, before, after string) {
		const name = "zyxxy"
		if strings.Contains(before+after, ".go") {
			t.Skip("the name of a source file stays")
		}
		if got := New().Text(before + name + after); strings.Contains(got, name) {
			t.Errorf("got %s", got)
		}
	})
}
