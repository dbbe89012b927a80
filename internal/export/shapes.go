package export

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// shape says where the parts of an entry stand in one kind of record. Paths are in lower case.
type shape struct {
	name string
	// marks tell the shape from others: the record or its batch has one path of each.
	marks []paths
	// text holds the line. A record without it is not of this shape.
	text paths
	// restore makes the line, where it is not just the text.
	restore func(l *level, text field) ([]byte, error)
	time    paths
	labels  labelPaths
	// id names a record in a shape whose exports can hold it twice.
	id paths
	// parserReads marks a shape that is no export where it stands on a line of its own.
	parserReads bool
	// isLine is set if the record is the component's own line, so that there is nothing further inside it.
	isLine bool
}

var (
	cloudWatchStream = paths{"logstreamname", "logstream", "@logstream"}
	cloudWatchLabels = labelsAt(labelTable{streamLabel: cloudWatchStream})
	cloudWatchTime   = paths{"timestamp", "@timestamp"}
	googleLabels     = labelsUnder("resource.labels.")
	azureLabels      = labelsAt(labelTable{categoryLabel: {"category"}, podLabel: {"properties.pod", "podname", "pod_s", "pod"}})
	azureTime        = paths{"time", "timegenerated"}
	lokiTime         = paths{"tsns", "timestamp", "date", "time"}
	shipperTime      = paths{"time", "@timestamp", "timestamp", "date"}
	// A shipper that has parsed a line puts its members beside its own, so only those under "kubernetes" are labels.
	parsedLineLabels = labelsUnder("kubernetes.")
)

// shapes is tried in order, so a shape stands before those with fewer marks.
var shapes = []shape{
	{name: "CloudWatch subscription for Lambda", text: paths{"awslogs.data"}, restore: unpackSubscription},
	{
		name: "CloudWatch subscription", marks: []paths{{"messagetype"}}, text: paths{"message"}, restore: subscriptionMessage,
		time: cloudWatchTime, labels: cloudWatchLabels,
	},
	{
		name: "CloudWatch event", marks: []paths{cloudWatchStream}, text: paths{"message"},
		time: cloudWatchTime, labels: cloudWatchLabels, id: paths{"eventid"},
	},
	{name: "Logs Insights", text: paths{"@message"}, time: cloudWatchTime, labels: cloudWatchLabels},

	{
		name: "GKE audit entry", text: paths{"protopayload.methodname"}, restore: googleAuditEvent,
		time: paths{"timestamp"}, labels: googleLabels, id: paths{"insertid"},
	},
	{
		name: "GKE entry", marks: []paths{{"resource.type", "logname", "insertid", "sourcelocation.file"}},
		text: paths{"jsonpayload.message", "textpayload"}, restore: googleLine,
		time: paths{"timestamp"}, labels: googleLabels, id: paths{"insertid"},
	},
	{name: "entry of another Google service", marks: []paths{{"insertid"}}, text: paths{"logname"}, restore: foreignRecord},

	{name: "AKS diagnostic record", marks: []paths{{"category"}}, text: paths{"properties.log"}, time: azureTime, labels: azureLabels},
	{name: "AzureDiagnostics", text: paths{"log_s"}, time: azureTime, labels: azureLabels},
	{name: "AKSControlPlane", marks: []paths{{"timegenerated", "podname"}}, text: paths{"message"}, time: azureTime, labels: azureLabels},
	{
		name: "AKSAudit", marks: []paths{{"stagereceivedtime", "timegenerated"}}, text: paths{"auditid"}, restore: azureAuditEvent,
		time: paths{"stagereceivedtime", "timegenerated"}, labels: azureLabels,
	},

	{
		name: "OTLP", marks: []paths{{"timeunixnano", "observedtimeunixnano", "scope", "resource"}}, text: paths{"body"}, restore: otlpBody,
		time: paths{"timeunixnano", "observedtimeunixnano"}, labels: labelsUnder("attributes.", "resource.attributes."),
	},

	{
		name: "Elastic's audit event", text: paths{"kubernetes.audit.auditid"}, restore: elasticAuditEvent,
		labels: labelsAt(labelTable{hostLabel: {"host.name", "agent.name"}}),
	},
	{
		name: "parsed audit event", marks: []paths{{"stage"}, {"verb"}}, text: paths{"auditid"}, restore: parsedAuditEvent,
		labels: parsedLineLabels, parserReads: true, isLine: true,
	},
	{
		name: "parsed record of klog or zap", marks: []paths{{"ts"}}, text: paths{"msg"}, restore: wholeRecord,
		time: paths{"ts"}, labels: parsedLineLabels, parserReads: true, isLine: true,
	},
	{
		name: "journal entry", marks: []paths{{"__realtime_timestamp"}}, text: paths{"message"}, time: paths{"__realtime_timestamp"},
		labels: labelsAt(labelTable{programLabel: {"syslog_identifier"}, hostLabel: {"_hostname"}}), parserReads: true,
	},

	{name: "Loki", marks: []paths{lokiTime}, text: paths{"line"}, time: lokiTime, labels: labelsUnder("labels.", "fields.", "stream.", "")},
	{name: "Grafana's data frame", marks: []paths{{"labels"}, lokiTime}, text: paths{"body"}, time: lokiTime, labels: labelsUnder("labels.")},

	{
		name:  "Fluent Bit, Fluentd, Vector or Filebeat",
		marks: []paths{{"kubernetes", "@timestamp", "timestamp", "date", "_p", "logtag"}}, text: paths{"message", "log"},
		restore: shippedLine, time: shipperTime, labels: labelsUnder("kubernetes.", ""),
	},
	{name: "Docker", marks: []paths{{"stream"}}, text: paths{"log"}, restore: dockerLine, time: paths{"time"}, parserReads: true},
	{name: "a line and its time", marks: []paths{{"time"}}, text: paths{"message", "log"}, time: shipperTime, labels: labelsUnder("")},
}

