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

// setTimes sets the event's two times from their fields.
func (e *auditEvent) setTimes(m *match, received, stage field) error {
	if len(stage.data) == 0 {
		return errDamaged
	}
	end, err := m.exactTime(stage)
	if err != nil {
		return err
	}
	e.StageTime = auditStamp(end)
	if len(received.data) == 0 {
		return nil
	}
	start, err := m.exactTime(received)
	if err != nil {
		return err
	}
	e.Received = auditStamp(start)
	return nil
}

// parsedAuditEvent restores an event whose members stand under prefix, in any order.
func parsedAuditEvent(prefix string) func(*match) ([]byte, error) {
	return func(m *match) ([]byte, error) {
		if _, shipped := m.record.find("kubernetes"); m.alone && !shipped && prefix == "" {
			return nil, errNoExport
		}
		event := readAuditEvent(m.record, prefix)
		received, _ := m.record.find(prefix + "requestreceivedtimestamp")
		stage, _ := m.record.find(prefix+"stagetimestamp", prefix+"timestamp")
		if err := event.setTimes(m, received, stage); err != nil {
			return nil, err
		}
		return event.line()
	}
}

// azureAuditEvent restores an event from the columns of AKSAudit or AKSAuditAdmin.
func azureAuditEvent(m *match) ([]byte, error) {
	m.writer.category = "kube-audit"
	event := readAuditEvent(m.record, "")
	received, _ := m.record.find("requestreceivedtime")
	stage, found := m.record.find("stagereceivedtime")
	if !found {
		// TimeGenerated gives the end of the request, too roughly to work out a duration.
		stage = m.time
		received = field{}
	}
	if err := event.setTimes(m, received, stage); err != nil {
		return nil, err
	}
	const wholeSecond = ".000000Z"
	if strings.HasSuffix(event.Received, wholeSecond) && strings.HasSuffix(event.StageTime, wholeSecond) {
		// A spreadsheet has rounded the times, so their difference is no duration.
		event.Received = ""
	}
	return event.line()
}
