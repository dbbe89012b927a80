package parser

import "testing"

func TestEtcdAtDebugLevelGivesOnlyItsSlowRequests(t *testing.T) {
	stats := func(spent string) string {
		return `{"level":"debug","ts":"2026-12-25T10:00:09Z","caller":"v3rpc/interceptor.go:187","msg":"request stats",` +
			`"time spent":"` + spent + `","response type":"/etcdserverpb.KV/Txn","request content":"key:\"/registry/pods/a/b\""}`
	}
	expectLines(t, parse(stats("2.1ms"), stats("8s")).briefs(), "logs txns", "etcd request txn /pods 8s")
}