// shapeOf returns the shape of a record and its text, or nil. A query over several tables gives each
// row the columns of all, so an empty text counts only if no shape finds one that is not.
func shapeOf(r *record) (*shape, field) {
	own := r.fields[r.first:]
	for i := range shapes {
		if text := findIn(own, shapes[i].text); text.data != nil && shapes[i].isMarked(r) {
			return &shapes[i], text
		}
	}
	for i := range shapes {
		isText := func(f field) bool { return slices.Contains(shapes[i].text, string(f.path)) }
		if slices.ContainsFunc(own, isText) && shapes[i].isMarked(r) {
			return &shapes[i], field{}
		}
	}
	return nil, field{}
}

func (s *shape) isMarked(r *record) bool {
	return !slices.ContainsFunc(s.marks, func(mark paths) bool { return r.find(mark...).data == nil })
}

// batch is a member of a JSON object that holds records or further batches. It is read as a stream.
type batch struct {
	// cell is set if the records are arrays. It gives an element's name and escaped text, or no name after the last.
	cell func(index int, element []byte) (name, text []byte)
	// after is a member that says whose records these are. The batch waits for it in memory.
	after string
}

// batchAt returns the batch that a member is, given the members of its object so far.
func (r *record) batchAt(path []byte) (b batch, isBatch bool) {
	switch string(path) {
	case "events", // CloudWatch
		"entries",         // Cloud Logging's API
		"records",         // Event Hubs
		"hits", "_source", // Elasticsearch
		"data", "streams", "result", // Loki
		"resourcelogs", "logrecords": // OTLP
		return batch{}, true
	case "scopelogs": // OTLP
		return batch{after: "resource"}, true
	case "logevents": // a CloudWatch subscription
		return batch{after: "logstream"}, true
	case "results": // Logs Insights
		return batch{cell: namedCell}, true
	case "values": // Loki
		return batch{cell: lokiCell, after: "stream"}, true
	case "items": // what an audit webhook gets
		return batch{}, scan.HasPrefix(r.find("apiversion").data, "audit.k8s.io/")
	default:
		return batch{}, false
	}
}

// namedCell reads {"field": NAME, "value": TEXT}.
func namedCell(_ int, element []byte) (name, text []byte) {
	return memberOf(element, "field"), memberOf(element, "value")
}

var lokiCells = [][]byte{[]byte("timestamp"), []byte("line")}

// lokiCell reads an element of [TIME, LINE].
func lokiCell(index int, element []byte) (name, text []byte) {
	if index >= len(lokiCells) {
		return nil, nil
	}
	return lokiCells[index], bytes.TrimSuffix(scan.TrimPrefix(element, `"`), []byte(`"`))
}

// unpackSubscription returns the record that Lambda gets gzipped and in base64.
func unpackSubscription(l *level, text field) ([]byte, error) {
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text.text(&l.text))))
	if err != nil {
		return nil, errDamaged
	}
	inner, err := io.ReadAll(io.LimitReader(unzipped, MaxRecord))
	if err != nil || !jsontext.Value(inner).IsValid(lenient...) {
		return nil, errDamaged
	}
	return inner, nil
}

// subscriptionMessage leaves out the messages with which CloudWatch tests a destination.
func subscriptionMessage(l *level, text field) ([]byte, error) {
	if string(l.find("messagetype").data) == "CONTROL_MESSAGE" {
		return nil, nil
	}
	return text.text(&l.text), nil
}

// foreignRecord names a category that is no component.
func foreignRecord(l *level, text field) ([]byte, error) {
	l.envelope.labels[categoryLabel] = []byte("another service")
	return text.text(&l.text), nil
}

// shippedLine checks a shipper's mark for a piece of a line, which it may leave on the line that it has joined.
func shippedLine(l *level, text field) ([]byte, error) {
	const longestPiece = 16 << 10
	line := text.text(&l.text)
	if string(l.find("_p", "logtag").data) == "P" {
		l.envelope.partial = len(line) <= longestPiece && !jsontext.Value(line).IsValid(lenient...)
	}
	return line, nil
}

// dockerLine marks a line without its newline as a piece.
func dockerLine(l *level, text field) ([]byte, error) {
	line := text.text(&l.text)
	l.envelope.partial = !scan.HasSuffix(line, "\n")
	return line, nil
}

// wholeRecord is for a line of JSON that a shipper has parsed. The parser reads its members in any order.
func wholeRecord(l *level, _ field) ([]byte, error) {
	if l.json == nil {
		return nil, errDamaged
	}
	return l.json, nil
}
