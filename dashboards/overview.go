package main

func overview() board {
	up := exporterUp()
	sections := []section{
		{lines: []line{
			{nowTile(), worstTile(), blindSpotTile(checkMount + " etcd's latency takes its log, or traces. " + turnOnTraces)},
			{stateByNode()},
			{conditionsTable()},
		}},
		{title: "What else the logs show", lines: []line{
			{
				notesTable(),
				panel{
					title: "Unexplained records",
					width: 10,
					description: "The source files that logged warnings and errors that no rule explains. A few are normal. " +
						"The report quotes them, and the runbook shows how to turn one into a rule.",
				}.ranking(counterOf("unexplained_records_total", anyLogRead()), "Records", "caller", "component", "severity"),
			},
			{
				panel{
					title: "Records that match a rule",
					description: "By the rule's name, built in or your own. " +
						"`kubelog_exporter rules list` gives each rule's meaning and advice, and the report quotes the records.",
				}.bars(counterOf("problems_total", anyLogRead()), failures(), "problem"),
				panel{
					title: "Apiserver faults",
					description: "Request timeouts, panics, watch cache resets, and failures of conversion webhooks and " +
						"aggregated APIs. Timeouts together with resets usually follow trouble in etcd.",
				}.bars(counterOf("apiserver_events_total", apiserverLogRead()),
					failures("panic", "request_timeout", "watch_cache_reset", "conversion_webhook_failure", "aggregated_api_failure"),
					"event"),
				panel{
					title: "Authentication failures",
					description: "Requests that could not be authenticated. A steady trickle is usually one client with an old " +
						"token; a sudden wall is an expired certificate or a failing backend.",
				}.bars(counterOf("authentication_failures_total", apiserverLogRead()), failures(), "reason"),
			},
			{
				panel{
					title: "Leases lost",
					description: "Each is a controller manager or scheduler that could not renew its leader lease, and exited. " +
						"Several at once point to etcd or the apiserver rather than to the component.",
				}.bars(counterOf("leases_lost_total", leaseHolderLogRead()), failures(), "lease", node),
				panel{
					title: "Component starts",
					description: "Start-up banners. Repeated starts of one component are a crash loop; one of each, node after " +
						"node, is an upgrade.",
				}.bars(counterOf("component_starts_total", anyLogRead()), activity(), "component", node),
				panel{
					title: "Versions",
					description: "From each component's latest start-up banner. " +
						"A component is missing if its banner was rotated away before the exporter started.",
					height: graphHeight,
				}.table("No start-up banner was read. Versions appear when a component next starts.",
					labelColumn("component"), labelColumn("version"),
					numberColumn("Nodes", unitCount, "count by (component, version) ("+series("kubelog_component_info")+")")),
			},
		}},
		{title: "Exporter", lines: []line{
			{
				panel{
					title: "Source errors",
					description: "Logs or checkpoints that could not be read or written, so other panels may be too low. " +
						"A lasting fault is counted every few seconds. The exporter's own log names the file and the remedy.",
				}.bars(counterOf("source_errors_total", up), failures(), "component", "reason", node),
				panel{
					title: "Parse errors",
					description: "Input skipped as malformed or too large. A rise after an upgrade means that a log format " +
						"changed, and other panels may be too low.",
				}.bars(counterOf("parse_errors_total", up), failures(), "component", "reason"),
				panel{
					title:       "Unread log",
					unit:        unitBytes,
					description: "What was written and not yet read. While it stays above zero, the other panels run late.",
				}.lines("sum by ("+node+") ("+inTheStep(series("kubelog_source_lag_bytes"))+")", up),
			},
		}},
	}
	return board{
		name:        overviewBoard,
		title:       "Overview",
		description: "Is anything wrong with the control plane, what, on which node, and since when.",
		sections:    sections,
	}
}
