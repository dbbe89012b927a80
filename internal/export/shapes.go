package export

import "strings"

// shape says where the parts of an entry stand in one kind of record. Paths are in lower case.
type shape struct {
	// marks tell the shape from others: the record or its batch has one path of each.
	marks []paths
	// text holds the line. A record without it is not of this shape.
	text paths
	// restore makes the line, where it is not just the text.
	restore func(*match) ([]byte, error)
	time    paths
	writer  writerPaths
	// id names a record in a shape whose exports can hold it twice.
	id paths
	// partial is "P" in a piece of a long line.
	partial paths
	// parserReads marks a shape that is no export where it stands on a line of its own.
	parserReads bool
}

var (
	azureWriter = writerPaths{
		category: paths{"category"},
		pod:      paths{"properties.pod", "podname", "pod_s", "pod"},
	}
	cloudWatchWriter = writerPaths{stream: paths{"logstreamname", "logstream", "@logstream"}}
	cloudWatchTime   = paths{"timestamp", "@timestamp"}
	googleWriter     = labelsUnder("resource.labels.")
	shipperTime      = paths{"time", "@timestamp", "timestamp", "date"}
	// A shipper that has parsed a line puts its members beside its own, so only those under "kubernetes" are labels.
	parsedLineWriter = labelsUnder("kubernetes.")
	lokiTime         = paths{"tsns", "timestamp", "date", "time"}
)

// shapes is tried in order, so a shape stands before those with fewer marks.
var shapes = []shape{
	// EKS: a subscription's record as Lambda gets it.
	{text: paths{"awslogs.data"}, restore: unpackSubscription},
	// EKS: a subscription's record.
	{marks: []paths{{"messagetype"}}, text: paths{"message"}, restore: subscriptionMessage, time: cloudWatchTime, writer: cloudWatchWriter},
	// EKS: filter-log-events, and the console's CSV of several streams.
	{marks: []paths{cloudWatchWriter.stream}, text: paths{"message"}, time: cloudWatchTime, writer: cloudWatchWriter, id: paths{"eventid"}},
	// EKS: Logs Insights, and get-query-results.
	{text: paths{"@message"}, time: cloudWatchTime, writer: cloudWatchWriter},

	// GKE: an audit entry.
	{
		text: paths{"protopayload.methodname"}, restore: googleAuditEvent,
		time: paths{"timestamp"}, writer: googleWriter, id: paths{"insertid"},
	},
	// GKE: a component's entry.
	{
		marks: []paths{{"resource.type", "logname", "insertid", "sourcelocation.file"}},
		text:  paths{"jsonpayload.message", "textpayload"}, restore: googleLine,
		time: paths{"timestamp"}, writer: googleWriter, id: paths{"insertid"},
	},
	// GKE: an entry without a line, of some other service.
	{marks: []paths{{"insertid"}}, text: paths{"logname"}, restore: foreignRecord},

	// AKS: a diagnostic record, AzureDiagnostics or AKSControlPlane.
	{marks: []paths{{"category"}}, text: paths{"properties.log"}, time: paths{"time", "timegenerated"}, writer: azureWriter},
	{text: paths{"log_s"}, time: paths{"time", "timegenerated"}, writer: azureWriter},
	{marks: []paths{{"timegenerated", "podname"}}, text: paths{"message"}, time: paths{"timegenerated"}, writer: azureWriter},
	// AKS: AKSAudit and AKSAuditAdmin.
	{
		marks: []paths{{"stagereceivedtime", "timegenerated"}}, text: paths{"auditid"}, restore: azureAuditEvent,
		time: paths{"stagereceivedtime", "timegenerated"}, writer: azureWriter,
	},

	// OTLP.
	{
		marks: []paths{{"timeunixnano", "observedtimeunixnano", "body.stringvalue"}}, text: paths{"body"}, restore: otlpBody,
		time: paths{"timeunixnano", "observedtimeunixnano"}, writer: labelsUnder("attributes.", "resource.attributes."),
	},

	// Elasticsearch: a hit, which holds a record of another shape.
	{text: paths{"_source"}},
	// Elastic's Kubernetes integration: a parsed audit event.
	{
		text: paths{"kubernetes.audit.auditid"}, restore: parsedAuditEvent("kubernetes.audit."),
		writer: writerPaths{host: paths{"host.name", "agent.name"}},
	},

	// An audit event or a record of klog or zap, parsed by a shipper or standing in an array.
	{marks: []paths{{"stage"}, {"verb"}}, text: paths{"auditid"}, restore: parsedAuditEvent(""), writer: parsedLineWriter},
	{marks: []paths{{"ts"}}, text: paths{"msg"}, restore: loggerRecord, time: paths{"ts"}, writer: parsedLineWriter},
	// An entry of the journal.
	{
		marks: []paths{{"__realtime_timestamp"}}, text: paths{"message"}, time: paths{"__realtime_timestamp"},
		writer: writerPaths{program: paths{"syslog_identifier"}, host: paths{"_hostname"}}, parserReads: true,
	},

	// Loki: logcli, query_range, and the downloads of Grafana Explore.
	{marks: []paths{lokiTime}, text: paths{"line"}, time: lokiTime, writer: labelsUnder("labels.", "fields.", "stream.", "")},
	{marks: []paths{{"labels"}, lokiTime}, text: paths{"body"}, time: lokiTime, writer: labelsUnder("labels.")},

	// Fluent Bit, Fluentd, Vector, Filebeat, and CloudWatch without a stream's name.
	{
		marks: []paths{{"kubernetes", "@timestamp", "timestamp", "date", "_p", "logtag"}}, text: paths{"message", "log"},
		time: shipperTime, writer: labelsUnder("kubernetes.", ""), partial: paths{"_p", "logtag"},
	},
	// Docker's json-file driver.
	{marks: []paths{{"stream"}}, text: paths{"log"}, restore: dockerLine, time: paths{"time"}, parserReads: true},
	// Any shipper's record that has only a line and its time.
	{marks: []paths{{"time"}}, text: paths{"message", "log"}, time: shipperTime, writer: labelsUnder("")},
}

