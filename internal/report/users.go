package report

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// maxRankedUsers is how many users are listed for each way of ranking them.
	maxRankedUsers = 30
	// maxUserDetails is how long each of a user's lists is.
	maxUserDetails = 10
)

// User sums up the requests of one user in the audit logs. Its lists hold only their heaviest items.
type User struct {
	// Name is "unauthenticated" for requests without a user, and "other" for all users that are not listed.
	Name     string `json:"user"`
	Requests uint64 `json:"requests"`
	// Seconds is the time that the apiserver spent on the requests that are not long-running.
	Seconds      float64 `json:"total_seconds"`
	SlowRequests uint64  `json:"slow_requests"`
	Lists        uint64  `json:"lists"`
	ListSeconds  float64 `json:"list_seconds"`
	// Outcomes leaves out those that no request had.
	Outcomes map[parser.Outcome]uint64 `json:"outcomes"`

	UserAgents []string `json:"user_agents"`
	// Addresses are those that it connected from. ForwardedFor are those that its own headers claim.
	Addresses    []string `json:"addresses"`
	ForwardedFor []string `json:"forwarded_for"`
	Impersonated []string `json:"impersonated"`

	Activities     []Activity      `json:"activities"`
	Webhooks       []UserWebhook   `json:"webhooks"`
	DeprecatedAPIs []DeprecatedAPI `json:"deprecated_apis"`

	Period
	First Location `json:"location"`
}

// Activity sums up a user's requests of one verb on one resource, such as "deployments.apps/scale".
type Activity struct {
	Verb     string `json:"verb"`
	Resource string `json:"resource"`
	Timing
}

// UserWebhook counts a user's requests on which one webhook had one outcome.
type UserWebhook struct {
	Webhook string `json:"webhook"`
	Outcome string `json:"outcome"`
	Count   uint64 `json:"count"`
}

// DeprecatedAPI counts a user's calls of one deprecated resource.
type DeprecatedAPI struct {
	Resource       string `json:"resource"`
	RemovedRelease string `json:"removed_release,omitempty"`
	Count          uint64 `json:"count"`
}

// auditRows are the rows of the tables in audited, heaviest first.
type auditRows struct {
	outcomes, spent, activities, origins, slow, webhooks, deprecated []row
}

func (a *audited) rows() auditRows {
	return auditRows{
		outcomes:   a.outcomes.rows(),
		spent:      a.spent.rows(),
		activities: a.activities.rows(),
		origins:    a.origins.rows(),
		slow:       a.slow.rows(),
		webhooks:   a.webhooks.rows(),
		deprecated: a.deprecated.rows(),
	}
}

// fillUsers lists the users who lead by any measure, those with the most time first.
// The others make one last entry, so that the entries add up to the totals.
func (d *draft) fillUsers() {
	rows := &d.auditRows
	names := rows.leadingUsers()
	users := convert(names, func(name string) User {
		return rows.describeUser(name, func(r row) bool { return r.name == name })
	})
	slices.SortFunc(users, func(a, b User) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(b.Requests, a.Requests), cmp.Compare(a.Name, b.Name))
	})
	rest := rows.describeUser(other, func(r row) bool { return !slices.Contains(names, r.name) })
	if rest.Requests > 0 {
		users = append(users, rest)
	}
	d.report.Users = users
	d.report.Totals.AuditedRequests = sum(rows.outcomes).count
	d.report.Totals.EstimatedStall = Seconds(d.summary.AuditStall.Total)
}

func (rows *auditRows) leadingUsers() []string {
	rankings := [][]row{rows.spent, rows.outcomes, ofValue(rows.activities, "list"), rows.slow, rows.webhooks, rows.deprecated}
	for _, outcome := range regroup(rows.outcomes, byValue) {
		rankings = append(rankings, ofValue(rows.outcomes, outcome.value))
	}
	var names []string
	for _, ranking := range rankings {
		names = append(names, convert(firstOf(namedUsers(ranking), maxRankedUsers), rowName)...)
	}
	return distinct(names)
}

// describeUser sums up the rows that are the user's.
func (rows *auditRows) describeUser(name string, isOwn func(row) bool) User {
	outcomes := filter(rows.outcomes, isOwn)
	activities := filter(rows.activities, isOwn)
	origins := filter(rows.origins, isOwn)
	all := sum(outcomes)
	lists := sum(ofValue(activities, "list"))
	user := User{
		Name:         name,
		Requests:     all.count,
		Seconds:      sum(filter(rows.spent, isOwn)).timing().Total,
		SlowRequests: sum(filter(rows.slow, isOwn)).count,
		Lists:        lists.count,
		ListSeconds:  lists.timing().Total,
		Outcomes:     map[parser.Outcome]uint64{},
		UserAgents:   convert(heaviestDetails(ofKind(origins, agentOrigin)), rowGroup),
		Addresses:    convert(heaviestDetails(ofKind(origins, addressOrigin)), rowGroup),
		ForwardedFor: convert(heaviestDetails(ofKind(origins, forwardedOrigin)), rowGroup),
		Impersonated: convert(heaviestDetails(ofKind(origins, impersonatedOrigin)), rowGroup),
		Period:       periodOf(all.span),
		First:        all.first.location,
	}
	for _, r := range outcomes {
		user.Outcomes[parser.Outcome(r.value)] += r.count
	}
	user.Activities = convert(heaviestDetails(activities), func(r row) Activity {
		return Activity{Verb: r.value, Resource: r.group, Timing: r.timing()}
	})
	webhooks := regroup(filter(rows.webhooks, isOwn), func(k key) key { return key{group: k.group, kind: k.kind} })
	user.Webhooks = convert(heaviestDetails(webhooks), func(r row) UserWebhook {
		return UserWebhook{Webhook: r.group, Outcome: r.kind, Count: r.count}
	})
	user.DeprecatedAPIs = convert(heaviestDetails(filter(rows.deprecated, isOwn)), func(r row) DeprecatedAPI {
		return DeprecatedAPI{Resource: r.group, RemovedRelease: r.value, Count: r.count}
	})
	return user
}

// heaviestDetails merges the rows of all users, and returns the heaviest few.
func heaviestDetails(rows []row) []row {
	return firstOf(regroup(rows, withoutUser), maxUserDetails)
}

// namedUsers returns a row for each user but "other", heaviest first.
func namedUsers(rows []row) []row {
	return filter(regroup(rows, byUser), func(r row) bool { return r.name != other })
}

func byUser(k key) key  { return key{name: k.name} }
func byGroup(k key) key { return key{group: k.group} }

func withoutUser(k key) key {
	k.name = ""
	return k
}

func rowGroup(r row) string { return r.group }
