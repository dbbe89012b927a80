package report

import (
	"encoding/json"
	"io"
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/tracestate"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// schemaVersion rises when a field of the JSON is removed or changes its meaning.
const schemaVersion = 1

// Severity ranks findings.
type Severity int

// None is the Worst of a report without findings.
const (
	None Severity = iota
	Info
	Warning
	Critical
)

func (s Severity) String() string { return [...]string{"none", "info", "warning", "critical"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Report is what the logs show. It never changes, and is safe for concurrent use.
type Report struct {
	doc   document
	words wording
	whole timeline
	// closeUp is the timeline around the worst finding, if that is lost in the whole.
	closeUp *timeline
}

// Worst returns the severity of the worst finding.
func (r *Report) Worst() Severity { return r.doc.Severity }

// WriteJSON writes the report in the shape that docs/report.md describes.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r.doc)
}

// document is the JSON, whose names are a public contract.
type document struct {
	SchemaVersion int      `json:"schema_version"`
	Severity      Severity `json:"severity"`
	Summary       string   `json:"summary"`
	Complete      bool     `json:"complete"`
	period
	Since      time.Time   `json:"since,omitzero"`
	Until      time.Time   `json:"until,omitzero"`
	Sources    []source    `json:"sources"`
	Findings   []finding   `json:"findings"`
	BlindSpots []blindSpot `json:"blind_spots"`
	Totals     totals      `json:"totals"`

	StallEpisodes     []episode    `json:"stall_episodes"`
	LeaderlessPeriods []leaderless `json:"leaderless_periods"`
	Txns              []txnRow     `json:"txns"`
	EtcdOperations    []etcdRow    `json:"etcd_operations"`
	WebhookFailures   []webhookRow `json:"webhook_failures"`
	SlowRequests      []requestRow `json:"slow_requests"`
	Clients           []clientRow  `json:"clients"`
	Events            []eventRow   `json:"events"`
	SlowestRequests   []trace      `json:"slowest_requests"`
	SlowestOther      []trace      `json:"slowest_other_traces"`
	Timeline          []lane       `json:"timeline"`
}

// seconds is a duration that JSON gives as a number of seconds.
type seconds time.Duration

func (s seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(time.Duration(s).Microseconds())/1e6, 'f', -1, 64), nil
}

type period struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

func periodOf(in interval) period { return period{timeOf(in.Start), timeOf(in.End)} }

func (p period) interval() interval { return interval{Start: nanos(p.Start), End: nanos(p.End)} }

type location struct {
	File string `json:"file"`
	Line int64  `json:"line"`
}

func (p place) location() location { return location{p.file, p.line} }

type source struct {
	Name        string           `json:"name"`
	Emitter     string           `json:"emitter,omitempty"`
	Component   parser.Component `json:"component"`
	Version     string           `json:"version"`
	Traces      tracestate.State `json:"traces,omitempty"`
	ShowsStalls bool             `json:"shows_stalls"`
	Records     uint64           `json:"records"`
	Errors      uint64           `json:"error_records"`
	period
}

type finding struct {
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	Evidence []string `json:"evidence"`
	NextStep string   `json:"next_step"`
	Count    uint64   `json:"count"`
	period
	Sources  []string `json:"sources"`
	Location location `json:"location"`
}

type blindSpot struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"`
}

type totals struct {
	Records          uint64  `json:"records"`
	Traces           uint64  `json:"traces"`
	SlowRequests     uint64  `json:"slow_requests"`
	Txns             uint64  `json:"txns"`
	TxnErrors        uint64  `json:"txn_errors"`
	TxnSeconds       float64 `json:"txn_seconds"`
	StallObservable  bool    `json:"stall_observable"`
	Stall            seconds `json:"write_stall_seconds"`
	WorstStall       seconds `json:"worst_5m_write_stall_seconds"`
	StallEpisodes    uint64  `json:"stall_episodes"`
	EtcdSlowRequests uint64  `json:"etcd_slow_requests"`
	EtcdSlowApplies  uint64  `json:"etcd_slow_applies"`
	EtcdSlowFsyncs   uint64  `json:"etcd_slow_fsyncs"`
	Elections        uint64  `json:"elections"`
	Leaderless       seconds `json:"leaderless_seconds"`
	WebhookFailures  uint64  `json:"webhook_failures"`
	WebhookDenials   uint64  `json:"webhook_denials"`
	LeasesLost       uint64  `json:"leases_lost"`
	Restarts         uint64  `json:"restarts"`
	ParseErrors      uint64  `json:"parse_errors"`
	SkippedFiles     uint64  `json:"skipped_files"`
}