// shapeOf returns the shape of a record and its text, or nil.
func shapeOf(r *record) (*shape, field) {
	for i := range shapes {
		s := &shapes[i]
		text, found := r.own(s.text)
		if found && s.isMarked(r) {
			return s, text
		}
	}
	return nil, field{}
}

func (s *shape) isMarked(r *record) bool {
	for _, mark := range s.marks {
		if _, found := r.find(mark...); !found {
			return false
		}
	}
	return true
}

// elementKind is the form of the records in a batch.
type elementKind int

const (
	objects     elementKind = iota
	namedValues             // [{"field": NAME, "value": VALUE}, ...]
	timeAndLine             // [TIME, LINE]
)

// batch is a member of a JSON object that holds records or further batches. It is read as a stream.
type batch struct {
	elements elementKind
	// after is a member that says whose records these are. The batch waits for it in memory.
	after string
	// apiGroup, if set, must start the object's apiVersion, which precedes the member.
	apiGroup string
}

// batches is keyed by the member's name, in lower case.
var batches = map[string]batch{
	// CloudWatch
	"events":    {},
	"logevents": {after: "logstream"},
	"results":   {elements: namedValues},
	// Cloud Logging's API
	"entries": {},
	// Event Hubs
	"records": {},
	// Elasticsearch
	"hits": {},
	// Loki
	"data":    {},
	"streams": {},
	"result":  {},
	"values":  {elements: timeAndLine, after: "stream"},
	// The EventList that an audit webhook gets
	"items": {apiGroup: "audit.k8s.io/"},
	// OTLP
	"resourcelogs": {},
	"scopelogs":    {after: "resource"},
	"logrecords":   {},
}

// batchIn returns the batch that a member is, given the members of its object so far.
func batchIn(r *record, key string) (b batch, isBatch bool) {
	b, isBatch = batches[strings.ToLower(key)]
	if b.apiGroup != "" && !strings.HasPrefix(r.get("apiversion"), b.apiGroup) {
		return batch{}, false
	}
	return b, isBatch
}
