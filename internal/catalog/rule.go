package catalog

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
)

// Rule is one kind of log record and what it means.
type Rule struct {
	// Kind holds the rule's name, and the trouble that its records are.
	Kind `yaml:",inline"`
	// Condition names another kind that its records feed in place of that one.
	Condition string `yaml:"condition,omitempty"`
	// Ends names the kinds whose trouble is over when a record fits.
	Ends  List    `yaml:"ends,omitempty"`
	Means Meaning `yaml:"means,omitempty"`

	// Components limits the rule to the logs of these components, if it is set.
	Components List `yaml:"component,omitempty"`
	Wording    `yaml:",inline"`
	// Also holds other wordings of the same thing. A record counts once, by the first that fits.
	Also []Wording `yaml:"also,omitempty"`
	// YieldsTo names more specific rules. A record that fits one of them does not count here.
	YieldsTo List `yaml:"yields_to,omitempty"`

	// Signal names the shared counter in which the rule's matches count. Its label
	// is Value, or else the name of the first of Reasons that fits, or else the subject.
	Signal string `yaml:"signal,omitempty"`
	Value  string `yaml:"value,omitempty"`

	Measure  *Measure  `yaml:"metric,omitempty"`
	Examples []Example `yaml:"examples,omitempty"`

	// Metric is what Measure is served as, or nil.
	Metric *Metric `yaml:"-"`
	// Builtin is false for a rule from a user's file, whatever its name.
	Builtin bool `yaml:"-"`

	fingerprint string
}

// Wording is one way in which a record can fit a rule. Every condition that is
// set must hold, and a list holds if any of its phrases does.
type Wording struct {
	// StartsWith, Contains and Pattern test the message.
	StartsWith List   `yaml:"starts_with,omitempty" json:",omitempty"`
	Contains   List   `yaml:"contains,omitempty" json:",omitempty"`
	Pattern    string `yaml:"pattern,omitempty" json:",omitempty"`
	// Mentions must be, and Unless must not be, in the message or its error.
	Mentions List `yaml:"mentions,omitempty" json:",omitempty"`
	Unless   List `yaml:"unless,omitempty" json:",omitempty"`
	// Error names entries of Errors, whose phrases count as further Mentions.
	Error List `yaml:"error,omitempty" json:",omitempty"`
	// Attributes gives, by key, text that an attribute must contain.
	Attributes map[string]string `yaml:"attributes,omitempty" json:",omitempty"`
	// Callers are the source files that may have logged the record.
	Callers List `yaml:"caller,omitempty" json:",omitempty"`
	// Levels are the severities that the record may have.
	Levels List `yaml:"level,omitempty" json:",omitempty"`

	Subject *Subject `yaml:"subject,omitempty" json:",omitempty"`
	// Quote is the attribute that a match quotes and takes its reason from. Without it, that is the message.
	Quote string `yaml:"quote,omitempty" json:",omitempty"`
	Echo  Echo   `yaml:"echo,omitempty" json:",omitempty"`
	// Took is the group or attribute that says how long the event lasted, up to the record.
	Took string `yaml:"took,omitempty" json:",omitempty"`

	pattern *regexp.Regexp
	// mentions holds the phrases of Mentions and Error.
	mentions List
}

// Subject says where a record names what it is about: in the message or its error between
// After and Before, or else in the first of Attributes that it has, or else
// where Or says. Without Before, the subject runs to the end of the message.
type Subject struct {
	After      string   `yaml:"after,omitempty" json:",omitempty"`
	Before     string   `yaml:"before,omitempty" json:",omitempty"`
	Attributes List     `yaml:"attribute,omitempty" json:",omitempty"`
	Or         *Subject `yaml:"or,omitempty" json:",omitempty"`
}

// Echo keeps one event from counting twice when several lines report it.
type Echo string

const (
	// Leading lines always count.
	Leading Echo = "leading"
	// Trailing lines count unless a leading line about the same subject came just before.
	Trailing Echo = "trailing"
	// StandIn lines count only in a log where the etcd client is silent.
	StandIn Echo = "stand_in"
	// Repeating lines come in floods, and count once a second.
	Repeating Echo = "repeating"
)

// Example is a log line that must fit its rule, and what the rule must find in it.
type Example struct {
	Line    string            `yaml:"line"`
	Labels  map[string]string `yaml:"labels,omitempty"`
	Reason  string            `yaml:"reason,omitempty"`
	Subject string            `yaml:"subject,omitempty"`

	Position Position `yaml:"-"`
}

// MeaningOf returns what a match with this signal value means.
func (r *Rule) MeaningOf(value string) Meaning {
	if len(r.Reasons) == 0 {
		return r.Means
	}
	return r.Reason(value).Means
}

// Feeds returns the name of the kind that a match with this signal value feeds, or nothing if it is no trouble.
func (r *Rule) Feeds(value string) string {
	condition := r.Condition
	severity := r.Severity
	if len(r.Reasons) > 0 {
		reason := r.Reason(value)
		condition = cmp.Or(reason.Condition, condition)
		severity = cmp.Or(reason.Severity, severity)
	}
	if condition == "" && severity != Routine {
		return r.Name
	}
	return condition
}

// OnlyExplains reports whether a record that fits the rule makes no event.
func (r *Rule) OnlyExplains() bool {
	return r.Severity == Routine && r.Signal == "" && r.Means == "" && r.Condition == "" && len(r.Ends) == 0
}

// Fingerprint changes when the rule matches or measures something else. Its
// title, advice and examples do not count, nor does its severity, unless it
// becomes or stops being routine.
func (r *Rule) Fingerprint() string { return r.fingerprint }

func (r *Rule) wordings() []*Wording {
	wordings := []*Wording{&r.Wording}
	for i := range r.Also {
		wordings = append(wordings, &r.Also[i])
	}
	return wordings
}

// computeFingerprint leaves out unset keys, so that a later release can add a
// key without changing the fingerprints in checkpoints.
func (r *Rule) computeFingerprint() (string, error) {
	counted := struct {
		Name       string
		Components List       `json:",omitempty"`
		Wordings   []*Wording `json:",omitempty"`
		YieldsTo   List       `json:",omitempty"`
		Routine    bool       `json:",omitempty"`
		Signal     string     `json:",omitempty"`
		Value      string     `json:",omitempty"`
		Reasons    []List     `json:",omitempty"`
		Measure    *Measure   `json:",omitempty"`
	}{
		Name:       r.Name,
		Components: r.Components,
		Wordings:   r.wordings(),
		YieldsTo:   r.YieldsTo,
		Routine:    r.Severity == Routine,
		Signal:     r.Signal,
		Value:      r.Value,
		Measure:    r.Measure,
	}
	for _, reason := range r.Reasons {
		counted.Reasons = append(counted.Reasons, slices.Concat(List{reason.Name}, reason.Contains))
	}
	data, err := json.Marshal(counted)
	return digest(data), err
}
