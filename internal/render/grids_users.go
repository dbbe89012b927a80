package render

import (
	"cmp"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// userGrids returns the tables from audit logs that do not lead.
func userGrids(users []report.User) []grid {
	userColumns := []column{
		textColumn("User"), numberColumn("Requests"), numberColumn("Time"), numberColumn("Slow"), textColumn("Most time on"),
		longColumn("User agents"), longColumn("Addresses"),
	}
	return []grid{
		{
			ID: "users-by-time", Label: "Users", Title: "Top users by apiserver time, from the audit log", Columns: userColumns,
			Rows: convert(rankUsers(users, func(u report.User) float64 { return u.Seconds }), userFields),
		},
		{
			ID: "users-by-requests", Label: "Users", Title: "Top users by requests",
			Columns: []column{textColumn("User"), numberColumn("Requests"), textColumn("Address"), longColumn("User agent")},
			Rows: convert(rankUsers(users, func(u report.User) float64 { return float64(u.Requests) }), func(u report.User) []field {
				return []field{textField(u.Name), countField(u.Requests), firstField(u.Addresses), firstField(u.UserAgents)}
			}),
		},
		userWebhookGrid(users),
		deprecatedGrid(users),
	}
}

// rankUsers returns the users whose weight is above zero, the heaviest first.
func rankUsers(users []report.User, weight func(report.User) float64) []report.User {
	users = slices.DeleteFunc(slices.Clone(users), func(u report.User) bool { return weight(u) == 0 })
	slices.SortStableFunc(users, func(a, b report.User) int { return cmp.Compare(weight(b), weight(a)) })
	return users
}

// listerGrid ranks by time, since one list of every pod costs more than a thousand small ones.
func listerGrid(users []report.User) grid {
	title := "Users who list most, by the time that their lists took"
	ranked := rankUsers(users, func(u report.User) float64 { return u.ListSeconds })
	if len(ranked) == 0 {
		// The log has no durations.
		title = "Users who list most, by count"
		ranked = rankUsers(users, func(u report.User) float64 { return float64(u.Lists) })
	}
	return grid{
		ID: "listers", Label: "Who lists", Title: title, leads: true,
		Columns: []column{textColumn("User"), numberColumn("Lists"), numberColumn("Time"), textColumn("Most time on")},
		Rows: convert(ranked, func(u report.User) []field {
			lists := slices.DeleteFunc(slices.Clone(u.Activities), func(a report.Activity) bool { return a.Verb != "list" })
			return []field{textField(u.Name), countField(u.Lists), floatSecondsField(u.ListSeconds), activityField(lists)}
		}),
	}
}

func userFields(u report.User) []field {
	return []field{
		textField(u.Name), countField(u.Requests), floatSecondsField(u.Seconds), countField(u.SlowRequests), activityField(u.Activities),
		textField(wording.And(u.UserAgents)), textField(wording.And(u.Addresses)),
	}
}

func firstField(texts []string) field {
	if len(texts) == 0 {
		return textField("-")
	}
	return textField(texts[0])
}

func activityField(activities []report.Activity) field {
	return firstField(convert(activities, func(a report.Activity) string { return a.Verb + " " + a.Resource }))
}

func outcomeGrid(users []report.User) grid {
	outcomes := []parser.Outcome{
		parser.OutcomeThrottled, parser.OutcomeTimeout, parser.OutcomeServerError,
		parser.OutcomeForbidden, parser.OutcomeUnauthorized, parser.OutcomeDenied,
	}
	g := grid{
		ID: "outcomes", Label: "Who suffered", Title: "Users whose requests did not succeed", leads: true,
		Columns: []column{
			textColumn("User"), numberColumn("Throttled"), numberColumn("Timed out"), numberColumn("5xx"),
			numberColumn("Forbidden"), numberColumn("401"), numberColumn("Denied"),
		},
	}
	unsuccessful := func(u report.User) float64 {
		var count uint64
		for _, outcome := range outcomes {
			count += u.Outcomes[outcome]
		}
		return float64(count)
	}
	for _, u := range rankUsers(users, unsuccessful) {
		row := []field{textField(u.Name)}
		for _, outcome := range outcomes {
			row = append(row, countField(u.Outcomes[outcome]))
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func userWebhookGrid(users []report.User) grid {
	g := grid{
		ID: "user-webhooks", Label: "Users", Title: "Whose requests a webhook failed on or denied", pageOnly: true,
		Columns: []column{textColumn("User"), textColumn("Webhook"), textColumn("Outcome"), numberColumn("Count")},
	}
	for _, u := range users {
		for _, w := range u.Webhooks {
			outcome := wording.Spaced(w.Outcome)
			g.Rows = append(g.Rows, []field{textField(u.Name), textField(w.Webhook), textField(outcome), countField(w.Count)})
		}
	}
	return g
}

func deprecatedGrid(users []report.User) grid {
	g := grid{
		ID: "deprecated", Label: "Users", Title: "Calls of deprecated APIs", pageOnly: true,
		Columns: []column{textColumn("User"), textColumn("Resource"), textColumn("Removed in"), numberColumn("Count")},
	}
	for _, u := range users {
		for _, api := range u.DeprecatedAPIs {
			removed := cmp.Or(api.RemovedRelease, "not planned")
			g.Rows = append(g.Rows, []field{textField(u.Name), textField(api.Resource), textField(removed), countField(api.Count)})
		}
	}
	return g
}
