package catalog

import (
	"cmp"
	"fmt"
)

// check returns the first fault of a kind by itself, and resolves the errors that its reasons name.
func (k *Kind) check() error {
	switch {
	case k.Name == "":
		return k.errorAt("name", "a rule needs a name")
	case !validName.MatchString(k.Name) || len(k.Name) > maxNameLength:
		return k.errorAt("name", "a name is up to %d letters, digits, underscores and hyphens, and starts with a letter", maxNameLength)
	case k.Name == "other":
		return k.errorAt("name", "that name is kept for the series past a cap")
	case k.ReportedAs != "" && !validName.MatchString(k.ReportedAs):
		return k.errorAt("reported_as", "reported_as must be a name")
	case min(k.Gap, k.NoticedAfter, k.AtLeast) < 0:
		return k.errorAt("gap", "a duration is negative")
	case max(len(k.Reasons), len(k.Escalate), len(k.Causes.names()), len(k.CausedBy.names())) > maxListLength:
		return k.errorAt("name", "one of its lists is longer than the limit of %d", maxListLength)
	}
	for i, step := range k.Escalate {
		if err := k.checkEscalation(fmt.Sprintf("escalate.%d", i), step); err != nil {
			return err
		}
	}
	for i := range k.Reasons {
		if err := k.checkReason(fmt.Sprintf("reasons.%d.", i), &k.Reasons[i]); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkChoice(k, "severity", k.Severity, severities()),
		checkChoice(k, "goes_on", k.GoesOn, severities()),
		checkChoice(k, "cause", k.Cause, causeNames()),
		checkChoice(k, "subject_is", k.SubjectIs, []SubjectType{PeerSubject, UserSubject}),
	)
}

func (k *Kind) checkEscalation(key string, step Escalation) error {
	hasThreshold := step.Count > 0 || max(step.After, step.Longest, step.Time) > 0
	if step.To == "" || !hasThreshold || step.Within < 0 {
		return k.errorAt(key, `an escalation needs "to", and "after", "count", "time" or "longest"`)
	}
	return checkChoice(k, key+".to", step.To, severities())
}

func (k *Kind) checkReason(path string, reason *Reason) error {
	if reason.Name == "" {
		return k.errorAt(path+"name", "every reason needs a name")
	}
	var err error
	reason.phrases, err = k.withErrors(path+"error", reason.Contains, reason.Error)
	return cmp.Or(
		err,
		k.checkPhrases(path, "contains", reason.Contains),
		k.checkMeaning(path+"means", reason.Means),
		checkChoice(k, path+"severity", reason.Severity, severities()),
		checkChoice(k, path+"cause", reason.Cause, causeNames()),
	)
}

func (k *Kind) checkMeaning(key string, meaning Meaning) error {
	switch meaning {
	case "etcd_has_no_leader", "supervisor_starting":
		return k.errorAt(key, `"means: %s" was removed; name the kind that the rule feeds with "condition"`, meaning)
	case "datastore_ready":
		return k.errorAt(key, `"means: %s" was removed; name the kind that the rule ends with "ends"`, meaning)
	case "etcd_member_name", "etcd_member_id":
		return k.errorAt(key, `"means: %s" was removed; leave it out, since a member is now known without a rule`, meaning)
	default:
		return checkChoice(k, key, meaning, meanings())
	}
}

// checkNamesIn returns an error if a kind names another that does not exist.
func (c *Catalog) checkNamesIn(k *Kind) error {
	for _, reason := range k.Reasons {
		if err := c.checkNames(k, "reasons", List{reason.Condition}); err != nil {
			return err
		}
	}
	return cmp.Or(
		c.checkNames(k, "causes", k.Causes.names()),
		c.checkNames(k, "caused_by", k.CausedBy.names()),
		c.checkNames(k, "stands_in_for", List{k.StandsInFor}),
	)
}

// checkNames accepts an empty name, which is a key that was left out.
func (c *Catalog) checkNames(k *Kind, key string, names List) error {
	for _, name := range names {
		if name != "" && c.Kind(name) == nil {
			return k.errorAt(key, "no rule or condition is named %q", name)
		}
	}
	return nil
}
