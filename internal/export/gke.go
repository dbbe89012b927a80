package export

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// headerless matches what a component writes without a klog header: the rest of a trace, a value
// or a message, and what the Go runtime prints.
var headerless = regexp.MustCompile(`^([^A-Za-z"]|Trace\[\d+\]: [-\[ ]|panic: |fatal error: |` +
	`goroutine \d|created by |[\w./-]+\.\S+\(.*\)$)`)

// googleLine puts back the klog header that Cloud Logging has turned into fields.
func googleLine(l *level, payload field) ([]byte, error) {
	text := payload.text(&l.text)
	category := &l.envelope.labels[categoryLabel]
	if kind := l.get("resource.type"); kind != "" && kind != "k8s_control_plane_component" && kind != "k8s_container" {
		*category = []byte(kind)
	} else if _, name, found := scan.Cut(l.find("logname").data, "container.googleapis.com%2F"); found && *category == nil {
		*category = name
	}
	isTraceLine := scan.HasPrefix(text, "Trace[")
	if parser.StartsRecord(text) && !isTraceLine || l.writers.of(&l.envelope.labels, false).foreign {
		return text, nil
	}
	file := l.get("sourcelocation.file")
	firstLine, _, _ := scan.CutByte(text, '\n')
	if (file == "" || isTraceLine || scan.HasAnyPrefix(text, " ", "\t")) && headerless.Match(firstLine) {
		return text, nil
	}
	at, err := l.exactTime(l.envelope.time)
	if err != nil {
		return nil, err
	}
	number, _ := strconv.Atoi(l.get("sourcelocation.line"))
	letter := severityLetter(l.get("severity"))
	return fmt.Appendf(nil, "%c%s %7d %s:%d] %s", letter, at.Format("0102 15:04:05.000000"), 1, cmp.Or(file, "unknown"), number, text), nil
}

func severityLetter(severity string) byte {
	switch severity {
	case "WARNING":
		return 'W'
	case "ERROR":
		return 'E'
	case "CRITICAL", "ALERT", "EMERGENCY":
		return 'F'
	default:
		return 'I'
	}
}

// httpStatuses is indexed by the gRPC code that an audit entry has in place of the HTTP status.
var httpStatuses = []int{200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401}

// googleAuditEvent restores as much of an audit event as Cloud Audit Logs keep.
func googleAuditEvent(l *level, text field) ([]byte, error) {
	r := &l.record
	method := string(text.data)
	if service := r.get("protopayload.servicename"); service != "" && service != "k8s.io" {
		return foreignRecord(l, text)
	}
	l.envelope.labels[categoryLabel] = []byte("apiserver")
	end, err := l.exactTime(l.envelope.time)
	if err != nil {
		return nil, err
	}
	code, _ := strconv.Atoi(r.get("protopayload.status.code"))
	if code < 0 || code >= len(httpStatuses) {
		return nil, errDamaged
	}
	event := &auditEvent{
		AuditID:     r.get("operation.id", "insertid"),
		Verb:        method[strings.LastIndexByte(method, '.')+1:],
		User:        auditUser{Name: r.get("protopayload.authenticationinfo.principalemail")},
		SourceIPs:   strings.Fields(r.get("protopayload.requestmetadata.callerip")),
		UserAgent:   r.get("protopayload.requestmetadata.callersupplieduseragent"),
		Status:      auditStatus{Code: httpStatuses[code], Message: r.get("protopayload.status.message")},
		StageTime:   auditStamp(end),
		Annotations: annotationsUnder(r, "labels."),
	}
	name := r.get("protopayload.resourcename")
	if method == "io.k8s."+event.Verb {
		event.RequestURI = "/" + name
	} else {
		event.Object = googleObject(name)
	}
	isSet := func(path string) bool { return strings.EqualFold(r.get(path), "true") }
	event.Stage = googleStage(event, isSet("operation.first"), isSet("operation.last"))
	return event.line()
}

// googleObject reads GROUP/VERSION[/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]].
func googleObject(name string) auditObject {
	parts := strings.Split(name, "/")
	if len(parts) < 3 {
		return auditObject{}
	}
	object := auditObject{APIVersion: parts[1]}
	if parts[0] != "core" {
		object.APIGroup = parts[0]
	}
	parts = parts[2:]
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		object.Namespace = parts[1]
		parts = parts[2:]
	}
	object.Resource = parts[0]
	if len(parts) > 1 {
		object.Name = parts[1]
	}
	if len(parts) > 2 {
		object.Subresource = parts[2]
	}
	return object
}

// googleStage gives each request the one stage at which an audit log counts it. A request that has
// two entries marks them as the first and the last of an operation.
func googleStage(event *auditEvent, first, last bool) string {
	streaming := []string{"exec", "attach", "log", "portforward", "proxy"}
	longRunning := event.Verb == "watch" || slices.Contains(streaming, event.Object.Subresource)
	switch {
	case last && !first:
		return "ResponseComplete"
	case longRunning, event.Status.Code == http.StatusUnauthorized:
		return "ResponseStarted"
	case first && !last:
		return "RequestReceived"
	default:
		return "ResponseComplete"
	}
}
