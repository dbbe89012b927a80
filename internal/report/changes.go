package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// Change is a write in an audit log that may have set off an incident, or a program's restart into a new version.
// A restart has the verb "restart", no user, the component as its resource and the version as its name.
type Change struct {
	Time time.Time `json:"time"`
	User string    `json:"user"`
	Verb string    `json:"verb"`
	GroupResource
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Node is set for a restart.
	Node     string   `json:"node,omitempty"`
	Location Location `json:"location"`

	// Clause says who did what and when, and what that has to do with the origin. Linked is set if it has anything.
	Clause string `json:"-"`
	Linked bool   `json:"-"`
	// reference follows the Clause, in brackets. It may be empty.
	reference string
}

// tellChanges gives the changes that touch an incident's origin, and keeps them apart from those that were only near it.
func (d *draft) tellChanges(changes []Change) []string {
	const most = 2
	linked := firstOf(filter(changes, func(c Change) bool { return c.Linked }), most)
	switch {
	case len(linked) > 0:
		return convert(linked, func(c Change) string { return asSentence(c.Clause) + c.reference + "." })
	case len(changes) > 0:
		near := convert(firstOf(changes, most), func(c Change) string { return c.Clause + c.reference })
		return []string{"No change points to it. The nearest: " + strings.Join(near, "; ") + "."}
	case d.hasAuditLog():
		return []string{"The audit log shows no change shortly before it."}
	default:
		return []string{"Not known without the audit log."}
	}
}

// changesBefore returns redacted values, the likeliest first. The subject is the origin's, as the report shows it.
func (d *draft) changesBefore(in *diagnosis.Incident, subject string) []Change {
	blamed := cmp.Or(in.Origin.Filler, in.Origin.Condition)
	trouble := activity.Trouble{
		Start:     in.From(),
		Node:      in.Origin.Node,
		Subject:   blamed.Culprit(),
		Resources: in.Origin.Cause.Info().SetOffBy,
		Quotes:    proofOf(blamed).Quote().Text,
	}
	if in.Origin.Filler != nil && blamed.Start < in.Start {
		trouble.Start = blamed.From()
	}
	return convert(d.changes.Before(trouble, d.summary.Processes), func(c activity.Change) Change {
		return d.describeChange(c, in.From().Sub(c.Time), subject)
	})
}

func (d *draft) describeChange(c activity.Change, earlier time.Duration, subject string) Change {
	label := metrics.CleanLabel
	change := Change{
		Time:          c.Time,
		User:          d.redactor.User(label(c.User)),
		Verb:          c.Verb,
		GroupResource: GroupResource{Group: d.redactor.Subject(label(c.Resource.Group)), Resource: d.redactor.Subject(label(c.Resource.Name))},
		Namespace:     d.redactor.Namespace(label(c.Namespace)),
		Name:          d.redactor.Subject(label(c.Name)),
		Location:      Location{File: d.redactor.File(clean(c.File, longestPath)), Line: c.Line},
		Linked:        c.Link != activity.Unlinked,
	}
	if c.Line > 0 {
		change.reference = " (" + d.shownPlace(Location{File: clean(c.File, longestPath), Line: c.Line}) + ")"
	}
	if c.Verb == activity.Restart {
		change.Node = d.redactor.Node(c.Process.Node)
	}
	when := "as it began"
	switch {
	case earlier >= time.Second:
		when = wording.Duration(earlier.Round(time.Second)) + " earlier"
	case earlier <= -time.Second:
		when = wording.Duration(-earlier.Round(time.Second)) + " later"
	}
	change.Clause = when + ", " + change.Deed()
	switch {
	case c.Verb == activity.Restart || change.Name == subject || subject == "":
	case c.Link == activity.SameSubject:
		change.Clause += ", which touches " + subject
	case c.Link == activity.SameNamespace:
		change.Clause += ", which touches the namespace of " + subject
	}
	return change
}

// Deed gives "alice created daemonsets obs/agent".
func (c *Change) Deed() string {
	object := c.Resource + " " + c.Name
	switch {
	case c.Verb == activity.Restart && c.Node != "":
		return c.Resource + " on " + c.Node + " restarted as version " + c.Name
	case c.Verb == activity.Restart:
		return c.Resource + " restarted as version " + c.Name
	case c.Namespace != "" && c.Name != "":
		object = c.Resource + " " + c.Namespace + "/" + c.Name
	case c.Namespace != "":
		object = c.Resource + " in " + c.Namespace
	case c.Name == "":
		object = c.Resource
	}
	did := "changed"
	switch c.Verb {
	case "create":
		did = "created"
	case "delete", "deletecollection":
		did = "deleted"
	}
	return cmp.Or(c.User, "an unauthenticated client") + " " + did + " " + object
}
