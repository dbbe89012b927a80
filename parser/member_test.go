package parser

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

func TestTheLinesTellTheirWriter(t *testing.T) {
	const (
		id   = "da07dd5a1cae3dd1"
		zap  = `{"level":"info","ts":"2026-12-29T13:34:49.9Z",`
		klog = "I1229 13:35:41.170519      90 cacher.go:1] hello"
	)
	for line, want := range map[string]identity.Writer{
		zap + `"caller":"embed/etcd.go:323","msg":"starting an etcd server","etcd-version":"3.6.17","name":"m0"}`:           {MemberName: "m0"},
		zap + `"caller":"rafthttp/peer.go:1","msg":"x","remote-peer-id":"9987f7644c4ed758","local-member-id":"` + id + `"}`: {Member: id},
		zap + `"logger":"raft","caller":"v3/raft.go:897","msg":"` + id + ` became follower at term 1"}`:                     {Member: id},
		zap + `"logger":"raft","caller":"v3/node.go:1","msg":"raft.node: ` + id + ` elected leader 9987f7644c4ed758"}`:      {Member: id},
		zap + `"logger":"raft","caller":"v3/log.go:1","msg":"added 5 entries"}`:                                             {},
		"raft2020/09/01 12:00:00 INFO: " + id + " is starting a new election at term 1":                                     {Member: id},
		"2020-09-01 12:00:00.000000 I | etcdserver: restarting member " + id + " in cluster c3619ef1effce12d":               {Member: id},
		"Dec 29 13:35:41 cp1 kube-apiserver[1]: " + klog:                                                                    {Host: "cp1"},
		"[pod/kube-apiserver-cp1/kube-apiserver] " + klog:                                                                   {Host: "cp1"},
		"kube-apiserver-1  | " + klog: {},
	} {
		var got identity.Writer
		p := New(Options{}, func(event Event) {
			if tally, ok := event.(*Tally); ok {
				got = tally.Writer
			}
		})
		_, _ = p.Write([]byte(line + "\n"))
		if got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
