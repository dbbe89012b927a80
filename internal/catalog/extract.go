package catalog

import (
	"strconv"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// MaxObserved keeps one absurd number from ruining a histogram's sum for good.
const MaxObserved = 1e15

// Subject returns what the record is about, or nothing if it does not say or was cut before it did.
func (h Hit) Subject(record Record) []byte { return h.Wording.Subject.in(record) }

func (s *Subject) in(record Record) []byte {
	if s == nil {
		return nil
	}
	if subject := s.inText(record.Message()); len(subject) > 0 {
		return subject
	}
	if subject := s.inText(record.Cause()); len(subject) > 0 {
		return subject
	}
	for _, key := range s.Attributes {
		if subject := record.Attribute(key); len(subject) > 0 {
			return subject
		}
	}
	return s.Or.in(record)
}

func (s *Subject) inText(text []byte) []byte {
	if s.Before != "" {
		subject := scan.Between(text, s.After, s.Before)
		if s.Before == ":" && scan.HasPrefix(subject, "[") {
			// An IPv6 address stands in brackets before its port, and has colons of its own.
			return scan.Between(text, s.After+"[", "]")
		}
		return subject
	}
	if s.After == "" {
		return nil
	}
	_, rest, _ := scan.Cut(text, s.After)
	return scan.TrimEnd(rest)
}

// Quote returns the text that a signal quotes.
func (h Hit) Quote(record Record) []byte {
	if h.Wording.Quote != "" {
		if quoted := record.Attribute(h.Wording.Quote); len(quoted) > 0 {
			return quoted
		}
	}
	return record.Message()
}

// ValueOf returns the value of a signal that quotes this text. It is empty if the value is the subject.
func (r *Rule) ValueOf(quoted []byte) string {
	for i := range r.Reasons {
		reason := &r.Reasons[i]
		if len(reason.phrases) == 0 || reason.phrases.anyIn(quoted) {
			return reason.Name
		}
	}
	return r.Value
}

// Measurement is what one record gives its rule's metric.
type Measurement struct {
	// Labels has a value for each label, which is empty if the record lacks it.
	Labels []string
	// Value is in seconds if the record gives a duration.
	Value    float64
	HasValue bool
}

// Measure reads the labels and the value of the rule's metric. It appends the labels to buffer.
func (h Hit) Measure(record Record, buffer []string) Measurement {
	result := Measurement{Labels: buffer}
	measure := h.Rule.Measure
	if measure == nil {
		return result
	}
	groups := h.groups(record)
	for _, label := range measure.Labels {
		value, fixed := measure.Fixed[label]
		if !fixed {
			value = scan.Text(h.field(label, groups, record))
		}
		result.Labels = append(result.Labels, value)
	}
	if measure.Observe != "" {
		result.Value, result.HasValue = parseAmount(scan.Text(h.field(measure.Observe, groups, record)))
	}
	return result
}

// Took returns how long the record's event lasted, or zero if the rule or the record does not say.
func (h Hit) Took(record Record) time.Duration {
	// This keeps a damaged line or a suspended machine out of the results.
	const longestBelievable = time.Hour
	if h.Wording.Took == "" {
		return 0
	}
	seconds, _ := parseAmount(scan.Text(h.field(h.Wording.Took, h.groups(record), record)))
	if seconds > longestBelievable.Seconds() {
		return 0
	}
	return time.Duration(seconds * float64(time.Second))
}

func (h Hit) groups(record Record) [][]byte {
	pattern := h.Wording.pattern
	if pattern == nil || pattern.NumSubexp() == 0 {
		return nil
	}
	return pattern.FindSubmatch(record.Message())
}

// field returns the pattern's group of this name, or else the record's attribute.
func (h Hit) field(name string, groups [][]byte, record Record) []byte {
	for i, group := range groups {
		if len(group) > 0 && h.Wording.pattern.SubexpNames()[i] == name {
			return group
		}
	}
	return record.Attribute(name)
}

// parseAmount reads a number, or a Go duration as seconds.
func parseAmount(text string) (amount float64, ok bool) {
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil {
		duration, err := time.ParseDuration(text)
		if err != nil {
			return 0, false
		}
		amount = duration.Seconds()
	}
	// NaN fails both comparisons.
	if amount >= 0 && amount <= MaxObserved {
		return amount, true
	}
	return 0, false
}
