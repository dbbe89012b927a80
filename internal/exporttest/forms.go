package exporttest

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

var tokyo = time.FixedZone("", 9*60*60)

// object is a JSON object. Its keys come out sorted, which is no exporting program's own order.
type object = map[string]any

// Form writes lines as one program exports them.
type Form struct {
	Write func([]Line) string
	// Anonymous is set if the export does not say who wrote a line, so that each log needs a file of its own.
	Anonymous bool
	// Live is set for a shape that serve reads.
	Live bool
	// Holds selects the lines that the shape can hold. Nil is all.
	Holds func(Line) bool
}

func compact(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func indented(value any) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(compact(value)), "", "  ")
	return text.String() + "\n"
}

func each[T any](lines []Line, convert func(Line) T) []T {
	converted := make([]T, len(lines))
	for i, line := range lines {
		converted[i] = convert(line)
	}
	return converted
}

func textLines(line func(Line) string) func([]Line) string {
	return func(lines []Line) string { return strings.Join(each(lines, line), "\n") + "\n" }
}

func jsonLines(record func(Line) object) func([]Line) string {
	return textLines(func(l Line) string { return compact(record(l)) })
}

func jsonArray(record func(Line) object) func([]Line) string {
	return func(lines []Line) string { return indented(each(lines, record)) }
}

func csvTable(header string, row func(Line) []string) func([]Line) string {
	return func(lines []Line) string {
		var text strings.Builder
		text.WriteString(header + "\n")
		_ = csv.NewWriter(&text).WriteAll(each(lines, row))
		return text.String()
	}
}

// inBatches cuts lines into batches of one stream each, so that some traces span two.
func inBatches(lines []Line, batch func([]Line) object) []object {
	var batches []object
	for chunk := range slices.Chunk(lines, 50) {
		streams := each(chunk, Line.stream)
		slices.Sort(streams)
		for _, stream := range slices.Compact(streams) {
			batches = append(batches, batch(slices.DeleteFunc(slices.Clone(chunk), func(l Line) bool { return l.stream() != stream })))
		}
	}
	return batches
}

func batchLines(separator string, batch func([]Line) object) func([]Line) string {
	return func(lines []Line) string {
		var text strings.Builder
		for _, b := range inBatches(lines, batch) {
			text.WriteString(compact(b) + separator)
		}
		return text.String()
	}
}

func (l Line) stream() string {
	if l.IsAudit() {
		return strings.Replace(l.Pod, "kube-apiserver", "kube-apiserver-audit", 1)
	}
	return l.Pod
}

func (l Line) category() string {
	if l.IsAudit() {
		return "kube-audit"
	}
	return l.Component
}

func (l Line) iso() string      { return l.Time.Format("2006-01-02T15:04:05.000000Z") }
func (l Line) zoneless() string { return l.Time.Format("2006-01-02 15:04:05.000") }
func (l Line) nanos() string    { return strconv.FormatInt(l.Time.UnixNano(), 10) }

// parsed is the line as a store gives it that has parsed its JSON.
func (l Line) parsed() any {
	var value object
	if err := json.Unmarshal([]byte(l.Text), &value); err != nil {
		return l.Text
	}
	return value
}

func (l Line) labels() object {
	return object{"namespace": "kube-system", "pod": l.Pod, "container": l.Component}
}

func isAudit(l Line) bool    { return l.IsAudit() }
func isNotAudit(l Line) bool { return !l.IsAudit() }
func isJSON(l Line) bool     { return strings.HasPrefix(l.Text, "{") }

func cloudWatchEvent(l Line) object {
	return object{"timestamp": l.Time.UnixMilli(), "message": l.Text}
}

func subscriptionRecord(lines []Line) object {
	return object{"messageType": "DATA_MESSAGE", "logStream": lines[0].stream(), "logEvents": each(lines, cloudWatchEvent)}
}

func azureRecord(l Line) object {
	return object{"category": l.category(), "time": l.iso(), "properties": object{"log": l.Text + "\n", "pod": l.Pod}}
}

const azureAuditHeader = "TimeGenerated,AuditId,Stage,Level,Verb,RequestUri,UserAgent,User,SourceIps,ObjectRef," +
	"ResponseStatus,Annotations,RequestReceivedTime,StageReceivedTime,PodName"

func azureAuditRow(l Line) []string {
	event, _ := l.parsed().(object)
	row := []string{l.iso()}
	for _, key := range []string{
		"auditID", "stage", "level", "verb", "requestURI", "userAgent", "user", "sourceIPs", "objectRef", "responseStatus", "annotations",
		"requestReceivedTimestamp", "stageTimestamp",
	} {
		cell, isString := event[key].(string)
		if !isString && event[key] != nil {
			cell = compact(event[key])
		}
		row = append(row, cell)
	}
	return append(row, l.Pod)
}

