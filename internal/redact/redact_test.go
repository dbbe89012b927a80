package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/report/reporttest"
)

func redacted(text string) string {
	r := &report.Report{Findings: []report.Finding{{Evidence: []string{text}}}}
	Report(r)
	return r.Findings[0].Evidence[0]
}

func TestNamesInMessages(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{
			text: `dial tcp 10.0.0.7:2379: refused; 10.0.0.70, [fd00::7]:443, 127.0.0.1 and 10.0.0.7 at 10:06:34`,
			want: `dial tcp address-1:2379: refused; address-2, [address-3]:443, loopback-1 and address-1 at 10:06:34`,
		},
		{
			text: `Post "https://policy.shop.svc:443/check?timeout=10s": dial tcp: lookup vault on 10.96.0.10:53: no such host`,
			want: `Post "https://host-1:443/check?timeout=10s": dial tcp: lookup host-2 on address-1:53: no such host`,
		},
		{
			text: `x509: certificate is valid for alpha, beta.corp.example, not gamma`,
			want: `x509: certificate is valid for host-1, host-2, not host-3`,
		},
		{
			text: `pods \"cart-0\" is forbidden: User \"jo\" cannot get resource \"pods\" in the namespace \"shop\"; jo@example.com`,
			want: `pods \"name-1\" is forbidden: User \"user-2\" cannot get resource \"pods\" in the namespace \"namespace-1\"; user-1`,
		},
		{
			text: `system:serviceaccount:shop:cart and system:node:worker1, not system:kube-scheduler`,
			want: `system:serviceaccount:namespace-1:name-1 and system:node:host-1, not system:kube-scheduler`,
		},
		{
			text: `GET /apis/apps/v1/namespaces/shop/deployments/cart/status, /api/v1/pods?fieldSelector=spec.nodeName%3Dworker1&limit=5`,
			want: `GET /apis/apps/v1/namespaces/namespace-1/deployments/name-1/status, /api/v1/pods?fieldSelector=spec.nodeName%3Dname-2&limit=5`,
		},
		{
			text: `key:"/registry/secrets/shop/token" and pod="shop/cart-0"`,
			want: `key:"/registry/secrets/namespace-1/name-1" and pod="namespace-1/name-2"`,
		},
		{
			text: `Get "https://10.0.0.7/apis/apps/v1/namespaces/sh…op/replicasets/cart": dial tcp 10.0.…0.8:443: EOF`,
			want: `Get "…": dial tcp … EOF`,
		},
		{
			text: `sync "shop/cart-5b" failed (put nodes worker1); Get "/containerLogs/bank/vault-0/agent"`,
			want: `sync "namespace-1/name-1" failed (put nodes name-2); Get "/containerLogs/namespace-2/namespace-3/name-3"`,
		},
		{
			text: `node "kube": kube-controller-manager cannot list replicasets.apps in API group "apps" as group "admins"`,
			want: `node "host-1": kube-controller-manager cannot list replicasets.apps in API group "apps" as group "user-1"`,
		},
		{
			text: `etcd member cp1 could not reach peer cp2; see kube-apiserver-cp1`,
			want: `etcd member host-1 could not reach peer host-2; see kube-apiserver-host-1`,
		},
	} {
		if got := redacted(c.text); got != c.want {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
	}
}

func TestWhatEveryClusterHasStays(t *testing.T) {
	const text = `kube-apiserver v1.34.3 took 1.5 s at 10:06:34 in cacher.go:120 on leases.coordination.k8s.io and deployments.apps: ` +
		`failed to renew lease kube-system/kube-scheduler: i/o timeout; an etcd member lost its leader`
	if got := redacted(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestFilesGetShortNames(t *testing.T) {
	const folder, log = "/home/jo/acme/", "pods/kube-system_kube-apiserver-cp1_0a/kube-apiserver/0.log"
	r := &report.Report{
		Notation:   report.Notation{Folder: folder},
		Sources:    []report.Source{{Name: folder + "etcd.log"}},
		BlindSpots: []report.BlindSpot{{Kind: "skipped_files", Text: "Skipped 1 file: acme-notes.txt."}},
		Findings:   []report.Finding{{Title: "cp1 is at " + log + ":7", Location: report.Location{File: folder + log, Line: 7}}},
	}
	Report(r)
	got := strings.Join([]string{r.Sources[0].Name, r.Findings[0].Title, r.Notation.Where(r.Findings[0].Location), r.BlindSpots[0].Text}, "; ")
	if want := "etcd.log; host-1 is at file-1/kube-apiserver:7; file-1/kube-apiserver:7; Skipped 1 file: file-2."; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestRealReportsKeepTheirNumbersAndLoseTheirNames(t *testing.T) {
	for pattern, secrets := range map[string][]string{
		"quorum-loss-v2/*.log*":                      {"127.0.0.1", "lab.test", "m0"},
		"versions/kube-apiserver-1.29.4-default.log": {"127.0.0.1", "lab.test"},
		"audit/1.33.4/*.log*":                        {"127.0.0.1", "alice", "worker-1", "shop"},
	} {
		plain := reporttest.Read(t, pattern)
		hidden := reporttest.Read(t, pattern)
		Report(hidden)
		if hidden.Totals != plain.Totals || len(hidden.Findings) != len(plain.Findings) {
			t.Errorf("%s: redaction changed the totals or the findings", pattern)
		}
		before := jsonOf(t, plain)
		after := jsonOf(t, hidden)
		for _, secret := range secrets {
			if !strings.Contains(before, secret) {
				t.Errorf("%s: the report never held %q", pattern, secret)
			}
			if at := strings.Index(after, secret); at >= 0 {
				t.Errorf("%s: %q is still in %s", pattern, secret, after[max(at-80, 0):at+80])
			}
		}
	}
}

func jsonOf(t *testing.T, r *report.Report) string {
	t.Helper()
	data, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
