package report

import (
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// schemaVersion rises when a field of the JSON is removed or changes its meaning.
const schemaVersion = 1

// Report is what the logs show. Its JSON names are a public contract, which
// docs/report.md describes. All its text is printable and valid UTF-8, and
// none of its lists is nil.
type Report struct {
	SchemaVersion int `json:"schema_version"`
	// Severity is that of the worst finding.
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	// Complete is false if some input was damaged or could not be read.
	Complete bool `json:"complete"`
	Period
	Since   time.Time `json:"since,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	Sources []Source  `json:"sources"`
	// Incidents come oldest first, and Findings worst first.
	Incidents  []Incident  `json:"incidents"`
	Findings   []Finding   `json:"findings"`
	BlindSpots []BlindSpot `json:"blind_spots"`
	Totals     Totals      `json:"totals"`

	StallEpisodes     []Episode          `json:"stall_episodes"`
	LeaderlessPeriods []LeaderlessPeriod `json:"leaderless_periods"`
	Txns              []TxnRow           `json:"txns"`
	EtcdOperations    []EtcdRow          `json:"etcd_operations"`
	WebhookFailures   []WebhookRow       `json:"webhook_failures"`
	SlowRequests      []RequestRow       `json:"slow_requests"`
	Clients           []ClientRow        `json:"clients"`
	Users             []User             `json:"users"`
	Events            []EventRow         `json:"events"`
	Unexplained       []Unexplained      `json:"unexplained"`
	SlowestRequests   []Trace            `json:"slowest_requests"`
	SlowestOther      []Trace            `json:"slowest_other_traces"`
	// Timeline has its lanes from the top, the empty ones included.
	Timeline []Lane `json:"timeline"`

	// Charts are the timeline as a page draws it: a close-up if the worst finding is too short to be seen, and then the whole time.
	Charts []Chart `json:"-"`
	// Excerpts are filled in by whoever reads the logs again; see Builder.Excerpter.
	Excerpts []Excerpt `json:"-"`
	// Notation writes times and places as the report's own sentences do.
	Notation Notation `json:"-"`
}

// Severity ranks findings.
type Severity int

// None is the severity of a report without findings.
const (
	None Severity = iota
	Info
	Warning
	Critical
)

func (s Severity) String() string { return [...]string{"none", "info", "warning", "critical"}[s] }

// Noun is what a finding of this severity is called.
func (s Severity) Noun() string {
	return [...]string{Info: "note", Warning: "warning", Critical: "critical finding"}[s]
}

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Seconds is a duration that JSON gives as a number of seconds.
type Seconds time.Duration

func (s Seconds) String() string { return wording.Duration(time.Duration(s)) }

// MarshalJSON implements json.Marshaler.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(time.Duration(s).Microseconds())/1e6, 'f', -1, 64), nil
}

// Period is the time from Start to End. Both are zero if it is not known.
type Period struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// Length returns the time from Start to End.
func (p Period) Length() time.Duration { return p.End.Sub(p.Start) }

// Location is where something was logged.
type Location struct {
	File string `json:"file"`
	Line int64  `json:"line"`
}

// Source is one component in one log.
type Source struct {
	Name      string           `json:"name"`
	Emitter   string           `json:"emitter,omitempty"`
	Component parser.Component `json:"component"`
	// Node is empty if nothing says.
	Node string `json:"node"`
	// Version is the latest of the Versions that it ran, which are in order of time.
	Version  string   `json:"version"`
	Versions []string `json:"versions"`
	// Traces is on, off or unknown for an apiserver, and empty for the others.
	Traces      string `json:"traces,omitempty"`
	ShowsStalls bool   `json:"shows_stalls"`
	Records     uint64 `json:"records"`
	Errors      uint64 `json:"error_records"`
	Period
}

// Incident is one origin, and all that followed from it.
type Incident struct {
	Period
	Severity Severity `json:"severity"`
	// Title is the story in one line: the cause, what followed, and who was affected.
	Title  string `json:"title"`
	Origin Origin `json:"origin"`
	// Nodes are those that suffered.
	Nodes []string `json:"nodes"`
	// Changes may have set it off. The likeliest comes first.
	Changes []Change `json:"changes"`
	// NextStep comes from the origin, and is written as that of a Finding is.
	NextStep string `json:"next_step"`
	// Kinds are those of its findings, and Findings are indexes into Report.Findings. The origin's comes first.
	Kinds    []string `json:"kinds"`
	Findings []int    `json:"findings"`

	// Parts are in the order of Findings: the cause, and then by the harm that they did.
	Parts []Part `json:"-"`
	// Cause, Changed and Proof are the sentences that tell it beside its Parts. Cause has at least one.
	Cause, Changed, Proof []string `json:"-"`
	// Users says whose requests suffered, and Elsewhere what is known of the other nodes. Either may be empty.
	Users, Elsewhere string `json:"-"`
	// MayGoOn is set if it lasts until the logs end.
	MayGoOn bool `json:"-"`
}

// Origin is where an incident began.
type Origin struct {
	Cause catalog.Cause `json:"cause"`
	// Node is empty if the cause is not on one node, or the logs do not say on which.
	Node string `json:"node"`
	// Subject is the webhook, peer, user, API or program to blame, if there is one.
	Subject string `json:"subject"`
	// Finding is the index in Report.Findings of the one that shows it.
	Finding int `json:"finding"`
}

// Part is what one finding was within one incident.
type Part struct {
	Role Role
	// Finding is an index into Report.Findings.
	Finding int
	Period
	Severity Severity
	// Clause says what, and where unless that is plain from the origin. It does not say when.
	Clause string
	// Proof quotes a record after its reference. It is empty if no one record shows it.
	Proof string
}

// Sentence returns the Clause as one.
func (p Part) Sentence() string { return asSentence(p.Clause) + "." }

// Role is the place of a Part in its incident's story.
type Role int

// Affected is for what the clients of the apiserver felt, and Followed for every other effect.
const (
	Cause Role = iota
	Followed
	Affected
)

// Finding is one kind of trouble, over the whole time of the report.
type Finding struct {
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	Evidence []string `json:"evidence"`
	// NextStep marks commands and flags with backticks. It holds no log text.
	NextStep string `json:"next_step"`
	Count    uint64 `json:"count"`
	Period
	// Incidents gives its times in each incident that it is part of, oldest first.
	Incidents []Share  `json:"incidents"`
	Sources   []string `json:"sources"`
	Location  Location `json:"location"`
	// Lane is the Kind of the lane that shows it. Every warning or critical finding has one.
	Lane string `json:"lane,omitempty"`
}

// Share is the part of a finding that lies in one incident.
type Share struct {
	// Incident is an index into Report.Incidents.
	Incident int `json:"incident"`
	Period
	Severity Severity `json:"severity"`
	Count    uint64   `json:"count"`
}

// BlindSpot is something that the logs cannot show.
type BlindSpot struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"`
}

// Totals are the counts of the whole report.
type Totals struct {
	Records          uint64  `json:"records"`
	Traces           uint64  `json:"traces"`
	SlowRequests     uint64  `json:"slow_requests"`
	Txns             uint64  `json:"txns"`
	TxnErrors        uint64  `json:"txn_errors"`
	TxnSeconds       float64 `json:"txn_seconds"`
	StallObservable  bool    `json:"stall_observable"`
	Stall            Seconds `json:"write_stall_seconds"`
	WorstStall       Seconds `json:"worst_5m_write_stall_seconds"`
	StallEpisodes    uint64  `json:"stall_episodes"`
	EtcdUnavailable  Seconds `json:"etcd_unavailable_seconds"`
	EtcdSlowRequests uint64  `json:"etcd_slow_requests"`
	EtcdSlowApplies  uint64  `json:"etcd_slow_applies"`
	EtcdSlowFsyncs   uint64  `json:"etcd_slow_fsyncs"`
	Elections        uint64  `json:"elections"`
	Leaderless       Seconds `json:"leaderless_seconds"`
	WebhookFailures  uint64  `json:"webhook_failures"`
	WebhookDenials   uint64  `json:"webhook_denials"`
	LeasesLost       uint64  `json:"leases_lost"`
	Restarts         uint64  `json:"restarts"`
	Unexplained      uint64  `json:"unexplained_records"`
	ParseErrors      uint64  `json:"parse_errors"`
	SkippedFiles     uint64  `json:"skipped_files"`
	// AuditedRequests and EstimatedStall come from audit logs, and are part of no other total.
	AuditedRequests uint64  `json:"audited_requests"`
	EstimatedStall  Seconds `json:"estimated_write_stall_seconds"`
}

// Episode is a run of stalls, with what coincided with it.
type Episode struct {
	Period
	Stalled      Seconds  `json:"stalled_seconds"`
	LongestFsync Seconds  `json:"longest_fsync_seconds"`
	Leaderless   Seconds  `json:"leaderless_seconds"`
	Elections    int      `json:"elections"`
	LeasesLost   []string `json:"leases_lost"`
}

// LeaderlessPeriod is a time in which at least one etcd member knew no leader.
type LeaderlessPeriod struct {
	Period
	// Resolved is false if the log does not show the end, or the window cuts it off.
	Resolved bool     `json:"resolved"`
	Sources  []string `json:"sources"`
	Location Location `json:"location"`
}

// GroupResource names a kind of API object. The core group is empty.
type GroupResource struct {
	Group    string `json:"group"`
	Resource string `json:"resource"`
}

// FullName returns the name that kubectl takes.
func (r GroupResource) FullName() string {
	if r.Group == "" || r.Group == parser.Unknown || r.Group == other {
		return r.Resource
	}
	return r.Resource + "." + r.Group
}

// Timing sums up things that lasted.
type Timing struct {
	Count   uint64   `json:"count"`
	Total   float64  `json:"total_seconds"`
	Longest Seconds  `json:"longest_seconds"`
	Slowest Location `json:"location"`
}

// Tally sums up things that are only counted. Example is the message of the first.
type Tally struct {
	Count uint64 `json:"count"`
	Period
	Example string   `json:"example"`
	First   Location `json:"location"`
}

// TxnRow sums up the traced txns of one operation on one resource.
type TxnRow struct {
	Operation string `json:"operation"`
	GroupResource
	Errors uint64 `json:"errors"`
	Timing
}

// The kinds of an EtcdRow. One slow request can be logged as both, so never add them up.
const (
	EtcdRequest = "request"
	EtcdApply   = "apply"
)

// EtcdRow sums up etcd's own warnings about one operation on one resource.
type EtcdRow struct {
	Kind      string `json:"kind"`
	Operation string `json:"operation"`
	GroupResource
	Timing
}

// WebhookRow sums up the calls of one webhook that failed for one reason.
type WebhookRow struct {
	Webhook string `json:"webhook"`
	Mode    string `json:"mode"`
	Reason  string `json:"reason"`
	Tally
}

// RequestRow sums up the slow requests of one verb on one resource.
type RequestRow struct {
	Verb string `json:"verb"`
	GroupResource
	Timing
}

// ClientRow sums up the requests of one client that were slow for one cause.
type ClientRow struct {
	Client string `json:"client"`
	Cause  string `json:"cause"`
	Timing
}

// EventRow sums up the one-line signals of one kind, value and subject.
type EventRow struct {
	Kind    string `json:"kind"`
	Value   string `json:"value,omitempty"`
	Subject string `json:"subject,omitempty"`
	Tally
}

// Unexplained sums up the records that no rule explains, and that differ only in their variable parts.
type Unexplained struct {
	Component parser.Component `json:"component"`
	// Severity is the records' own level: warning, error or fatal.
	Severity string `json:"severity"`
	Caller   string `json:"caller"`
	// Pattern is the message with its variable parts masked.
	Pattern string `json:"pattern"`
	Tally
}

// Trace is one of the slowest traces.
type Trace struct {
	Name         string    `json:"name"`
	Start        time.Time `json:"start,omitzero"`
	Duration     Seconds   `json:"duration_seconds"`
	AuditID      string    `json:"audit_id,omitempty"`
	Request      *Request  `json:"request,omitempty"`
	Location     Location  `json:"location"`
	Steps        []Step    `json:"steps"`
	StepsOmitted int       `json:"steps_omitted,omitempty"`
}

// Title gives "list pods" for a request, and otherwise the trace's name.
func (t Trace) Title() string {
	if t.Request == nil {
		return t.Name
	}
	return t.Request.Verb + " " + t.Request.FullName()
}

// Request is the API request of a Trace.
type Request struct {
	Verb string `json:"verb"`
	GroupResource
	Client  string       `json:"client"`
	Cause   parser.Cause `json:"cause"`
	URL     string       `json:"url,omitempty"`
	Address string       `json:"address,omitempty"`
	// User is known only if an audit log has the same request.
	User string `json:"user,omitempty"`
}

// Sender gives the user and its client program, or only the program if the user is not known.
func (r *Request) Sender() string {
	if r.User == "" {
		return r.Client
	}
	return r.User + " using " + r.Client
}

// Step is one bar of a Trace's waterfall.
type Step struct {
	Name     string       `json:"name"`
	Detail   string       `json:"detail,omitempty"`
	Depth    int          `json:"depth"`
	Span     bool         `json:"span"`
	Offset   Seconds      `json:"offset_seconds"`
	Duration Seconds      `json:"duration_seconds"`
	Cause    parser.Cause `json:"cause,omitempty"`
}

// Lane is one row of the timeline.
type Lane struct {
	Kind  string `json:"kind"`
	Marks []Mark `json:"marks"`

	Label string `json:"-"`
	// Node is one of its Chart's, if that has any.
	Node string `json:"-"`
	// Figure stands beside the label: "up to 9.7 s", or a count.
	Figure string `json:"-"`
	// Severity is that of the worst finding that the lane shows.
	Severity Severity `json:"-"`
	Height   Height   `json:"-"`
}

// Height says what the height of a lane's marks stands for.
type Height int

// With FullHeight, every mark is as high as the lane.
const (
	FullHeight Height = iota
	HeightByLongest
	HeightByCount
)

// Mark stands for the events of a lane that are too close to be drawn apart.
type Mark struct {
	Period
	Count   uint64  `json:"count"`
	Longest Seconds `json:"longest_seconds,omitzero"`
	// Events holds the slowest of them, oldest first. In a long log, the mark of a stall or an outage may have none.
	Events []Event `json:"events"`
}

// Event is one of the things behind a Mark.
type Event struct {
	Time     time.Time `json:"time"`
	Duration Seconds   `json:"duration_seconds,omitzero"`
	Message  string    `json:"message"`
	Location Location  `json:"location"`
}

// Chart is the timeline over one time.
type Chart struct {
	Axis      Period
	IsCloseUp bool
	// Nodes group the lanes, if the logs are of several. An empty name stands for all that have no group of their own.
	Nodes []string
	// Lanes are those with marks.
	Lanes []Lane
}
