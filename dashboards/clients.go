package main

func clients() board {
	audit := auditLogRead()
	all := counterOf("audit_requests_total", audit)
	refused := all.where(`outcome!~"ok|client_error"`)
	seconds := counterOf("audit_request_seconds_total", audit)
	slow := counterOf("audit_slow_requests_total", audit)
	sections := []section{
		{lines: []line{
			{
				overviewTile(),
				panel{
					title: "Requests",
					description: "Requests that the audit policy selects, each counted once. " +
						"What the policy leaves out shows nowhere on this dashboard.",
				}.total(all),
				panel{
					title:       "Throttled",
					description: "Requests answered with 429, usually by API Priority and Fairness.",
				}.total(all.where(`outcome="throttled"`)),
				panel{
					title: "Failed",
					description: "Requests that ended in a server error or a timeout. " +
						"A client that hangs up on a write counts as a timeout too.",
				}.total(all.where(`outcome=~"server_error|timeout"`)),
				panel{
					title: "Estimated write stall",
					unit:  unitSeconds,
					description: "Time in which a write was probably waiting for etcd, on the worst node. " +
						"It is what a slow write's annotations leave unexplained, so KMS and conversion webhooks add to it.",
				}.worstNode(counterOf("audit_write_stall_seconds_total", writesEstimated())),
				blindSpotTile("Latency annotations say where a slow request spent its time. "+getAnnotations,
					blindSpot{text: audit.brief, condition: onNodesWithout(apiserverLogRead().condition, audit.condition)},
					blindSpot{text: "No annotations", condition: annotationsAre("missing")}),
			},
			{
				panel{
					title: "Requests by user",
					description: `A user that rises just before others slow down is the suspect. ` +
						`People are "external" unless the exporter runs with --audit.user-names; the report has their names.`,
					height: tableHeight,
				}.bars(all, byName(), "user"),
				panel{
					title: "Apiserver time by user",
					description: "The durations of requests added up, without watches and other long-running requests. " +
						"A few large lists can outweigh thousands of gets, and a user that lists all the time should watch instead.",
				}.ranked(audit, []string{"user", "verb"}, numberColumn("Time", unitSeconds, seconds.grown(wholeRange(), "user", "verb"))),
			},
			{
				panel{
					title:       "Refused and failed requests",
					description: "Every outcome but ok and client_error, which is mostly routine: not found, already exists, conflict.",
					height:      tableHeight,
				}.bars(refused, failures("server_error", "timeout", "throttled", "denied", "forbidden", "unauthorized"), "outcome"),
				panel{
					title: "Refused and failed, by user",
					description: "A throttled user is either the heavy one or shares a priority level with it. Failures of many users " +
						"at once point to etcd or a webhook; of one alone, to what it asks for, such as an aggregated API that is down.",
				}.ranking(refused, "Requests", "user", "outcome"),
			},
		}},
		{title: "Who waits", lines: []line{{
			panel{
				title: "Slow requests by cause",
				description: "Requests of 500 ms or more, by where most of their time went, queues included. It needs no traces. " +
					"The cause is unknown where latency annotations are missing.",
				height: tableHeight,
			}.bars(slow, causeColors(), "cause"),
			panel{
				title: "Slow requests by user",
				description: "One user with storage_read or response usually lists too much. " +
					"Many users with one cause are waiting for the same thing.",
			}.ranking(slow, "Requests", "user", "cause"),
		}}},
		{title: "Webhooks and old APIs", lines: []line{
			{panel{
				title: "Webhook outcomes by user",
				description: "Whose requests a webhook denied, rejected by failing closed, or let through unchecked by " +
					"failing open.",
			}.ranking(counterOf("audit_webhook_outcomes_total", audit), "Requests", "webhook", "user", "outcome")},
			{panel{
				title:       "Deprecated APIs",
				description: "Who still calls an API that is deprecated. Upgrade those clients before the release that removes it.",
			}.ranking(counterOf("audit_deprecated_requests_total", audit), "Requests", "user", "resource", "group", "removed_release")},
		}},
	}
	return board{
		name:        clientsBoard,
		title:       "Clients",
		description: "From the audit log: who sends what, who is throttled or fails, and who waits for what.",
		sections:    sections,
	}
}
