package export_test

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
)

var tokyo = time.FixedZone("", 9*60*60)

// object is a JSON object. Its keys come out sorted, which is no exporting program's own order.
type object = map[string]any

// wrapping writes lines as one program exports them.
type wrapping struct {
	write func([]labLine) string
	// anonymous is set if the export does not say who wrote a line, so that each log needs a file of its own.
	anonymous bool
	// live is set for a shape that serve reads.
	live bool
	// holds selects the lines that the shape can hold. Nil is all.
	holds func(labLine) bool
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

func each[T any](lines []labLine, convert func(labLine) T) []T {
	converted := make([]T, len(lines))
	for i, line := range lines {
		converted[i] = convert(line)
	}
	return converted
}

func textLines(line func(labLine) string) func([]labLine) string {
	return func(lines []labLine) string { return strings.Join(each(lines, line), "\n") + "\n" }
}

func jsonLines(record func(labLine) object) func([]labLine) string {
	return textLines(func(l labLine) string { return compact(record(l)) })
}

func jsonArray(record func(labLine) object) func([]labLine) string {
	return func(lines []labLine) string { return indented(each(lines, record)) }
}

func csvTable(header string, row func(labLine) []string) func([]labLine) string {
	return func(lines []labLine) string {
		var text strings.Builder
		text.WriteString(header + "\n")
		_ = csv.NewWriter(&text).WriteAll(each(lines, row))
		return text.String()
	}
}

// inBatches cuts lines into batches of one stream each, so that some traces span two.
func inBatches(lines []labLine, batch func([]labLine) object) []object {
	var batches []object
	for chunk := range slices.Chunk(lines, 50) {
		streams := each(chunk, labLine.stream)
		slices.Sort(streams)
		for _, stream := range slices.Compact(streams) {
			batches = append(batches, batch(slices.DeleteFunc(slices.Clone(chunk), func(l labLine) bool { return l.stream() != stream })))
		}
	}
	return batches
}

func batchLines(separator string, batch func([]labLine) object) func([]labLine) string {
	return func(lines []labLine) string {
		var text strings.Builder
		for _, b := range inBatches(lines, batch) {
			text.WriteString(compact(b) + separator)
		}
		return text.String()
	}
}

func (l labLine) stream() string {
	if l.isAudit() {
		return strings.Replace(l.pod, "kube-apiserver", "kube-apiserver-audit", 1)
	}
	return l.pod
}

func (l labLine) category() string {
	if l.isAudit() {
		return "kube-audit"
	}
	return l.component
}

func (l labLine) iso() string      { return l.time.Format("2006-01-02T15:04:05.000000Z") }
func (l labLine) zoneless() string { return l.time.Format("2006-01-02 15:04:05.000") }
func (l labLine) nanos() string    { return strconv.FormatInt(l.time.UnixNano(), 10) }

// parsed is the line as a store gives it that has parsed its JSON.
func (l labLine) parsed() any {
	var value object
	if err := json.Unmarshal([]byte(l.text), &value); err != nil {
		return l.text
	}
	return value
}

func (l labLine) labels() object {
	return object{"namespace": "kube-system", "pod": l.pod, "container": l.component}
}

func isAudit(l labLine) bool    { return l.isAudit() }
func isNotAudit(l labLine) bool { return !l.isAudit() }
func isJSON(l labLine) bool     { return strings.HasPrefix(l.text, "{") }

func cloudWatchEvent(l labLine) object {
	return object{"timestamp": l.time.UnixMilli(), "message": l.text}
}

func subscriptionRecord(lines []labLine) object {
	return object{"messageType": "DATA_MESSAGE", "logStream": lines[0].stream(), "logEvents": each(lines, cloudWatchEvent)}
}

func azureRecord(l labLine) object {
	return object{"category": l.category(), "time": l.iso(), "properties": object{"log": l.text + "\n", "pod": l.pod}}
}

const azureAuditHeader = "TimeGenerated,AuditId,Stage,Level,Verb,RequestUri,UserAgent,User,SourceIps,ObjectRef," +
	"ResponseStatus,Annotations,RequestReceivedTime,StageReceivedTime,PodName"

func azureAuditRow(l labLine) []string {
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
	return append(row, l.pod)
}

var klogLine = regexp.MustCompile(`^([IWEF])\d{4} \S+ +\d+ ([^:]+):(\d+)\] (.*)$`)

// googleRow is a line as Cloud Logging keeps it, in the order of googleHeader.
func googleRow(l labLine) []string {
	row := []string{l.iso(), "k8s_control_plane_component", l.pod, strings.TrimPrefix(l.component, "kube-")}
	m := klogLine.FindStringSubmatch(l.text)
	if m == nil {
		return append(row, "INFO", "", "", l.text)
	}
	severities := map[string]string{"I": "INFO", "W": "WARNING", "E": "ERROR", "F": "CRITICAL"}
	return append(row, severities[m[1]], m[2], m[3], m[4])
}

const googleHeader = "timestamp,resource.type,resource.labels.cluster_name,resource.labels.component_name," +
	"severity,sourceLocation.file,sourceLocation.line,jsonPayload.message"

func googleEntry(l labLine) object {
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

func fluentRecord(l labLine) object {
	return object{
		"date": float64(l.time.UnixMicro()) / 1e6, "stream": "stderr", "_p": "F", "log": l.text,
		"kubernetes": object{"pod_name": l.pod, "namespace_name": "kube-system", "container_name": l.component},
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

func otlpBatch(body func(labLine) any) func([]labLine) object {
	return func(lines []labLine) object {
		pod := object{"k8s.namespace.name": "kube-system", "k8s.pod.name": lines[0].pod, "k8s.container.name": lines[0].component}
		records := each(lines, func(l labLine) object {
			return object{"timeUnixNano": "0", "observedTimeUnixNano": l.nanos(), "body": otlpValue(body(l))}
		})
		logs := object{"resource": object{"attributes": otlpPairs(pod)}, "scopeLogs": []object{{"logRecords": records}}}
		return object{"resourceLogs": []object{logs}}
	}
}

func elasticHits(source func(labLine) object) func([]labLine) string {
	return func(lines []labLine) string {
		hits := each(lines, func(l labLine) object { return object{"_index": "logs", "_source": source(l)} })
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

func tailLine(l labLine) string {
	return l.time.Format("2006-01-02T15:04:05.000") + "000+00:00 " + l.stream() + " " + l.text
}

var wrappings = map[string]wrapping{
	"EKS filter-log-events": {write: func(lines []labLine) string {
		return indented(object{"searchedLogStreams": []string{}, "events": each(lines, func(l labLine) object {
			return object{"logStreamName": l.stream(), "timestamp": l.time.UnixMilli(), "message": l.text}
		})})
	}},
	"EKS get-log-events": {anonymous: true, write: func(lines []labLine) string {
		return indented(object{"events": each(lines, cloudWatchEvent), "nextForwardToken": "f/39"})
	}},
	"EKS logs tail": {live: true, write: textLines(tailLine)},
	"EKS logs tail short": {anonymous: true, live: true, write: textLines(func(l labLine) string {
		return l.time.Format("2006-01-02T15:04:05 ") + l.text
	})},
	"EKS logs tail json": {write: textLines(func(l labLine) string {
		if isJSON(l) {
			l.text = "\n" + indented(json.RawMessage(l.text))
		}
		return tailLine(l)
	})},
	"EKS Logs Insights CSV": {write: csvTable("@timestamp,@message,@logStream", func(l labLine) []string {
		return []string{l.zoneless(), l.text, l.stream()}
	})},
	"EKS Logs Insights JSON": {write: jsonArray(func(l labLine) object {
		return object{"@timestamp": l.zoneless(), "@message": l.parsed(), "@logStream": l.stream()}
	})},
	"EKS get-query-results": {write: func(lines []labLine) string {
		return indented(object{"status": "Complete", "results": each(lines, func(l labLine) []object {
			return []object{
				{"field": "@timestamp", "value": l.zoneless()},
				{"field": "@message", "value": l.text},
				{"field": "@logStream", "value": l.stream()},
			}
		})})
	}},
	"EKS Logs Insights Markdown": {write: func(lines []labLine) string {
		return "| @timestamp | @message | @logStream |\n| --- | --- | --- |\n" + textLines(func(l labLine) string {
			return "| " + l.zoneless() + " | " + l.text + " | " + l.stream() + " |"
		})(lines)
	}},
	"EKS console CSV": {anonymous: true, write: csvTable("timestamp,message", func(l labLine) []string {
		return []string{strconv.FormatInt(l.time.UnixMilli(), 10), l.text + "\n"}
	})},
	"EKS S3": {anonymous: true, live: true, write: textLines(func(l labLine) string {
		return l.time.Format("2006-01-02T15:04:05.000Z ") + l.text
	})},
	"EKS subscription": {live: true, write: batchLines("\n", subscriptionRecord)},
	"EKS Firehose":     {write: batchLines("", subscriptionRecord)},
	"EKS Lambda": {live: true, write: batchLines("\n", func(lines []labLine) object {
		return object{"awslogs": object{"data": gzipped(compact(subscriptionRecord(lines)))}}
	})},

	"GKE logging read": {holds: isNotAudit, write: jsonArray(googleEntry)},
	"GKE sink":         {holds: isNotAudit, live: true, write: jsonLines(googleEntry)},
	"GKE CSV":          {holds: isNotAudit, write: csvTable(googleHeader, googleRow)},

	"AKS storage": {live: true, write: jsonLines(azureRecord)},
	"AKS Event Hubs": {live: true, write: batchLines("\n", func(lines []labLine) object {
		return object{"records": each(lines, azureRecord)}
	})},
	"AKS with quoted properties": {live: true, write: jsonLines(func(l labLine) object {
		record := azureRecord(l)
		record["properties"] = compact(record["properties"])
		return record
	})},
	"AKS AzureDiagnostics": {write: jsonArray(func(l labLine) object {
		return object{"TimeGenerated": l.iso(), "Category": l.category(), "pod_s": l.pod, "log_s": l.text}
	})},
	"AKS portal CSV": {holds: isNotAudit, write: csvTable("TimeGenerated [UTC],Category,Message,PodName", func(l labLine) []string {
		return []string{l.time.Format("1/2/2006, 3:04:05.000 PM"), l.component, l.text, l.pod}
	})},
	"AKS AKSAudit CSV": {holds: isAudit, write: csvTable(azureAuditHeader, azureAuditRow)},
	"AKS AKSAudit JSON": {holds: isAudit, write: jsonArray(func(l labLine) object {
		record := object{}
		row := azureAuditRow(l)
		for i, column := range strings.Split(azureAuditHeader, ",") {
			record[column] = row[i]
		}
		return record
	})},

	"Loki logcli": {live: true, write: textLines(func(l labLine) string {
		return fmt.Sprintf(`%s {container=%q, pod=%q} %s`, l.time.Format("2006-01-02T15:04:05Z"), l.component, l.pod, l.text)
	})},
	"Loki logcli jsonl": {live: true, write: jsonLines(func(l labLine) object {
		return object{"labels": object{"pod": l.pod}, "line": l.text, "timestamp": l.iso()}
	})},
	"Loki query_range of CRI lines": {write: func(lines []labLine) string {
		streams := inBatches(lines, func(lines []labLine) object {
			values := each(lines, func(l labLine) []string { return []string{l.nanos(), l.iso() + " stderr F " + l.text} })
			return object{"stream": lines[0].labels(), "values": values}
		})
		return compact(object{"status": "success", "data": object{"resultType": "streams", "result": streams}})
	}},
	"Loki push": {live: true, write: batchLines("\n", func(lines []labLine) object {
		values := each(lines, func(l labLine) []string { return []string{l.nanos(), l.text} })
		return object{"streams": []object{{"stream": lines[0].labels(), "values": values}}}
	})},
	"Grafana text": {anonymous: true, live: true, write: func(lines []labLine) string {
		return "Line limit: 5000\n\n\n" + textLines(func(l labLine) string {
			return fmt.Sprintf("%d\t%s\t%s", l.time.UnixMilli(), l.time.Format("2006-01-02T15:04:05.000Z"), l.text)
		})(lines)
	}},
	"Grafana text in local time": {anonymous: true, live: true, write: textLines(func(l labLine) string {
		return l.time.In(tokyo).Format("2006-01-02 15:04:05.000\t") + l.text
	})},
	"Grafana JSON": {write: jsonArray(func(l labLine) object {
		return object{"line": l.text, "timestamp": l.nanos(), "fields": l.labels()}
	})},
	"Grafana CSV": {write: csvTable(`"labels","Time","Line","tsNs"`, func(l labLine) []string {
		return []string{compact(l.labels()), l.zoneless(), l.text, l.nanos()}
	})},

	"Elasticsearch": {write: elasticHits(func(l labLine) object {
		pod := object{"namespace": "kube-system", "pod": object{"name": l.pod}, "container": object{"name": l.component}}
		return object{"@timestamp": l.iso(), "message": l.text, "log": object{"offset": 1}, "kubernetes": pod}
	})},
	"Elastic audit integration": {holds: isAudit, write: elasticHits(func(l labLine) object {
		event, _ := l.parsed().(object)
		dotted, _ := event["annotations"].(object)
		annotations := object{}
		for key, value := range dotted {
			annotations[strings.ReplaceAll(key, ".", "_")] = value
		}
		event["annotations"] = annotations
		return object{"@timestamp": "2027-03-01T00:00:00Z", "kubernetes": object{"audit": event}}
	})},
	"Fluent Bit": {live: true, write: jsonLines(fluentRecord)},
	"Fluent Bit with a JSON parser": {live: true, write: jsonLines(func(l labLine) object {
		record := fluentRecord(l)
		if members, isObject := l.parsed().(object); isObject {
			members["date"] = record["date"]
			members["kubernetes"] = record["kubernetes"]
			return members
		}
		return record
	})},
	"Fluent Bit in CloudWatch": {write: csvTable("@timestamp,@message", func(l labLine) []string {
		return []string{l.zoneless(), compact(fluentRecord(l))}
	})},
	"Fluentd's file": {live: true, write: textLines(func(l labLine) string {
		tag := "kubernetes.var.log.containers." + l.pod + "_kube-system_" + l.component + "-0a1b.log"
		return l.time.Format(time.RFC3339) + "\t" + tag + "\t" + compact(object{"log": l.text + "\n", "stream": "stderr"})
	})},
	"a line and its time": {anonymous: true, live: true, write: jsonLines(func(l labLine) object {
		return object{"log": l.text, "time": l.iso()}
	})},
	"an audit webhook's lists": {anonymous: true, live: true, holds: isAudit, write: batchLines("\n", func(lines []labLine) object {
		return object{"apiVersion": "audit.k8s.io/v1", "kind": "EventList", "items": each(lines, labLine.parsed)}
	})},
	"Vector": {live: true, write: jsonLines(func(l labLine) object {
		file := "/var/log/pods/kube-system_" + l.pod + "_0a/" + l.component + "/0.log"
		return object{"file": file, "message": l.text, "timestamp": l.iso()}
	})},
	"OTLP":                    {live: true, write: batchLines("\n", otlpBatch(func(l labLine) any { return l.text }))},
	"OTLP with parsed bodies": {live: true, write: batchLines("\n", otlpBatch(labLine.parsed))},
	"an array of JSON records": {anonymous: true, holds: isJSON, write: func(lines []labLine) string {
		return indented(each(lines, labLine.parsed))
	}},
}

// held returns the lines that the shape can hold.
func (w wrapping) held(lines []labLine) []labLine {
	return slices.DeleteFunc(slices.Clone(lines), func(l labLine) bool { return w.holds != nil && !w.holds(l) })
}
