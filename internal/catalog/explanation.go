package catalog

import (
	"slices"
	"strings"
	"time"
)

// Explanation is what a rule, or one reason of it, means to the operator.
type Explanation struct {
	Severity Severity `yaml:"severity,omitempty"`
	// GoesOn is the severity once the matches have gone on for GoesOnAfter.
	GoesOn   Severity     `yaml:"goes_on,omitempty"`
	Escalate []Escalation `yaml:"escalate,omitempty"`
	// Gap is the longest pause between matches that still go on. The default is BurstGap.
	Gap time.Duration `yaml:"gap,omitempty"`
	// Title is a sentence without a full stop, which may hold {component} and
	// {subject}. That of a reason reads after "because". A rule with reasons has
	// a title that reads after a number, with its plural marked: "call(s) to etcd failed".
	// In any other title, that mark follows the number of subjects.
	Title  string `yaml:"title,omitempty"`
	Advice string `yaml:"advice,omitempty"`
	// Why says why routine records are harmless.
	Why string `yaml:"why,omitempty"`
	// Finding is the kind of the report's finding. The default is the rule's name.
	Finding string  `yaml:"finding,omitempty"`
	Means   Meaning `yaml:"means,omitempty"`
	Rank    Rank    `yaml:"rank,omitempty"`
}

// Escalation raises the severity once matches have gone on for After, or once
// Count of them fall within one AlertWindow.
type Escalation struct {
	After time.Duration `yaml:"after,omitempty"`
	Count int           `yaml:"count,omitempty"`
	To    Severity      `yaml:"to"`
}

// SeverityOf returns the severity of matches whose longest burst lasted so
// long, and of which so many fell within one AlertWindow.
func (e *Explanation) SeverityOf(lasted time.Duration, mostInWindow int) Severity {
	severity := e.Severity
	if lasted >= GoesOnAfter && e.GoesOn.Above(severity) {
		severity = e.GoesOn
	}
	for _, step := range e.Escalate {
		longEnough := step.After > 0 && lasted >= step.After
		oftenEnough := step.Count > 0 && mostInWindow >= step.Count
		if (longEnough || oftenEnough) && step.To.Above(severity) {
			severity = step.To
		}
	}
	return severity
}

// TitleFor fills in the title's placeholders. It leaves "(s)", whose number only the caller knows.
func (e *Explanation) TitleFor(component, subject string) string {
	return strings.NewReplacer("{component}", component, "{subject}", subject).Replace(e.Title)
}

// Severity says how much a match matters.
type Severity string

// A routine record is only marked as explained. A routine reason of a signal
// is counted, but makes no finding.
const (
	Routine  Severity = "routine"
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

func severities() []Severity { return []Severity{Routine, Info, Warning, Critical} }

// Above reports whether s is worse than other.
func (s Severity) Above(other Severity) bool {
	return slices.Index(severities(), s) > slices.Index(severities(), other)
}

// Meaning is what a match tells the code that keeps state, beyond its count.
// A routine rule with a meaning still makes a parser.Match, which is no problem and is not counted.
type Meaning string

const (
	// EtcdCallFailed is a call of the apiserver that etcd did not answer.
	EtcdCallFailed Meaning = "etcd_call_failed"
	// EtcdNotConnected is a call that failed because none of etcd's addresses had a connection.
	EtcdNotConnected Meaning = "etcd_not_connected"
	// EtcdSilent is a call that failed after etcd had answered nothing for many seconds.
	EtcdSilent Meaning = "etcd_silent"
	// Abandoned is a request or a dial that was given up. A silent etcd is one of many causes.
	Abandoned Meaning = "abandoned"
	// EtcdDialFailed is a failed connection to the etcd address in the subject. Other addresses may work.
	EtcdDialFailed Meaning = "etcd_dial_failed"
	// EtcdHasNoLeader is a sign, in a member's own log, that it has no leader at that moment.
	EtcdHasNoLeader Meaning = "etcd_has_no_leader"
	// WriteStall is a write to the datastore that took the observed duration and ended with the record.
	WriteStall Meaning = "write_stall"
	// Exit is a process ending because of the error in the record.
	Exit Meaning = "exit"
	// Stopping is a process that was asked to stop.
	Stopping Meaning = "stopping"
	// SupervisorStarting is a supervisor that has yet to start its datastore.
	SupervisorStarting Meaning = "supervisor_starting"
	// DatastoreReady is a supervisor's first connection to its datastore.
	DatastoreReady Meaning = "datastore_ready"
	// EtcdMemberName has as its subject the name of the member that logs.
	EtcdMemberName Meaning = "etcd_member_name"
	// EtcdMemberID has as its subject the id of the member that logs.
	EtcdMemberID Meaning = "etcd_member_id"
)

func meanings() []Meaning {
	return []Meaning{
		EtcdCallFailed, EtcdNotConnected, EtcdSilent, Abandoned, EtcdDialFailed, EtcdHasNoLeader,
		WriteStall, Exit, Stopping, SupervisorStarting, DatastoreReady, EtcdMemberName, EtcdMemberID,
	}
}

// IsFailedEtcdCall reports whether a call of the apiserver to etcd failed, in whatever way.
func (m Meaning) IsFailedEtcdCall() bool {
	return m == EtcdCallFailed || m == EtcdNotConnected || m == EtcdSilent
}

// Rank orders the trouble in one incident from its likely origin to its symptoms.
type Rank string

const (
	// RankRoot is a cause that nothing else in a log explains: a disk, a certificate, a key or a flag.
	RankRoot Rank = "root"
	// RankEtcd is trouble among etcd's members.
	RankEtcd Rank = "etcd"
	// RankStorage is an apiserver that its datastore does not serve.
	RankStorage Rank = "storage"
	// RankDependency is another service that the apiserver calls. It is the default.
	RankDependency Rank = "dependency"
	// RankAPIServer is an apiserver that fails or exits.
	RankAPIServer Rank = "apiserver"
	// RankClient is a component that the apiserver does not serve.
	RankClient Rank = "client"
)

func ranks() []Rank {
	return []Rank{RankRoot, RankEtcd, RankStorage, RankDependency, RankAPIServer, RankClient}
}

// Order is 0 for the likeliest origin, and rises towards symptoms.
func (r Rank) Order() int { return slices.Index(ranks(), r) }
