package report

import (
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func (d *draft) fillIncidents() {
	d.report.Incidents = []Incident{}
	for index := range d.incidents {
		d.report.Incidents = append(d.report.Incidents, d.describeIncident(index, &d.incidents[index]))
	}
}

func (d *draft) describeIncident(index int, in *diagnosis.Incident) Incident {
	origin := in.Origin.Condition
	described := Incident{
		Period:   periodOf(d.shown(in.Interval)),
		Severity: severityOf(in.Severity),
		Origin:   Origin{Cause: in.Origin.Cause, Node: d.redactor.Node(in.Origin.Node), Subject: d.subjectOf(origin), Finding: d.findingOf[origin]},
		Nodes:    convert(in.Nodes, d.redactor.Node),
		NextStep: adviceOf(origin),
	}
	if origin.Subject == "" {
		described.Origin.Subject = origin.Culprit()
	}
	if in.Origin.Cause == catalog.UnknownCause {
		described.NextStep = strings.TrimSpace(d.whatWouldTell(in) + " " + described.NextStep)
	}
	for _, group := range byFinding(in.Conditions) {
		part := d.describePart(in, group, len(described.Parts) == 0)
		finding := &d.report.Findings[part.Finding]
		share := Share{Incident: index, Period: part.Period, Severity: part.Severity, Count: conditions.Count(group...)}
		finding.Incidents = append(finding.Incidents, share)
		described.Parts = append(described.Parts, part)
		described.Findings = append(described.Findings, part.Finding)
		described.Kinds = append(described.Kinds, finding.Kind)
	}
	described.Kinds = distinct(described.Kinds)
	if filler := in.Origin.Filler; filler != nil {
		described.Origin.Subject = d.subjectOf(filler)
		described.Parts[0].Clause += ", after " + d.tellWhat([]*conditions.Condition{filler}, "")
	}
	described.Changes = d.changesBefore(in, described.Origin.Subject)
	described.Title = described.story()
	d.addSentences(&described, in)
	return described
}

// addSentences says what the parts of an incident do not.
func (d *draft) addSentences(described *Incident, in *diagnosis.Incident) {
	const endsWithLogs = 10 * time.Second
	origin := in.Origin.Condition
	described.MayGoOn = !wasSeenToEnd(in) && !in.IsZero() && d.report.End.Sub(described.End) < endsWithLogs

	described.Cause = []string{asSentence(described.Origin.name()) + ": " + described.Parts[0].Clause + "."}
	if origin.Kind.Name == catalog.ClientLoad {
		described.Cause = append(described.Cause, d.stormDetails(origin)...)
	}
	if in.Origin.Filler != nil {
		described.Cause = append(described.Cause, d.describeOrigins(in.Origin.Filler.Subject))
	}
	described.Cause = withoutEmpty(described.Cause)
	described.Changed = d.tellChanges(described.Changes)
	described.Users = d.whoseRequests(in)
	described.Elsewhere = d.otherNodes(in)

	proof := append([]string{described.Parts[0].Proof}, firstOf(d.lastWords(origin), 1)...)
	proof = append(proof, described.worst(Followed).Proof, described.worst(Affected).Proof)
	described.Proof = withoutEmpty(distinct(proof))
}

// wasSeenToEnd reports whether an incident's origin recovered, or was a single exit after which the program started again.
func wasSeenToEnd(in *diagnosis.Incident) bool {
	origin := in.Origin.Condition
	downtimes := filter(in.Conditions, func(c *conditions.Condition) bool { return c.Kind.ReportedAs == catalog.Restarts })
	isBack := len(downtimes) > 0 && allRecovered(downtimes)
	return origin.Recovered || origin.Exit && conditions.Count(origin) == 1 && isBack
}

func allRecovered(all []*conditions.Condition) bool {
	return !slices.ContainsFunc(all, func(c *conditions.Condition) bool { return !c.Recovered })
}

func withoutEmpty(sentences []string) []string {
	return filter(sentences, func(sentence string) bool { return sentence != "" })
}

// worst returns the part in a role that did most harm, or an empty one if none was more than a note.
func (in *Incident) worst(role Role) Part {
	i := slices.IndexFunc(in.Parts, func(p Part) bool { return p.Role == role && p.Severity >= min(in.Severity, Warning) })
	if i < 0 {
		return Part{}
	}
	return in.Parts[i]
}

// describePart takes an incident's conditions of one finding, worst first.
func (d *draft) describePart(in *diagnosis.Incident, group []*conditions.Condition, isOrigin bool) Part {
	lead := group[0]
	told := filter(group, func(c *conditions.Condition) bool { return c == lead || c.IsTrouble() == lead.IsTrouble() })
	part := Part{
		Role:     Followed,
		Finding:  d.findingOf[lead],
		Period:   periodOf(d.shown(spanOf(told))),
		Severity: slices.Max(convert(told, func(c *conditions.Condition) Severity { return severityOf(c.Severity) })),
		Clause:   d.tell(told, ""),
	}
	if proof := proofOf(lead); proof.Quote().File != "" {
		part.Proof = d.quote(proof)
	}
	isOnOrigin := !slices.ContainsFunc(told, func(c *conditions.Condition) bool { return c.Node != in.Origin.Node })
	if isOnOrigin && isOrigin {
		part.Clause = d.tellWhat(told, "")
	}
	isClient := lead.Component == parser.ControllerManager || lead.Component == parser.Scheduler || lead.Component == parser.Audit
	switch {
	case isOrigin:
		part.Role = Cause
	case isClient && lead.Kind.Name != catalog.AuditWriteStall || lead.Kind.Name == catalog.SlowRequests:
		part.Role = Affected
	}
	return part
}

// story tells an incident in a line: its cause, the change behind it, the worst that followed, and who suffered most.
func (in *Incident) story() string {
	story := in.Origin.headline() + ". " + asSentence(in.Parts[0].Clause)
	if len(in.Changes) > 0 && in.Changes[0].Linked {
		story += ". " + asSentence(in.Changes[0].Clause)
	}
	if followed := in.worst(Followed).Clause; followed != "" {
		story += ". Then, " + followed
	}
	if affected := in.worst(Affected).Clause; affected != "" {
		story += ". Affected: " + affected
	}
	return story
}

// headline gives "Cause: slow disk on cp3".
func (o Origin) headline() string {
	switch {
	case o.Cause == catalog.UnknownCause && o.Node != "":
		return "Cause unknown, on " + o.Node
	case o.Cause == catalog.UnknownCause:
		return "Cause unknown"
	case o.Node != "":
		return "Cause: " + o.Cause.Info().Title + " on " + o.Node
	default:
		return "Cause: " + o.Cause.Info().Title
	}
}

// name gives "slow disk on cp3".
func (o Origin) name() string {
	name := o.Cause.Info().Title
	if o.Cause == catalog.UnknownCause {
		name = "unknown cause"
	}
	if o.Node != "" {
		name += " on " + o.Node
	}
	return name
}

// whatWouldTell is a sentence for an incident of which only symptoms show.
func (d *draft) whatWouldTell(in *diagnosis.Incident) string {
	origin := in.Origin.Condition
	hasLog := func(component parser.Component) bool {
		return slices.ContainsFunc(d.logsOf(component), func(p *facts.Process) bool { return p.Logged.Start <= in.End })
	}
	rules := d.found.Catalog
	canLeadToIt := func(kind *catalog.Kind) bool { return rules.Graph().Link(kind, origin.Kind) != catalog.Link{} }
	switch {
	case origin.Kind.Name == catalog.UnexplainedRecords || !slices.ContainsFunc(rules.Kinds(), canLeadToIt):
		// No log would tell of a cause that the catalog does not know.
		return ""
	case origin.Component == parser.Etcd && len(d.logsOf(parser.Etcd)) == 1:
		return "Only symptoms show; the logs of etcd's other members, if it has any, would tell more."
	case origin.Component != parser.Etcd && !hasLog(parser.APIServer):
		return "Only symptoms show; the apiserver's log would tell more."
	case !hasLog(parser.Etcd) && origin.Reason.Name != conditions.DatastoreReason:
		return "Only symptoms show; etcd's log would tell more."
	case origin.Kind.Name == catalog.WriteStall && d.wasEtcdFast(in):
		return "etcd logged little or nothing slow while the apiserver waited for it, so the time went on the network between them, or on the apiserver's CPU."
	case !d.hasAuditLog():
		return "Only symptoms show; the audit log would tell whether a client caused them, and the kernel's log whether the node did."
	default:
		return "Only symptoms show; the kernel's and the kubelet's logs would tell more."
	}
}

// wasEtcdFast reports whether etcd, which logs each slow txn, logged few of those that the apiserver waited for.
func (d *draft) wasEtcdFast(in *diagnosis.Incident) bool {
	const few = 0.2
	etcdLogs := map[string]bool{}
	for _, p := range d.logsOf(parser.Etcd) {
		etcdLogs[p.Source] = p.ShowsStalls(&p.Run)
	}
	var all, inEtcd float64
	for _, c := range filter(in.Conditions, func(c *conditions.Condition) bool { return c.Kind.Name == catalog.WriteStall }) {
		for _, mark := range c.Marks {
			all += mark.Time.Seconds()
			if _, isEtcds := etcdLogs[mark.Source]; isEtcds {
				inEtcd += mark.Time.Seconds()
			}
		}
	}
	return inEtcd < few*all && slices.ContainsFunc(d.logsOf(parser.Etcd), func(p *facts.Process) bool { return etcdLogs[p.Source] })
}