func azureAuditRecord(l Line) object {
	record := object{}
	row := azureAuditRow(l)
	for i, column := range strings.Split(azureAuditHeader, ",") {
		record[column] = row[i]
	}
	return record
}

var klogLine = regexp.MustCompile(`^([IWEF])\d{4} \S+ +\d+ ([^:]+):(\d+)\] (.*)$`)

// googleRow is a line as Cloud Logging keeps it, in the order of googleHeader.
func googleRow(l Line) []string {
	// GKE names no node, and its cluster stands for one.
	_, cluster := identity.OfPod(l.Pod)
	row := []string{l.iso(), "k8s_control_plane_component", cluster, strings.TrimPrefix(l.Component, "kube-")}
	m := klogLine.FindStringSubmatch(l.Text)
	if m == nil {
		return append(row, "INFO", "", "", l.Text)
	}
	severities := map[string]string{"I": "INFO", "W": "WARNING", "E": "ERROR", "F": "CRITICAL"}
	return append(row, severities[m[1]], m[2], m[3], m[4])
}

const googleHeader = "timestamp,resource.type,resource.labels.cluster_name,resource.labels.component_name," +
	"severity,sourceLocation.file,sourceLocation.line,jsonPayload.message"

func googleEntry(l Line) object {
	row := googleRow(l)
	entry := object{
		"timestamp":   row[0],
		"resource":    object{"type": row[1], "labels": object{"cluster_name": row[2], "component_name": row[3]}},
		"severity":    row[4],
		"jsonPayload": object{"message": row[7]},
	}
	if row[5] != "" {
		entry["sourceLocation"] = object{"file": row[5], "line": row[6]}
	}
	return entry
}

func fluentRecord(l Line) object {
	return object{
		"date": float64(l.Time.UnixMicro()) / 1e6, "stream": "stderr", "_p": "F", "log": l.Text,
		"kubernetes": object{"pod_name": l.Pod, "namespace_name": "kube-system", "container_name": l.Component},
	}
}

func otlpValue(value any) object {
	switch v := value.(type) {
	case object:
		return object{"kvlistValue": object{"values": otlpPairs(v)}}
	case []any:
		var values []object
		for _, element := range v {
			values = append(values, otlpValue(element))
		}
		return object{"arrayValue": object{"values": values}}
	case float64:
		return object{"intValue": strconv.Itoa(int(v))}
	case bool:
		return object{"boolValue": v}
	default:
		return object{"stringValue": v}
	}
}

func otlpPairs(members object) []object {
	var pairs []object
	for key, value := range members {
		pairs = append(pairs, object{"key": key, "value": otlpValue(value)})
	}
	return pairs
}

func otlpBatch(body func(Line) any) func([]Line) object {
	return func(lines []Line) object {
		pod := object{"k8s.namespace.name": "kube-system", "k8s.pod.name": lines[0].Pod, "k8s.container.name": lines[0].Component}
		return otlpRecords(pod, lines, body)
	}
}

func otlpRecords(resource object, lines []Line, body func(Line) any) object {
	records := each(lines, func(l Line) object {
		return object{"timeUnixNano": "0", "observedTimeUnixNano": l.nanos(), "body": otlpValue(body(l))}
	})
	logs := object{"resource": object{"attributes": otlpPairs(resource)}, "scopeLogs": []object{{"logRecords": records}}}
	return object{"resourceLogs": []object{logs}}
}

func elasticHits(source func(Line) object) func([]Line) string {
	return func(lines []Line) string {
		hits := each(lines, func(l Line) object { return object{"_index": "logs", "_source": source(l)} })
		return indented(object{"took": 3, "hits": object{"total": object{"value": len(hits)}, "hits": hits}})
	}
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.Bytes()
}

func tailLine(l Line) string {
	return l.Time.Format("2006-01-02T15:04:05.000") + "000+00:00 " + l.stream() + " " + l.Text
}

