package parser

import (
	"bytes"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

const etcdClientRetry = "retrying of unary invoker failed"

// etcdReaders read etcd's zap records (3.5 and later) and its capnslog records (3.4).
var etcdReaders = indexReaders([]reader{
	{prefix: "request stats", read: requestStats},
	{prefix: "apply request took too long", read: slowApply},
	{prefix: "request ", holds: tookTooLong, read: slowApplyText},
	{prefix: "read-only ", holds: tookTooLong, read: slowApplyText},
	{prefix: "slow fdatasync", read: slowFsync},
	{prefix: "sync duration of ", read: slowFsyncText},
	{prefix: "starting an etcd server", read: etcdStart},
	{prefix: etcdTextBanner, read: etcdStartText},
	{prefix: "enabled backend quota", read: etcdSize},
	{prefix: "message exceeded backend quota", read: etcdSize},
	{prefix: "finished scheduled compaction", read: etcdSize},
	{prefix: "defragmenting", read: etcdSize},
	{prefix: "finished defragmenting directory", read: etcdSize},
})

const etcdTextBanner = "etcd Version: "

func etcdStart(p *Parser, r *record.Record) {
	p.start(Etcd, r.Attr("etcd-version"))
	etcdSize(p, r)
}

func etcdSize(p *Parser, r *record.Record) {
	number := func(key string) int64 {
		n, _ := scan.LeadingNumber(r.RawAttr(key))
		return n
	}
	size := EtcdSize{
		Origin: p.origin(),
		Size:   number("current-db-size-bytes"),
		InUse:  number("current-db-size-in-use-bytes"),
		Quota:  max(number("quota-size-bytes"), number("quota-backend-bytes")),
	}
	if size.Size > 0 || size.Quota > 0 {
		p.emit(&size)
	}
}

func etcdStartText(p *Parser, r *record.Record) { p.start(Etcd, r.Message[len(etcdTextBanner):]) }

func slowFsync(p *Parser, r *record.Record) { p.etcdSlow(EtcdSlow{Kind: EtcdFsync}, r.Attr("took")) }

func slowFsyncText(p *Parser, r *record.Record) {
	p.etcdSlow(EtcdSlow{Kind: EtcdFsync}, scan.Between(r.Message, " of ", ","))
}

// requestStats reads the time of a whole request. etcd warns of a slow one, but
// at debug level it logs every request alike, in place of that warning.
func requestStats(p *Parser, r *record.Record) {
	const etcdWarnsAbove = 300 * time.Millisecond
	if r.Format != record.Zap {
		return
	}
	if r.Severity != record.Warning {
		if spent, _ := clock.ParseDuration(r.RawAttr("time spent"), clock.MaxCall); spent <= etcdWarnsAbove {
			return
		}
	}
	slow := EtcdSlow{Kind: EtcdRequest, Operation: OpOther, Resource: resource.Unknown}
	var spent []byte
	for o := r.Members(); o.Next(); {
		// Of a value that was cut short, only the start of a request is of use.
		if !o.Whole && string(o.Key) != "request content" {
			break
		}
		switch string(o.Key) {
		case "start time":
			if start, ok := clock.Parse(o.Value); ok {
				slow.Start = start.Time()
			}
		case "time spent":
			spent = o.Value
		case "response type":
			slow.Operation = operationOfMethod(o.Value)
		case "request content":
			slow.Resource = p.resourceOfRequest(o.Value)
		}
	}
	p.etcdSlow(slow, spent)
}

func slowApply(p *Parser, r *record.Record) {
	if r.Format != record.Zap {
		return
	}
	var took, prefix, request []byte
	for o := r.Members(); (request == nil || took == nil) && o.Next(); {
		if !o.Whole && string(o.Key) != "request" {
			break
		}
		switch string(o.Key) {
		case "took":
			took = o.Value
		case "prefix":
			prefix = o.Value
		case "request":
			request = o.Value
		}
	}
	p.etcdApply(prefix, request, took)
}

const tookTooLong = " took too long ("

// slowApplyText reads `PREFIXrequest "REQ" with result "RES" took too long (D) to execute`.
func slowApplyText(p *Parser, r *record.Record) {
	prefix, rest, _ := scan.Cut(r.Message, `request "`)
	request, _, _ := scan.CutQuoted(rest)
	// The request is a client's text, and may hold the same words.
	tail := r.Message[bytes.LastIndex(r.Message, []byte(tookTooLong)):]
	p.etcdApply(prefix, request, scan.Between(tail, "(", ")"))
}

func (p *Parser) etcdApply(prefix, request, took []byte) {
	p.etcdSlow(EtcdSlow{Kind: EtcdApply, Operation: p.operationOfApply(prefix, request), Resource: p.resourceOfRequest(request)}, took)
}

func (p *Parser) etcdSlow(slow EtcdSlow, duration []byte) {
	took, ok := clock.ParseDuration(duration, clock.MaxCall)
	if !ok {
		p.malformed(BadDuration)
		return
	}
	slow.Duration = took
	slow.Origin = p.origin()
	if slow.Start.IsZero() {
		slow.Start = slow.Time.Add(-slow.Duration)
	}
	p.slow = slow
	p.emit(&p.slow)
}

func operationOfMethod(method []byte) Operation {
	switch string(method) {
	case "/etcdserverpb.KV/Range", "/etcdserverpb.KV/RangeStream":
		return OpRange
	case "/etcdserverpb.KV/Txn":
		return OpTxn
	case "/etcdserverpb.KV/Put":
		return OpPut
	case "/etcdserverpb.KV/DeleteRange":
		return OpDelete
	case "/etcdserverpb.KV/Compact":
		return OpCompact
	}
	if scan.HasPrefix(method, "/etcdserverpb.Lease/") {
		return OpLease
	}
	return OpOther
}

// operationOfApply reads a write from its protobuf text: "header:<...> txn:<...>".
func (p *Parser) operationOfApply(prefix, request []byte) Operation {
	if scan.HasPrefix(prefix, "read-only range") {
		return OpRange
	}
	if scan.HasPrefix(prefix, "read-only txn") {
		return OpTxn
	}
	request = p.record.Unescape(request)
	if end := bytes.IndexAny(request, ">}"); end >= 0 && scan.HasPrefix(request, "header:") {
		request = scan.TrimIndent(request[end+1:])
	}
	field, _, _ := scan.CutByte(request, ':')
	switch string(field) {
	case "txn":
		return OpTxn
	case "put":
		return OpPut
	case "range":
		return OpRange
	case "delete_range":
		return OpDelete
	case "lease_grant", "lease_revoke", "lease_checkpoint":
		return OpLease
	case "compaction":
		return OpCompact
	default:
		return OpOther
	}
}

// resourceOfRequest reads the first key in protobuf text that is itself inside
// a quoted string. Kubernetes puts its keys under /registry, and OpenShift
// under /kubernetes.io and /openshift.io.
func (p *Parser) resourceOfRequest(request []byte) Resource {
	key := scan.Between(request, `key:\"`, `\"`)
	if _, rest, found := scan.Cut(key, "/registry/"); found {
		return p.resources.OfKey(rest)
	}
	if scan.HasAnyPrefix(key, "/kubernetes.io/", "/openshift.io/") {
		_, rest, _ := scan.CutByte(key[1:], '/')
		return p.resources.OfKey(rest)
	}
	return resource.Unknown
}