// episode is a run of stalls, with what coincided with it.
type episode struct {
	period
	Stalled      seconds  `json:"stalled_seconds"`
	LongestFsync seconds  `json:"longest_fsync_seconds"`
	Leaderless   seconds  `json:"leaderless_seconds"`
	Elections    int      `json:"elections"`
	LeasesLost   []string `json:"leases_lost"`
}

// leaderless is a time in which at least one etcd member knew no leader.
type leaderless struct {
	period
	// Resolved is false if the log does not show the end, or the window cuts it off.
	Resolved bool     `json:"resolved"`
	Sources  []string `json:"sources"`
	Location location `json:"location"`

	members []*process
}

type resource struct {
	Group    string `json:"group"`
	Resource string `json:"resource"`
}

func (k key) resource() resource { return resource{k.group, k.name} }

// timing sums up things that lasted.
type timing struct {
	Count   uint64   `json:"count"`
	Total   float64  `json:"total_seconds"`
	Longest seconds  `json:"longest_seconds"`
	Slowest location `json:"location"`
}

func (s *stat) timing() timing {
	return timing{s.count, float64(s.micros) / 1e6, seconds(s.longest), s.slowest.location()}
}

// tally sums up things that are only counted.
type tally struct {
	Count uint64 `json:"count"`
	period
	Example string   `json:"example"`
	First   location `json:"location"`
}

func (s *stat) tally() tally { return tally{s.count, periodOf(s.span), s.text, s.first.location()} }

type txnRow struct {
	Operation string `json:"operation"`
	resource
	Errors uint64 `json:"errors"`
	timing
}

type etcdRow struct {
	Kind      string `json:"kind"`
	Operation string `json:"operation"`
	resource
	timing
}

type webhookRow struct {
	Webhook string `json:"webhook"`
	Mode    string `json:"mode"`
	Reason  string `json:"reason"`
	tally
}

type requestRow struct {
	Verb string `json:"verb"`
	resource
	timing
}

type clientRow struct {
	Client string `json:"client"`
	Cause  string `json:"cause"`
	timing
}

type eventRow struct {
	Kind    string `json:"kind"`
	Value   string `json:"value,omitempty"`
	Subject string `json:"subject,omitempty"`
	tally
}

type trace struct {
	Name         string    `json:"name"`
	Start        time.Time `json:"start,omitzero"`
	Duration     seconds   `json:"duration_seconds"`
	AuditID      string    `json:"audit_id,omitempty"`
	Request      *request  `json:"request,omitempty"`
	Location     location  `json:"location"`
	Steps        []step    `json:"steps"`
	StepsOmitted int       `json:"steps_omitted,omitempty"`
}

type request struct {
	Verb string `json:"verb"`
	resource
	Client string       `json:"client"`
	Cause  parser.Cause `json:"cause"`
	URL    string       `json:"url,omitempty"`
}

type step struct {
	Name     string       `json:"name"`
	Detail   string       `json:"detail,omitempty"`
	Depth    int          `json:"depth"`
	Span     bool         `json:"span"`
	Offset   seconds      `json:"offset_seconds"`
	Duration seconds      `json:"duration_seconds"`
	Cause    parser.Cause `json:"cause,omitempty"`
}

type lane struct {
	Kind  string `json:"kind"`
	Marks []mark `json:"marks"`
}

type mark struct {
	period
	Count   uint64  `json:"count"`
	Longest seconds `json:"longest_seconds,omitzero"`
}
