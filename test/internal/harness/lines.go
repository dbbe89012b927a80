package harness

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// The lines below have the shapes that Kubernetes 1.34 and etcd 3.6 write, at a
// time of the test's choosing. Each ends in a newline.

// KlogLine is a text record. severity is I, W, E or F; source is FILE:LINE.
func KlogLine(severity byte, at time.Time, source, message string) string {
	return fmt.Sprintf("%c%s       1 %s] %s\n", severity, at.UTC().Format("0102 15:04:05.000000"), source, message)
}

// APIServerStart is the version banner, such as v1.34.3.
func APIServerStart(at time.Time, version string) string {
	return KlogLine('I', at, "server.go:150", "Version: "+version)
}

// WebhookFailure is a failed call. mode is "open" or "closed", and cause is the
// transport's error, such as "context deadline exceeded".
func WebhookFailure(at time.Time, webhook, mode, cause string) string {
	return KlogLine('W', at, "dispatcher.go:217", fmt.Sprintf(
		`Failed calling webhook, failing %s %s: failed calling webhook %[2]q: failed to call webhook: Post "https://hook.default.svc:443/?timeout=10s": %s`,
		mode, webhook, cause))
}

// SlowWrite is a create request that spent all its time in one etcd txn.
type SlowWrite struct {
	End      time.Time
	Duration time.Duration
	Resource string // of the core group; default configmaps
	Client   string // default kubectl
	AuditID  string
	Err      string // makes the txn fail
}

// Trace is the write as the apiserver logs it.
func (w SlowWrite) Trace() string {
	const clock = "15:04:05.000"
	end := w.End.UTC()
	start := end.Add(-w.Duration)
	ms := w.Duration.Milliseconds()
	step := `"Txn call succeeded"`
	if w.Err != "" {
		step = `"Txn call failed" err:` + w.Err
	}
	block := fmt.Sprintf(`Trace[ID]: "Create" accept:application/json, */*,audit-id:%s,client:127.0.0.1,api-group:,api-version:v1,name:,subresource:,namespace:default,protocol:HTTP/2.0,resource:%s,scope:resource,url:/api/v1/namespaces/default/%[2]s,user-agent:%s/v1.0,verb:POST (%s) (total time: %dms):
Trace[ID]: ["Create etcd3" audit-id:%[1]s,key:/%[2]s/default/sample,type:*core.Sample,group:,resource:%[2]s %[5]dms (%s)
Trace[ID]:  ---%s %[5]dms (%[8]s)]
Trace[ID]: [%s] [%[9]s] END`,
		w.AuditID, w.resource(), cmp.Or(w.Client, "kubectl"), start.Format("02-Jan-2006 "+clock), ms,
		start.Format(clock), step, end.Format(clock), w.Duration)
	return KlogLine('I', end, "trace.go:236", strings.ReplaceAll(block, "Trace[ID]", fmt.Sprintf("Trace[%d]", rand.Int32())))
}

// RequestStats is the write as etcd logs it.
func (w SlowWrite) RequestStats() string {
	content := fmt.Sprintf(`compare:<target:MOD key:%q mod_revision:0 > success:<request_put:<key:%[1]q value_size:194 >> failure:<>`,
		"/registry/"+w.resource()+"/default/sample")
	return EtcdWarning(w.End, "request stats", fmt.Sprintf(
		`"start time":%q,"time spent":%q,"remote":"127.0.0.1:47824","response type":"/etcdserverpb.KV/Txn","request count":1,"request size":235,"response count":0,"response size":40,"request content":%q`,
		w.End.Add(-w.Duration).UTC().Format(zapTime), w.Duration, content))
}

func (w SlowWrite) resource() string { return cmp.Or(w.Resource, "configmaps") }

const zapTime = "2006-01-02T15:04:05.000000Z"

// EtcdWarning is a record of etcd's log. fields are JSON members, at least one.
func EtcdWarning(at time.Time, message, fields string) string {
	return fmt.Sprintf(`{"level":"warn","ts":%q,"caller":"etcdserver/server.go:1","msg":%q,%s}`+"\n", at.UTC().Format(zapTime), message, fields)
}

// EtcdStart is the line in which etcd gives its version, such as 3.6.5.
func EtcdStart(at time.Time, version string) string {
	return fmt.Sprintf(`{"level":"info","ts":%q,"caller":"embed/etcd.go:323","msg":"starting an etcd server","etcd-version":%q}`+"\n", at.UTC().Format(zapTime), version)
}
