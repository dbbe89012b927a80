package main

func webhooks() board {
	sections := []section{
		{title: "Failures", lines: []line{
			{
				failedClosedTile(),
				failedOpenTile(),
				panel{
					title: "Failing webhooks",
					description: "Webhooks with at least one failed call. Many at once point to the network or DNS rather than " +
						"to any one of them.",
				}.distinct(webhookFailures(), "webhook", orange),
				panel{
					title: "Canceled calls",
					description: "Calls cut short because the API client went away. " +
						"The other panels and the alerts leave them out, but many can mean a slow webhook.",
				}.total(failedWebhookCalls().where(`reason="canceled"`), blue),
			},
			{
				panel{
					title: "Failures by webhook, reason and mode",
					description: "Start here: the reason says what to fix. A request may call a webhook more than once, so " +
						"these are calls and not requests.",
				}.ranking(webhookFailures(), "Failures", "webhook", "reason", "mode"),
				failuresByWebhook(),
			},
			{
				panel{
					title: "Failures by reason",
					description: "no_endpoints, service_not_found and connection_refused: the webhook's pods or Service. " +
						"tls_*: its certificate or caBundle. timeout: it is slow. connect_timeout and unreachable: the network.",
				}.bars(webhookFailures(), "reason"),
				panel{
					title:       "Failures by mode",
					description: "fail_closed rejected the request. fail_open admitted it without the webhook's policy or changes.",
				}.bars(webhookFailures(), "mode"),
				panel{
					title: "Failures by node",
					description: "Failures from one apiserver only point to that node's route to the webhook, unless it alone " +
						"takes the traffic.",
				}.bars(webhookFailures(), "instance"),
			},
		}},
		{title: "Denials and slowness", lines: []line{
			{
				panel{
					title: "Denials by webhook",
					description: "Requests that a validating webhook examined and refused: policy at work, not a failure. " +
						"Denials by mutating webhooks are never logged.",
				}.bars(denials(), "webhook"),
				panel{
					title: "Requests slowed by webhooks",
					description: "Requests of 500 ms or more that spent the largest part of their time in webhooks, by client. " +
						"It needs traces, and Kubernetes 1.26 or later.",
				}.bars(requests().where(`cause="webhook"`), "client"),
			},
		}},
	}
	return board{
		name:        webhooksBoard,
		title:       "Webhooks",
		description: "Which admission webhooks fail, why, and whether requests are rejected or policy is skipped.",
		sections:    sections,
	}
}

func failedClosedTile() panel {
	return panel{
		title:       "Failed closed",
		description: "Failed calls to admission webhooks with failurePolicy Fail. Each rejected a request.",
	}.total(webhookFailures().where(`mode="fail_closed"`), red)
}

func failedOpenTile() panel {
	return panel{
		title: "Failed open",
		description: "Failed calls to admission webhooks with failurePolicy Ignore. Each let a request through unchecked. " +
			"A few are normal while a webhook is installed.",
	}.total(webhookFailures().where(`mode="fail_open"`), yellow)
}

func failuresByWebhook() panel {
	return panel{
		title: "Failures by webhook",
		description: "Failed admission webhook calls in each step. A webhook's first failure shows about a minute late, because " +
			"a new series is held at zero for that long.",
	}.bars(webhookFailures(), "webhook")
}
