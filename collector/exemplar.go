package collector

import (
	"bytes"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// exemplar links a bucket to its latest request. Its JSON is part of the snapshot.
type exemplar struct {
	Bucket  int       `json:"bucket"`
	AuditID auditID   `json:"audit_id"`
	Value   float64   `json:"value"`
	Time    time.Time `json:"time"`
}

// auditID is padded with zeros. Nearly every trace replaces one, so it takes no
// allocation. An exemplar's labels may total 128 runes.
type auditID [64]byte

// String is empty unless the id, which a client may choose, is printable ASCII.
func (id *auditID) String() string {
	text := bytes.TrimRight(id[:], "\x00")
	if slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c > '~' }) {
		return ""
	}
	return string(text)
}

func (id *auditID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

func (id *auditID) UnmarshalText(text []byte) error {
	*id = auditID{}
	copy(id[:], text)
	return nil
}

func (e *exemplar) set(id []byte, value float64, at time.Time) {
	e.AuditID = auditID{}
	copy(e.AuditID[:], id)
	e.Value = value
	e.Time = at
}

// proto returns nil for an id that cannot be shown.
func (e *exemplar) proto() *dto.Exemplar {
	id := e.AuditID.String()
	if id == "" {
		return nil
	}
	return &dto.Exemplar{Label: []*dto.LabelPair{{Name: new("audit_id"), Value: &id}}, Value: &e.Value, Timestamp: timestamppb.New(e.Time)}
}
