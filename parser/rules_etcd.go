package parser

import "bytes"

const etcdClientRetry = "retrying of unary invoker failed"

// etcdRules read etcd's zap records (3.5 and later), its capnslog records
// (3.4), and the etcd client inside the apiserver.
var etcdRules = []rule{
	{prefix: etcdClientRetry, kind: EtcdClientError, reasons: etcdClientReasons, errorKey: "error"},

	{prefix: "request stats", parse: requestStats},
	{prefix: "apply request took too long", parse: slowApply},
	{prefix: "request ", holds: tookTooLong, parse: slowApplyText},
	{prefix: "read-only ", holds: tookTooLong, parse: slowApplyText},
	{prefix: "slow fdatasync", parse: func(p *Parser, r *record) { p.etcdSlow(EtcdSlow{Kind: EtcdFsync}, p.attr(r, "took")) }},
	{prefix: "sync duration of ", parse: func(p *Parser, r *record) { p.etcdSlow(EtcdSlow{Kind: EtcdFsync}, between(r.message, " of ", ",")) }},

	{prefix: "raft.node: ", holds: " elected leader ", kind: EtcdServerEvent, value: "leader_elected", subject: raftTerm},
	{prefix: "raft.node: ", holds: " changed leader ", kind: EtcdServerEvent, value: "leader_changed", subject: raftTerm},
	{prefix: "raft.node: ", holds: " lost leader ", kind: EtcdServerEvent, value: "leader_lost", subject: raftTerm},
	{prefix: "leader failed to send out heartbeat on time", kind: EtcdServerEvent, value: "late_heartbeat"},
	{prefix: "failed to send out heartbeat on time", kind: EtcdServerEvent, value: "late_heartbeat"},
	{prefix: "waiting for ReadIndex response took too long", kind: EtcdServerEvent, value: "slow_read_index"},
	{prefix: "timed out waiting for read index response", kind: EtcdServerEvent, value: "slow_read_index"},
	{prefix: "message exceeded backend quota", kind: EtcdServerEvent, value: "quota_exceeded", role: leading},
	{prefix: "applying raft message exceeded backend quota", kind: EtcdServerEvent, value: "quota_exceeded", role: leading},
	// A write that is refused before it reaches raft raises the alarm with no other line.
	{prefix: "alarm raised", kind: EtcdServerEvent, value: "quota_exceeded", subject: noSpaceAlarm, role: trailing},
	{prefix: "alarm NOSPACE raised", kind: EtcdServerEvent, value: "quota_exceeded", role: trailing},

	{prefix: "starting an etcd server", parse: func(p *Parser, r *record) { p.start(Etcd, p.attr(r, "etcd-version")) }},
	{prefix: "etcd Version: ", parse: func(p *Parser, r *record) { p.start(Etcd, r.message[len("etcd Version: "):]) }},
}

// A deadline that passes while the client cannot connect names both, so
// unavailable comes before deadline_exceeded.
var etcdClientReasons = []reason{
	{"no_space", []string{"database space exceeded", "etcdserver: no space"}},
	{"no_leader", []string{"etcdserver: no leader"}},
	{"leader_changed", []string{"etcdserver: leader changed"}},
	{"timeout", []string{"etcdserver: request timed out"}},
	{"too_many_requests", []string{"etcdserver: too many requests"}},
	{"too_large", []string{"request is too large", "larger than max"}},
	{"compacted", []string{"has been compacted"}},
	{"canceled", []string{"code = Canceled", "context canceled"}},
	{"unavailable", []string{"code = Unavailable", "connection error", "connection refused"}},
	{"deadline_exceeded", []string{"code = DeadlineExceeded", "deadline exceeded"}},
}

var raftTerm = subjectAfter(" at term ", "term")

func noSpaceAlarm(p *Parser, r *record) []byte {
	if string(p.attr(r, "alarm")) != "NOSPACE" {
		return nil
	}
	return []byte{}
}

// requestStats reads the time of a whole request. At debug level etcd logs
// this for every request; only the warning is for a slow one.
func requestStats(p *Parser, r *record) {
	if r.format != zapJSON || r.severity != Warning {
		return
	}
	slow := EtcdSlow{Kind: EtcdRequest, Operation: OpOther, Resource: unknownResource}
	var spent []byte
	for o := newObject(r.attributes); o.next() && (o.whole || string(o.key) == "request content"); {
		switch string(o.key) {
		case "start time":
			if start, ok := parseStamp(o.value); ok {
				slow.Start = timeOf(start)
			}
		case "time spent":
			spent = o.value
		case "response type":
			slow.Operation = operationOfMethod(o.value)
		case "request content":
			slow.Resource = p.resourceOfRequest(o.value)
		}
	}
	p.etcdSlow(slow, spent)
}

func slowApply(p *Parser, r *record) {
	if r.format != zapJSON {
		return
	}
	var took, prefix, request []byte
	for o := newObject(r.attributes); request == nil && o.next() && (o.whole || string(o.key) == "request"); {
		switch string(o.key) {
		case "took":
			took = o.value
		case "prefix":
			prefix = o.value
		case "request":
			request = o.value
		}
	}
	p.apply(prefix, request, took)
}

const tookTooLong = " took too long ("

// slowApplyText reads `PREFIXrequest "REQ" with result "RES" took too long (D) to execute`.
func slowApplyText(p *Parser, r *record) {
	prefix, rest, _ := cut(r.message, `request "`)
	request, _, _ := cutQuoted(rest)
	p.apply(prefix, request, between(r.message[bytes.LastIndex(r.message, []byte(tookTooLong)):], "(", ")"))
}

func (p *Parser) apply(prefix, request, took []byte) {
	p.etcdSlow(EtcdSlow{Kind: EtcdApply, Operation: p.operationOfApply(prefix, request), Resource: p.resourceOfRequest(request)}, took)
}

func (p *Parser) etcdSlow(slow EtcdSlow, duration []byte) {
	var ok bool
	if slow.Duration, ok = parseDuration(duration, maxCallDuration); !ok {
		p.malformed(BadDuration)
		return
	}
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
	if hasPrefix(method, "/etcdserverpb.Lease/") {
		return OpLease
	}
	return OpOther
}

// operationOfApply reads a write from its protobuf text: "header:<...> txn:<...>".
func (p *Parser) operationOfApply(prefix, request []byte) Operation {
	if hasPrefix(prefix, "read-only range") {
		return OpRange
	}
	if hasPrefix(prefix, "read-only txn") {
		return OpTxn
	}
	request = unescape(&p.attribute, request)
	if end := bytes.IndexAny(request, ">}"); end >= 0 && hasPrefix(request, "header:") {
		request = trimIndent(request[end+1:])
	}
	field, _, _ := cutByte(request, ':')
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
	key := between(request, `key:\"`, `\"`)
	if _, rest, found := cut(key, "/registry/"); found {
		return p.resourceOfKey(rest)
	}
	if hasAnyPrefix(key, "/kubernetes.io/", "/openshift.io/") {
		_, rest, _ := cutByte(key[1:], '/')
		return p.resourceOfKey(rest)
	}
	return unknownResource
}