// Forms has at least one form for each shape, by a name for people.
var Forms = map[string]Form{
	"EKS filter-log-events": {Write: func(lines []Line) string {
		return indented(object{"searchedLogStreams": []string{}, "events": each(lines, func(l Line) object {
			return object{"logStreamName": l.stream(), "timestamp": l.Time.UnixMilli(), "message": l.Text}
		})})
	}},
	"EKS get-log-events": {Anonymous: true, Write: func(lines []Line) string {
		return indented(object{"events": each(lines, cloudWatchEvent), "nextForwardToken": "f/39"})
	}},
	"EKS logs tail": {Live: true, Write: textLines(tailLine)},
	"EKS logs tail short": {Anonymous: true, Live: true, Write: textLines(func(l Line) string {
		return l.Time.Format("2006-01-02T15:04:05 ") + l.Text
	})},
	"EKS logs tail json": {Write: textLines(func(l Line) string {
		if isJSON(l) {
			l.Text = "\n" + indented(json.RawMessage(l.Text))
		}
		return tailLine(l)
	})},
	"EKS Logs Insights CSV": {Write: csvTable("@timestamp,@message,@logStream", func(l Line) []string {
		return []string{l.zoneless(), l.Text, l.stream()}
	})},
	"EKS Logs Insights JSON": {Write: jsonArray(func(l Line) object {
		return object{"@timestamp": l.zoneless(), "@message": l.parsed(), "@logStream": l.stream()}
	})},
	"EKS get-query-results": {Write: func(lines []Line) string {
		return indented(object{"status": "Complete", "results": each(lines, func(l Line) []object {
			return []object{
				{"field": "@timestamp", "value": l.zoneless()},
				{"field": "@message", "value": l.Text},
				{"field": "@logStream", "value": l.stream()},
			}
		})})
	}},
	"EKS Logs Insights Markdown": {Write: func(lines []Line) string {
		return "| @timestamp | @message | @logStream |\n| --- | --- | --- |\n" + textLines(func(l Line) string {
			return "| " + l.zoneless() + " | " + l.Text + " | " + l.stream() + " |"
		})(lines)
	}},
	"EKS console CSV": {Anonymous: true, Write: csvTable("timestamp,message", func(l Line) []string {
		return []string{strconv.FormatInt(l.Time.UnixMilli(), 10), l.Text + "\n"}
	})},
	"EKS S3": {Anonymous: true, Live: true, Write: textLines(func(l Line) string {
		return l.Time.Format("2006-01-02T15:04:05.000Z ") + l.Text
	})},
	"EKS subscription": {Live: true, Write: batchLines("\n", subscriptionRecord)},
	"EKS Firehose":     {Write: batchLines("", subscriptionRecord)},
	"EKS Lambda": {Live: true, Write: batchLines("\n", func(lines []Line) object {
		return object{"awslogs": object{"data": gzipped(compact(subscriptionRecord(lines)))}}
	})},

	"GKE logging read": {Holds: isNotAudit, Write: jsonArray(googleEntry)},
	"GKE sink":         {Holds: isNotAudit, Live: true, Write: jsonLines(googleEntry)},
	"GKE CSV":          {Holds: isNotAudit, Write: csvTable(googleHeader, googleRow)},

	"AKS storage": {Live: true, Write: jsonLines(azureRecord)},
	"AKS Event Hubs": {Live: true, Write: batchLines("\n", func(lines []Line) object {
		return object{"records": each(lines, azureRecord)}
	})},
	"AKS with quoted properties": {Live: true, Write: jsonLines(func(l Line) object {
		record := azureRecord(l)
		record["properties"] = compact(record["properties"])
		return record
	})},
	"AKS AzureDiagnostics": {Write: jsonArray(func(l Line) object {
		return object{"TimeGenerated": l.iso(), "Category": l.category(), "pod_s": l.Pod, "log_s": l.Text}
	})},
	"AKS two tables": {Write: jsonArray(func(l Line) object {
		// az gives each row the columns of both tables, and None for what it lacks.
		record := object{"TimeGenerated": l.iso(), "PodName": l.Pod, "AuditId": "", "StageReceivedTime": "None", "User": "None"}
		if l.IsAudit() {
			record = azureAuditRecord(l)
			l = Line{}
		}
		record["Category"] = l.Component
		record["Message"] = l.Text
		return record
	})},
	"AKS portal CSV": {Holds: isNotAudit, Write: csvTable("TimeGenerated [UTC],Category,Message,PodName", func(l Line) []string {
		return []string{l.Time.Format("1/2/2006, 3:04:05.000 PM"), l.Component, l.Text, l.Pod}
	})},
	"AKS AKSAudit CSV":  {Holds: isAudit, Write: csvTable(azureAuditHeader, azureAuditRow)},
	"AKS AKSAudit JSON": {Holds: isAudit, Write: jsonArray(azureAuditRecord)},

	"Loki logcli": {Live: true, Write: textLines(func(l Line) string {
		return fmt.Sprintf(`%s {container=%q, pod=%q} %s`, l.Time.Format("2006-01-02T15:04:05Z"), l.Component, l.Pod, l.Text)
	})},
	"Loki logcli jsonl": {Live: true, Write: jsonLines(func(l Line) object {
		return object{"labels": object{"pod": l.Pod}, "line": l.Text, "timestamp": l.iso()}
	})},
	"Loki query_range of CRI lines": {Write: func(lines []Line) string {
		streams := inBatches(lines, func(lines []Line) object {
			values := each(lines, func(l Line) []string { return []string{l.nanos(), l.iso() + " stderr F " + l.Text} })
			return object{"stream": lines[0].labels(), "values": values}
		})
		return compact(object{"status": "success", "data": object{"resultType": "streams", "result": streams}})
	}},
	"Loki push": {Live: true, Write: batchLines("\n", func(lines []Line) object {
		values := each(lines, func(l Line) []string { return []string{l.nanos(), l.Text} })
		return object{"streams": []object{{"stream": lines[0].labels(), "values": values}}}
	})},
	"Grafana text": {Anonymous: true, Live: true, Write: func(lines []Line) string {
		return "Line limit: 5000\n\n\n" + textLines(func(l Line) string {
			return fmt.Sprintf("%d\t%s\t%s", l.Time.UnixMilli(), l.Time.Format("2006-01-02T15:04:05.000Z"), l.Text)
		})(lines)
	}},
	"Grafana text in local time": {Anonymous: true, Live: true, Write: textLines(func(l Line) string {
		return l.Time.In(tokyo).Format("2006-01-02 15:04:05.000\t") + l.Text
	})},
	"Grafana JSON": {Write: jsonArray(func(l Line) object {
		return object{"line": l.Text, "timestamp": l.nanos(), "fields": l.labels()}
	})},
	"Grafana's data frame": {Write: jsonArray(func(l Line) object {
		return object{"body": l.Text, "timestamp": l.Time.UnixMilli(), "labels": l.labels()}
	})},
	"Grafana CSV": {Write: csvTable(`"labels","Time","Line","tsNs"`, func(l Line) []string {
		return []string{compact(l.labels()), l.zoneless(), l.Text, l.nanos()}
	})},

	"Elasticsearch": {Write: elasticHits(func(l Line) object {
		pod := object{"namespace": "kube-system", "pod": object{"name": l.Pod}, "container": object{"name": l.Component}}
		return object{"@timestamp": l.iso(), "message": l.Text, "log": object{"offset": 1}, "kubernetes": pod}
	})},
	"Elastic audit integration": {Holds: isAudit, Write: elasticHits(func(l Line) object {
		event, _ := l.parsed().(object)
		dotted, _ := event["annotations"].(object)
		annotations := object{}
		for key, value := range dotted {
			annotations[strings.ReplaceAll(key, ".", "_")] = value
		}
		event["annotations"] = annotations
		return object{"@timestamp": "2027-03-01T00:00:00Z", "kubernetes": object{"audit": event}}
	})},
	"Fluent Bit": {Live: true, Write: jsonLines(fluentRecord)},
	"Fluent Bit with a JSON parser": {Live: true, Write: jsonLines(func(l Line) object {
		record := fluentRecord(l)
		if members, isObject := l.parsed().(object); isObject {
			members["date"] = record["date"]
			members["kubernetes"] = record["kubernetes"]
			return members
		}
		return record
	})},
	"Fluent Bit in CloudWatch": {Write: csvTable("@timestamp,@message", func(l Line) []string {
		return []string{l.zoneless(), compact(fluentRecord(l))}
	})},
	"Fluentd's file": {Live: true, Write: textLines(func(l Line) string {
		tag := "kubernetes.var.log.containers." + l.Pod + "_kube-system_" + l.Component + "-0a1b2c3d4e5f.log"
		return l.Time.Format(time.RFC3339) + "\t" + tag + "\t" + compact(object{"log": l.Text + "\n", "stream": "stderr"})
	})},
	"a line and its time": {Anonymous: true, Live: true, Write: jsonLines(func(l Line) object {
		return object{"log": l.Text, "time": l.iso()}
	})},
	"an audit webhook's lists": {Anonymous: true, Live: true, Holds: isAudit, Write: batchLines("\n", func(lines []Line) object {
		return object{"apiVersion": "audit.k8s.io/v1", "kind": "EventList", "items": each(lines, Line.parsed)}
	})},
	"Vector": {Live: true, Write: jsonLines(func(l Line) object {
		file := "/var/log/pods/kube-system_" + l.Pod + "_0a/" + l.Component + "/0.log"
		return object{"file": file, "message": l.Text, "timestamp": l.iso()}
	})},
	"OTLP": {Live: true, Write: batchLines("\n", otlpBatch(func(l Line) any { return l.Text }))},
	"OTLP from a CloudWatch subscription": {Live: true, Write: batchLines("\n", func(lines []Line) object {
		return otlpRecords(object{"aws.log.stream.names": []any{lines[0].stream()}}, lines, func(l Line) any { return l.Text })
	})},
	"OTLP with parsed bodies": {Live: true, Write: batchLines("\n", otlpBatch(Line.parsed))},
	"an array of JSON records": {Anonymous: true, Holds: isJSON, Write: func(lines []Line) string {
		return indented(each(lines, Line.parsed))
	}},
}

// Held returns the lines that the shape can hold.
func (w Form) Held(lines []Line) []Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return w.Holds != nil && !w.Holds(l) })
}
