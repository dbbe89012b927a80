package main

func webhooks() board {
	calls := counterOf("webhook_failures_total", apiserverLogRead())
	// As the alerts do, this leaves out the calls that the caller gave up.
	failed := calls.where(`reason!="canceled"`)
	closed := failed.where(`mode="fail_closed"`)
	open := failed.where(`mode="fail_open"`)
	perReason := func(c counter) string {
		return firstOf(c.grown(wholeRange(), "webhook", "reason"), "0 * "+failed.grown(wholeRange(), "webhook", "reason"))
	}
	sections := []section{
		{lines: []line{
			{
				overviewTile(),
				panel{
					title:       "Failed closed",
					description: "Failed calls to admission webhooks with failurePolicy Fail. Each rejected a request.",
				}.total(closed),
				panel{
					title: "Failed open",
					description: "Failed calls to admission webhooks with failurePolicy Ignore. Each let a request through unchecked. " +
						"A few are normal while a webhook is installed.",
				}.total(open),
				panel{
					title: "Canceled calls",
					description: "Calls cut short because the API client went away. " +
						"The other panels and the alerts leave them out, but many can mean a slow webhook.",
				}.total(calls.where(`reason="canceled"`)),
				blindSpotTile(checkMount),
			},
			{
				panel{
					title: "Failures by webhook and reason",
					description: "Rejections come first. no_endpoints, service_not_found and connection_refused: the webhook's pods or " +
						"Service. tls_*: its certificate or caBundle. timeout: it is slow. connect_timeout and unreachable: the network. " +
						"A request may call a webhook more than once, so these are calls and not requests.",
					height: 7,
				}.ranked(failed.coverage, []string{"webhook", "reason"},
					numberColumn("Failed closed", unitCount, perReason(closed)),
					numberColumn("Failed open", unitCount, perReason(open))),
			},
			{
				panel{
					title: "Failures by webhook",
					description: "Failed admission webhook calls in each step. A webhook's first failure shows about a minute late, " +
						"because a new series is held at zero for that long.",
				}.bars(failed, failures(), "webhook"),
				panel{
					title: "Failures by node",
					description: "Failures from one apiserver only point to that node's route to the webhook, unless it alone " +
						"takes the traffic.",
				}.bars(failed, failures(), node),
			},
		}},
		{title: "Denials and slowness", lines: []line{{
			panel{
				title: "Denials by webhook",
				description: "Requests that a validating webhook examined and refused: policy at work, not a failure. " +
					"Denials by mutating webhooks are never logged.",
			}.bars(counterOf("webhook_denials_total", apiserverLogRead()), activity(), "webhook"),
			panel{
				title: "Requests slowed by webhooks",
				description: "Requests of 500 ms or more that spent the largest part of their time in webhooks, by client. " +
					"It needs traces, and Kubernetes 1.26 or later.",
			}.bars(tracedRequests().where(`cause="webhook"`), failures(), "client"),
		}}},
	}
	return board{
		name:        webhooksBoard,
		title:       "Webhooks",
		description: "Which admission webhooks fail, why, and whether requests are rejected or policy is skipped.",
		sections:    sections,
	}
}
