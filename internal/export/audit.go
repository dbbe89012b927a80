package export

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// auditEvent is an event of audit.k8s.io/v1 without its bodies. What an export does not give is left out.
type auditEvent struct {
	Kind             string            `json:"kind"`
	APIVersion       string            `json:"apiVersion"`
	Level            string            `json:"level,omitempty"`
	AuditID          string            `json:"auditID,omitempty"`
	Stage            string            `json:"stage,omitempty"`
	RequestURI       string            `json:"requestURI,omitempty"`
	Verb             string            `json:"verb,omitempty"`
	User             auditUser         `json:"user"`
	ImpersonatedUser auditUser         `json:"impersonatedUser,omitzero"`
	SourceIPs        []string          `json:"sourceIPs,omitempty"`
	UserAgent        string            `json:"userAgent,omitempty"`
	Object           auditObject       `json:"objectRef,omitzero"`
	Status           auditStatus       `json:"responseStatus,omitzero"`
	Received         string            `json:"requestReceivedTimestamp,omitempty"`
	StageTime        string            `json:"stageTimestamp,omitempty"`
	Annotations      map[string]string `json:"annotations,omitempty"`
}

type auditUser struct {
	Name string `json:"username,omitempty"`
}

type auditObject struct {
	Resource    string `json:"resource,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name,omitempty"`
	APIGroup    string `json:"apiGroup,omitempty"`
	APIVersion  string `json:"apiVersion,omitempty"`
	Subresource string `json:"subresource,omitempty"`
}

type auditStatus struct {
	Status  string `json:"status,omitempty"`
	Message string `json:"message,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Code    int    `json:"code,omitempty"`
}

func (e *auditEvent) line() ([]byte, error) {
	e.Kind = "Event"
	e.APIVersion = "audit.k8s.io/v1"
	return json.Marshal(e)
}

func auditStamp(at time.Time) string { return at.Format("2006-01-02T15:04:05.000000Z") }

// readAuditEvent reads the fields under prefix that have the names of an event's members, apart from the times.
func readAuditEvent(r *record, prefix string) *auditEvent {
	get := func(path string) string { return r.get(prefix + path) }
	code, _ := strconv.Atoi(get("responsestatus.code"))
	return &auditEvent{
		Level:            get("level"),
		AuditID:          get("auditid"),
		Stage:            get("stage"),
		RequestURI:       get("requesturi"),
		Verb:             get("verb"),
		User:             auditUser{Name: get("user.username")},
		ImpersonatedUser: auditUser{Name: get("impersonateduser.username")},
		SourceIPs:        strings.FieldsFunc(get("sourceips"), func(c rune) bool { return strings.ContainsRune(`[]", `, c) }),
		UserAgent:        get("useragent"),
		Object: auditObject{
			Resource:    get("objectref.resource"),
			Namespace:   get("objectref.namespace"),
			Name:        get("objectref.name"),
			APIGroup:    get("objectref.apigroup"),
			APIVersion:  get("objectref.apiversion"),
			Subresource: get("objectref.subresource"),
		},
		Status: auditStatus{
			Status:  get("responsestatus.status"),
			Message: get("responsestatus.message"),
			Reason:  get("responsestatus.reason"),
			Code:    code,
		},
		Annotations: annotationsUnder(r, prefix+"annotations."),
	}
}

// annotationsUnder puts back the dots that Elastic turns into underscores. The domain before a key's slash has no others.
func annotationsUnder(r *record, prefix string) map[string]string {
	annotations := map[string]string{}
	for key, value := range r.under(prefix) {
		if domain, name, found := strings.Cut(strings.Trim(key, `"`), "/"); found {
			annotations[strings.ReplaceAll(domain, "_", ".")+"/"+name] = value
		}
	}
	return annotations
}

// timedAuditEvent returns the line of an event whose members stand under prefix, with the times of these fields.
func timedAuditEvent(l *level, prefix string, received, stage field) ([]byte, error) {
	if stage.data == nil {
		return nil, errDamaged
	}
	end, err := l.exactTime(stage)
	if err != nil {
		return nil, err
	}
	event := readAuditEvent(&l.record, prefix)
	event.StageTime = auditStamp(end)
	if received.data == nil {
		return event.line()
	}
	start, err := l.exactTime(received)
	if err != nil {
		return nil, err
	}
	// Where a spreadsheet has rounded the times, their difference is no duration.
	if isRounded := l.json == nil && start.Nanosecond() == 0 && end.Nanosecond() == 0; !isRounded {
		event.Received = auditStamp(start)
	}
	return event.line()
}

// parsedAuditEvent is for an event that a shipper has parsed, or that a query has split into columns.
func parsedAuditEvent(l *level, _ field) ([]byte, error) {
	if l.json != nil {
		return l.json, nil
	}
	return timedAuditEvent(l, "", l.find("requestreceivedtimestamp"), l.find("stagetimestamp", "timestamp"))
}

func elasticAuditEvent(l *level, _ field) ([]byte, error) {
	const prefix = "kubernetes.audit."
	return timedAuditEvent(l, prefix, l.find(prefix+"requestreceivedtimestamp"), l.find(prefix+"stagetimestamp", prefix+"timestamp"))
}

// azureAuditEvent restores an event from the columns of AKSAudit or AKSAuditAdmin.
func azureAuditEvent(l *level, _ field) ([]byte, error) {
	l.envelope.labels[categoryLabel] = []byte("kube-audit")
	if stage := l.find("stagereceivedtime"); stage.data != nil {
		return timedAuditEvent(l, "", l.find("requestreceivedtime"), stage)
	}
	// TimeGenerated gives the end of the request, too roughly to work out a duration.
	return timedAuditEvent(l, "", field{}, l.envelope.time)
}
