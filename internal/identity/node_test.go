package identity

import (
	"slices"
	"testing"
)

// at is a log that is known by its path alone. All such logs cover the same time.
func at(path string) Log {
	l := Locate(path)
	return Log{Place: l.Place(), Component: l.Component(), First: 1, Last: 2}
}

func member(path, name string) Log {
	log := at(path)
	log.MemberName = name
	return log
}

func onHost(path, host string) Log {
	log := at(path)
	log.Host = host
	return log
}

func TestTheNodeOfALogByItself(t *testing.T) {
	for path, want := range map[string]string{
		"/var/log/pods/kube-system_etcd-alpha_0a/etcd/0.log":                            "alpha",
		"/var/log/pods/kube-system_etcd-manager-main-i-1_0a/etcd-manager/0.log":         "i-1",
		"/var/log/containers/etcd-alpha_kube-system_etcd-0123456789ab.log":              "alpha",
		"/mg/namespaces/openshift-etcd/pods/etcd-alpha/etcd/etcd/logs/current.log":      "alpha",
		"/mg/audit_logs/kube-apiserver/alpha-audit-2026-12-25T10-00-00.000.log.gz":      "alpha",
		"/mg/static-pods/kube-apiserver/alpha-termination.log.gz":                       "alpha",
		"/b/rke2/podlogs/kube-system-etcd-alpha-previous":                               "alpha",
		"/alpha-2026-12-25_10_00_00/journald/k3s":                                       "alpha",
		"/sosreport-alpha-01234567-2026-12-25-abcdefg/var/log/kube-apiserver/audit.log": "alpha",
		"/support.zip/10.5.0.2/service-logs/etcd.log":                                   "10.5.0.2",
		"/saved.tar.gz/nodes/alpha/kube-apiserver.previous.log":                         "alpha",

		"/var/log/pods/openshift-kube-scheduler_openshift-kube-scheduler-alpha_0a/kube-scheduler/0.log":      "alpha",
		insights + "openshift-kube-scheduler/logs/openshift-kube-scheduler-alpha/kube-scheduler_current.log": "alpha",

		"/a/openshift-kube-scheduler-master-0.log":       "master-0",
		"/a/cp1/etcd.log":                                "cp1",
		"/a/cp1.tar.gz/logs/etcd.log":                    "cp1",
		"/a/cp1/audit/audit.log.1":                       "cp1",
		"/a/cp1.log":                                     "cp1",
		"/a/etcd-cp1.log.gz":                             "cp1",
		"/a/etcd-cp1-later.log":                          "cp1",
		"/a/etcd-cp1 (1).log":                            "cp1",
		"/a/CP1_kube-apiserver_2026-12-25.txt":           "cp1",
		"/a/audit-master-0.log":                          "master-0",
		"/a/kube-scheduler-kind-control-plane2.log":      "kind-control-plane2",
		"/a/kube-apiserver-ip-10-0-1-5.ec2.internal.log": "ip-10-0-1-5.ec2.internal",
		"/a/logs/etcd.log":                               "",
		"/a/outage/etcd.log":                             "",
		"/a/incident-4711/etcd.log":                      "",
		"/a/quorum-loss-v2/etcd.log":                     "",
		"/a/node-down/etcd.log":                          "",
		"/a/control-plane/etcd.log":                      "",
		"/node1/tickets/4711/etcd.log":                   "",
		"/a/kube-apiserver-later.log":                    "",
		"/a/kube-apiserver-1.34.3-default.log":           "",
		"/a/apiserver-4.log":                             "",
		"/var/log/pods/hosted_etcd-0_0a/etcd/0.log":      "",
		"/a/pods/hosted_kube-apiserver-7d9f8b6c5-x7k2p_0a/kube-apiserver/0.log": "",
	} {
		if got := Nodes([]Log{at(path)})[0]; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestLogsTellEachOthersNodes(t *testing.T) {
	const pod = "/pods/kube-system_kube-apiserver-"
	for name, c := range map[string]struct {
		logs []Log
		want []string
	}{
		"an audit log beside the pods": {
			[]Log{at("/a/x/audit/audit.log"), at("/a/x" + pod + "alpha_0/kube-apiserver/0.log"), at("/a/y/audit/audit.log")},
			[]string{"alpha", "alpha", ""},
		},
		"a file that names another node than the pods beside it": {
			[]Log{at("/a/etcd-cp2.log"), at("/a" + pod + "alpha_0/kube-apiserver/0.log")},
			[]string{"cp2", "alpha"},
		},
		"a bundle with several nodes": {
			[]Log{at("/a/audit.log"), at("/a" + pod + "alpha_0/kube-apiserver/0.log"), at("/a" + pod + "beta_0/kube-apiserver/0.log")},
			[]string{"", "alpha", "beta"},
		},
		"a pod's name wins over its member's": {
			[]Log{member("/a/pods/kube-system_etcd-alpha_0/etcd/0.log", "m0"), member("/b/cp1/etcd.log", "m1")},
			[]string{"alpha", "cp1"},
		},
		"a member with and without the domain": {
			[]Log{member("/a/etcd.log", "ip-10-0-1-5"), at("/b" + pod + "ip-10-0-1-5.ec2.internal_0/kube-apiserver/0.log")},
			[]string{"ip-10-0-1-5.ec2.internal", "ip-10-0-1-5.ec2.internal"},
		},
		"a journal with the domain": {
			[]Log{onHost("/a/journal", "alpha.example.com"), at("/b" + pod + "alpha_0/kube-apiserver/0.log")},
			[]string{"alpha", "alpha"},
		},
		"one short name in two domains": {
			[]Log{onHost("/a/journal", "cp.east"), onHost("/b/journal", "cp.west")},
			[]string{"cp.east", "cp.west"},
		},
		"a folder that is named after a member": {
			[]Log{member("/a/alpha/etcd.log", "alpha"), at("/a/alpha/kube-apiserver.log")},
			[]string{"alpha", "alpha"},
		},
		"a member in a folder that is no node": {
			[]Log{member("/outage/etcd.log", "alpha-0a1b2c3d"), at("/outage/kube-apiserver.log"), member("/outage/b.log", "default")},
			[]string{"alpha", "", ""},
		},
		"apiservers that ran side by side": {
			[]Log{at("/a/alpha/kube-apiserver.log"), at("/a/beta/kube-apiserver.log"), member("/a/beta/etcd.log", "m1")},
			[]string{"alpha", "beta", "beta"},
		},
		"a followed file is on the node of the followed pods": {
			[]Log{at("/audit/audit.log"), {Place: PlaceOfContainer("/host" + pod + "alpha_0/kube-apiserver")}},
			[]string{"alpha", "alpha"},
		},
	} {
		if got := Nodes(c.logs); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		slices.Reverse(c.logs)
		slices.Reverse(c.want)
		if got := Nodes(c.logs); !slices.Equal(got, c.want) {
			t.Errorf("%s, in reverse: got %q, want %q", name, got, c.want)
		}
	}
}
