package catalog

import (
	"strings"
	"time"
)

// Kind is one kind of trouble: how bad it is, how it ends, what it can cause and
// what to do about it. Each rule declares one, unless it feeds another. Those that
// code sees, such as a stall, are declared under "conditions" in a rule file.
type Kind struct {
	Name string `yaml:"name"`

	Severity Severity `yaml:"severity,omitempty"`
	// GoesOn is the severity once the trouble goes on; see HasGoneOn.
	GoesOn   Severity     `yaml:"goes_on,omitempty"`
	Escalate []Escalation `yaml:"escalate,omitempty"`

	// Gap is the longest pause within one condition. The default is DefaultGap.
	Gap time.Duration `yaml:"gap,omitempty"`
	// Holds is for trouble that is logged only as it begins. It then lasts until
	// a rule ends it, and at most for Gap.
	Holds bool `yaml:"holds,omitempty"`
	// NoticedAfter is how long the trouble may go on before anything is logged of it.
	NoticedAfter time.Duration `yaml:"noticed_after,omitempty"`
	// AtLeast leaves out whatever took less time.
	AtLeast time.Duration `yaml:"at_least,omitempty"`
	// StandsInFor names a kind that shows the same trouble better. Where that one holds, this one is left out.
	StandsInFor string `yaml:"stands_in_for,omitempty"`

	// Cause is the origin that the kind stands for. It is empty for a symptom.
	Cause Cause `yaml:"cause,omitempty"`
	// CauseFromError lets the record's error give the reason and the cause; see Errors.
	CauseFromError bool `yaml:"cause_from_error,omitempty"`
	// Causes and CausedBy declare the same edges, from either end.
	Causes   Edges `yaml:"causes,omitempty"`
	CausedBy Edges `yaml:"caused_by,omitempty"`
	// Excuses makes a note of whatever the kind can cause, for as long as it is no warning itself.
	Excuses bool `yaml:"excuses,omitempty"`

	// SubjectIs is set where a subject needs more than printing.
	SubjectIs SubjectType `yaml:"subject_is,omitempty"`
	// Title is a sentence without a full stop. It may hold {component}, {subject}, {count},
	// {time} and {longest}, and may end in ": {error}".
	Title  string `yaml:"title,omitempty"`
	Advice string `yaml:"advice,omitempty"`
	// Why says why routine records are harmless.
	Why string `yaml:"why,omitempty"`
	// ReportedAs is the kind of the report's finding. The default is Name.
	ReportedAs string `yaml:"reported_as,omitempty"`
	// Reasons tell the kind's records apart by what went wrong.
	Reasons []Reason `yaml:"reasons,omitempty"`

	// Position is where the kind or its rule was written.
	Position Position `yaml:"-"`

	keyLines map[string]int
	// noReason is the empty one that Reason returns, which spares an allocation. Nothing may change it.
	noReason Reason
}

// Reason is one way in which a kind of trouble comes about. Of a rule's reasons the
// first that fits wins, and one with no phrases always fits. A name may be repeated to
// try further phrases later; its first entry explains it.
type Reason struct {
	Name     string `yaml:"name"`
	Contains List   `yaml:"contains,omitempty"`
	// Error names entries of Errors, whose phrases fit as those of Contains do.
	Error List `yaml:"error,omitempty"`
	// Condition names the kind that records of this reason feed, if that is not their rule's.
	Condition string  `yaml:"condition,omitempty"`
	Means     Meaning `yaml:"means,omitempty"`

	// Severity is the least that a record of this reason has. A routine reason is counted, but is no trouble.
	Severity Severity `yaml:"severity,omitempty"`
	// Cause and Advice take the place of the kind's.
	Cause Cause `yaml:"cause,omitempty"`
	// Title reads after "because".
	Title  string `yaml:"title,omitempty"`
	Advice string `yaml:"advice,omitempty"`
	Why    string `yaml:"why,omitempty"`

	// phrases holds those of Contains and Error.
	phrases List
}

// Reason returns the reason of this name, which is empty if the kind has none such.
func (k *Kind) Reason(name string) *Reason {
	reasons := k.Reasons
	if k.CauseFromError {
		reasons = Errors()
	}
	for i := range reasons {
		if reasons[i].Name == name {
			return &reasons[i]
		}
	}
	return &k.noReason
}

// NamesComponent reports whether the trouble is that of one program, so that those of a node are told apart.
func (k *Kind) NamesComponent() bool { return strings.Contains(k.Title, "{component}") }

// NamesSubject reports whether each subject has conditions of its own.
func (k *Kind) NamesSubject() bool { return strings.Contains(k.Title, "{subject}") }

// SubjectType says what a kind's subject is.
type SubjectType string

const (
	// PeerSubject is the ID of an etcd member. The trouble is that member's, not its witness's.
	PeerSubject SubjectType = "peer"
	// UserSubject is a user of the API, whose name may be private.
	UserSubject SubjectType = "user"
)

// Restarts is what the kinds that stand for a program being down are reported as.
const Restarts = "restarts"

// The kinds that code feeds or asks for. The built-in files declare them.
const (
	WriteStall           = "etcd_write_stall"
	EtcdUnavailable      = "etcd_unavailable"
	SlowDisk             = "etcd_slow_disk"
	SlowEtcdOperations   = "etcd_slow_operations"
	NoLeader             = "etcd_leader"
	Elections            = "etcd_elections"
	PeerUnreachable      = "etcd_peer_unreachable"
	MemberCutOff         = "etcd_member_cut_off"
	EtcdSilent           = "etcd_silent"
	APIServerSilent      = "apiserver_silent"
	APIServerUnreachable = "apiserver_unreachable"
	NodeSilent           = "node_silent"
	SlowRequests         = "slow_requests"
	WebhookWaits         = "webhook_waits"
	SlowWebhook          = "webhook_slow"
	WebhookRejecting     = "webhook_failed_closed"
	WebhookSkipped       = "webhook_failed_open"
	LeaseLost            = "lease_lost"
	Starting             = "starting"
	EtcdStopped          = "etcd_stopped"
	APIServerStopped     = "apiserver_stopped"
	ControllerStopped    = "controller_stopped"
	FatalRecords         = "fatal_records"
	UnexplainedRecords   = "unexplained_records"

	ClientLoad           = "client_load"
	ObjectGrowth         = "object_growth"
	EtcdNearlyFull       = "etcd_nearly_full"
	EtcdNearDefaultQuota = "etcd_near_default_quota"

	AuditedRequests       = "audit_requests"
	AuditWriteStall       = "audit_write_stall"
	AuditSlowRequests     = "audit_slow_requests"
	AuditThrottled        = "audit_throttled"
	AuditServerErrors     = "audit_server_errors"
	AuditWebhookRejecting = "audit_webhook_failed_closed"
	AuditWebhookSkipped   = "audit_webhook_failed_open"
)
