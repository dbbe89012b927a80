package report

import (
	"maps"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/redact"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// Redact makes the Report show stand-ins in place of the names and addresses from the logs.
func (b *Builder) Redact() { b.redactor = redact.New() }

// meetNodes comes before any other use of the redactor, so that a node's stand-in says that it is one.
func (d *draft) meetNodes() {
	for _, s := range d.report.Sources {
		d.redactor.Node(s.Node)
	}
}

// redactData replaces each field that holds a value from a log. It comes last, when nothing
// looks things up by name any more. TestRedactHidesEveryField fails for a field that it misses.
func (d *draft) redactData() {
	if d.redactor == nil {
		return
	}
	r := d.report
	h := hider{d.redactor}
	each(r.Sources, h.source)
	r.Notation = newNotation(h.File(r.Notation.Folder), r.Period, r.Sources)
	r.Notation.Names = map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(d.Names)) {
		r.Notation.Names[h.File(file)] = d.Names[file]
	}
	each(r.WebhookFailures, h.webhookRow)
	each(r.Users, h.user)
	each(r.Clients, h.clientRow)
	each(r.Txns, func(row *TxnRow) { h.timedResource(&row.GroupResource, &row.Timing) })
	each(r.EtcdOperations, func(row *EtcdRow) { h.timedResource(&row.GroupResource, &row.Timing) })
	each(r.SlowRequests, func(row *RequestRow) { h.timedResource(&row.GroupResource, &row.Timing) })
	each(r.StallEpisodes, func(e *Episode) { e.LeasesLost = convert(e.LeasesLost, h.Subject) })
	each(r.LeaderlessPeriods, h.leaderlessPeriod)
	each(r.Events, h.eventRow)
	each(r.Unexplained, h.unexplained)
	each(r.SlowestRequests, h.trace)
	each(r.SlowestOther, h.trace)
	each(r.Timeline, h.lane)
	each(r.Charts, func(c *Chart) { each(c.Lanes, h.lane) })
	each(r.Findings, h.finding)
	d.addBlindSpot("redacted", "Names and addresses are replaced with stand-ins, and so is any word of a log that is not known to be harmless.", "")
}

func each[T any](items []T, change func(*T)) {
	for i := range items {
		change(&items[i])
	}
}

// hider redacts the parts of a Report in place.
type hider struct{ *redact.Redactor }

func (h hider) location(l *Location) { l.File = h.File(l.File) }

func (h hider) source(s *Source) {
	s.Name = h.File(s.Name)
	s.Emitter = h.Node(s.Emitter)
	s.Node = h.Node(s.Node)
	s.Version = h.Subject(s.Version)
	s.Versions = convert(s.Versions, h.Subject)
}

func (h hider) resource(r *GroupResource) {
	r.Group = h.Subject(r.Group)
	r.Resource = h.Subject(r.Resource)
}

func (h hider) timedResource(r *GroupResource, t *Timing) {
	h.resource(r)
	h.location(&t.Slowest)
}

func (h hider) tally(t *Tally) {
	t.Example = h.Text(t.Example)
	h.location(&t.First)
}

func (h hider) webhookRow(row *WebhookRow) {
	row.Webhook = h.Webhook(row.Webhook)
	h.tally(&row.Tally)
}

func (h hider) clientRow(row *ClientRow) {
	row.Client = h.Client(row.Client)
	h.location(&row.Slowest)
}

func (h hider) eventRow(row *EventRow) {
	row.Subject = h.Subject(row.Subject)
	h.tally(&row.Tally)
}

func (h hider) leaderlessPeriod(p *LeaderlessPeriod) {
	p.Sources = convert(p.Sources, h.File)
	h.location(&p.Location)
}

func (h hider) unexplained(u *Unexplained) {
	u.Caller = h.Text(u.Caller)
	u.Pattern = h.Text(u.Pattern)
	h.tally(&u.Tally)
}

func (h hider) user(u *User) {
	u.Name = h.User(u.Name)
	u.UserAgents = convert(u.UserAgents, h.Client)
	u.Addresses = convert(u.Addresses, h.Address)
	u.ForwardedFor = convert(u.ForwardedFor, h.Address)
	u.Impersonated = convert(u.Impersonated, h.User)
	each(u.Activities, func(a *Activity) {
		a.Resource = h.Subject(a.Resource)
		h.location(&a.Slowest)
	})
	each(u.Webhooks, func(w *UserWebhook) { w.Webhook = h.Webhook(w.Webhook) })
	each(u.DeprecatedAPIs, func(api *DeprecatedAPI) {
		api.Resource = h.Subject(api.Resource)
		api.RemovedRelease = h.Subject(api.RemovedRelease)
	})
	h.location(&u.First)
}

func (h hider) trace(t *Trace) {
	t.Name = h.Text(t.Name)
	t.AuditID = h.Subject(t.AuditID)
	h.location(&t.Location)
	each(t.Steps, func(s *Step) {
		s.Name = h.Text(s.Name)
		s.Detail = h.Text(s.Detail)
	})
	if request := t.Request; request != nil {
		h.resource(&request.GroupResource)
		request.Client = h.Client(request.Client)
		request.URL = h.Subject(request.URL)
		request.Address = h.Address(request.Address)
		request.User = h.User(request.User)
	}
}

func (h hider) lane(l *Lane) {
	for _, mark := range l.Marks {
		each(mark.Events, h.event)
	}
}

func (h hider) event(e *Event) {
	e.Message = h.Text(e.Message)
	h.location(&e.Location)
}

// finding leaves the sentences alone, since they were made of values that had been redacted.
func (h hider) finding(f *Finding) {
	f.Sources = convert(f.Sources, h.File)
	h.location(&f.Location)
}

// shownProblem leaves out the text of an error, which may name other files.
func (d *draft) shownProblem(p problem) string {
	if d.redactor == nil || p.file == "" {
		return p.text
	}
	return d.redactor.File(p.file) + " could not be read in full: " + wording.Spaced(string(p.reason)) + "."
}
