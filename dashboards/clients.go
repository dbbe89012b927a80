package main

func clients() board {
	all := counterOf("audit_requests_total", auditLogRead())
	throttled := all.where(`outcome="throttled"`)
	failed := all.where(`outcome=~"server_error|timeout"`)
	seconds := counterOf("audit_request_seconds_total", auditLogRead())
	slow := counterOf("audit_slow_requests_total", auditLogRead())
	durations := counterOf("audit_slow_request_duration_seconds", auditLogRead())
	sections := []section{
		{title: "Who asks, by the audit log", lines: []line{
			{
				latencyAnnotationsTile(),
				panel{
					title: "Requests",
					description: "Requests that the audit policy selects, each counted once. " +
						"What the policy leaves out shows nowhere on this dashboard.",
				}.total(all, blue),
				panel{
					title:       "Throttled",
					description: "Requests answered with 429, usually by API Priority and Fairness.",
				}.total(throttled, orange),
				panel{
					title: "Failed",
					description: "Requests that ended in a server error or a timeout. " +
						"A client that hangs up on a write counts as a timeout too.",
				}.total(failed, red),
				panel{
					title: "Estimated write stall",
					unit:  unitSeconds,
					description: "Time in which a write was probably waiting for etcd, on the worst node. " +
						"It is what a slow write's annotations leave unexplained, so KMS and conversion webhooks add to it.",
				}.worstNode(counterOf("audit_write_stall_seconds_total", writesEstimated()), orange),
			},
			{
				panel{
					title: "Requests by user",
					description: `A user that rises just before others slow down is the suspect. ` +
						`People are "external" unless the exporter runs with --audit.user-names; ` +
						`the report has their names.`,
				}.bars(all, "user"),
				panel{
					title: "Apiserver time by user",
					description: "The durations of requests added up, without watches and other long-running requests. " +
						"A few large lists can outweigh thousands of gets.",
				}.ranked(seconds.coverage, []string{"user", "verb"},
					column{title: "Time", unit: unitSeconds, expression: seconds.grown(wholeRange, "user", "verb")}),
			},
			{
				panel{
					title:       "Lists by user",
					description: "Lists are the most expensive reads. A user that lists all the time should watch instead.",
				}.bars(all.where(`verb="list"`), "user"),
				panel{
					title:       "Refused and failed requests",
					description: "Every outcome but ok and client_error, which is mostly routine: not found, already exists, conflict.",
				}.ranking(all.where(`outcome!~"ok|client_error"`), "Requests", "user", "outcome", "verb"),
			},
			{
				panel{
					title: "Throttled by user",
					description: "A throttled user is either the heavy one or shares a priority level with it. " +
						"Compare with the requests by user.",
				}.bars(throttled, "user"),
				panel{
					title: "Failed by user",
					description: "Many users at once point to etcd or a webhook. One alone points to what it asks for, such as " +
						"an aggregated API that is down.",
				}.bars(failed, "user"),
			},
		}},
		{title: "Who waits", lines: []line{
			{
				panel{
					title: "Slow requests by cause",
					description: "Requests of 500 ms or more, by where most of their time went. It needs no traces. " +
						"The cause is unknown where latency annotations are missing.",
				}.bars(slow, "cause"),
				panel{
					title: "Slow requests by user",
					description: "One user with storage_read or response usually lists too much. " +
						"Many users with one cause are waiting for the same thing.",
				}.ranking(slow, "Requests", "user", "cause"),
			},
			heatmapCaption("audited durations", durations),
			{
				panel{
					title: "Durations",
					description: "Requests of 500 ms or more by duration, with the time spent in queues, authentication and " +
						"authorization, which traces leave out.",
				}.durations(durations, false),
				panel{
					title:       "Slowest verbs and resources",
					description: "Where the time went, largest first. The mean is that of slow requests only.",
				}.slowest(durations, "verb", "resource", "group"),
			},
		}},
		{title: "Webhooks and old APIs", lines: []line{
			{
				panel{
					title: "Webhook outcomes by user",
					description: "Whose requests a webhook denied, rejected by failing closed, or let through unchecked by " +
						"failing open.",
				}.ranking(counterOf("audit_webhook_outcomes_total", auditLogRead()), "Requests", "webhook", "user", "outcome"),
				panel{
					title: "Deprecated APIs",
					description: "Who still calls an API that is deprecated. Upgrade those clients before the cluster reaches " +
						"removed_release.",
				}.ranking(counterOf("audit_deprecated_requests_total", auditLogRead()), "Requests",
					"user", "resource", "group", "removed_release"),
			},
		}},
	}
	return board{
		name:        clientsBoard,
		title:       "Clients",
		description: "From the audit log: who sends what, who is throttled or fails, and who waits for what.",
		sections:    sections,
	}
}

func latencyAnnotationsTile() panel {
	worstNode := "min(" + firstOf(
		perNode(0, annotationsAre("missing")),
		perNode(1, annotationsAre("unknown")),
		perNode(2, annotationsAre("annotated")),
	) + ")"
	return panel{
		title:       "Latency annotations",
		description: "The worst node's state. They say where a slow request spent its time. " + getAnnotations,
	}.status(worstNode, auditLogRead(),
		state{text: "Missing: causes are unknown", color: orange},
		state{text: "No slow request yet", color: blue},
		state{text: "Present", color: green})
}
