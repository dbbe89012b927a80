package main

import (
	"fmt"
	"slices"
)

func overview() board {
	up := exporterUp()
	sections := []section{
		{title: "In the time range", lines: []line{
			{
				linked(unavailableTile(), etcdLatencyBoard),
				linked(stallTile(), etcdLatencyBoard),
				linked(etcdErrorsTile(), etcdLatencyBoard),
				panel{
					title:       "Leases lost",
					description: "Times that the controller manager or the scheduler could not renew its leader lease, and exited.",
				}.total(leasesLost(), red),
			},
			{
				linked(failedClosedTile(), webhooksBoard),
				linked(failedOpenTile(), webhooksBoard),
				linked(slowRequestsTile(), slowRequestsBoard),
				panel{
					title: "Unexplained records",
					description: "Warnings, errors and fatal records that no rule explains. " +
						"A few are normal; a steady stream is trouble that the exporter has no name for.",
				}.total(unexplained(), yellow),
			},
			{stateByNode()},
			{
				panel{
					title: "Problems",
					description: "Log records that match a rule, built in or your own. " +
						"`kubelog_exporter rules list` gives each rule's meaning and advice, and the report quotes the records.",
				}.bars(problems(), "problem", "component"),
				panel{
					title: "Top unexplained callers",
					description: "The source files that logged warnings and errors that no rule explains. " +
						"The report quotes them, and the runbook shows how to turn one into a rule.",
				}.ranking(unexplained(), "Records", "caller", "component", "severity"),
				panel{
					title: "etcd unavailable by node",
					unit:  unitSeconds,
					description: "Seconds of each step in which that node's apiserver kept failing to reach etcd. " +
						"On all nodes at once, etcd has no quorum; on one, its member or its network is at fault.",
				}.bars(etcdUnavailable(), "instance"),
			},
			{linked(stallShare(), etcdLatencyBoard), linked(failuresByWebhook(), webhooksBoard)},
		}},
		{title: "Control plane", lines: []line{
			{
				panel{
					title: "Apiserver faults",
					description: "Request timeouts, panics, watch cache resets, and failures of conversion webhooks and " +
						"aggregated APIs. Timeouts together with resets usually follow trouble in etcd.",
				}.bars(counterOf("apiserver_events_total", apiserverLogRead()), "event"),
				panel{
					title: "Authentication failures",
					description: "Requests that could not be authenticated. A steady trickle is usually one client with an old " +
						"token; a sudden wall is an expired certificate or a failing backend.",
				}.bars(counterOf("authentication_failures_total", apiserverLogRead()), "reason"),
			},
			{
				panel{
					title: "Lost leases by node",
					description: "Each is a leader that gave up. Several at once, on any nodes, point to etcd or the apiserver " +
						"rather than to the component.",
				}.bars(leasesLost(), "lease", "instance"),
				panel{
					title: "Component starts",
					description: "Start-up banners. Repeated starts of one component are a crash loop; one of each, node after " +
						"node, is an upgrade.",
				}.bars(counterOf("component_starts_total", anyLogRead()), "component", "instance"),
			},
			{
				panel{
					title: "Error lines",
					description: "Log records of severity error or fatal, whether or not the exporter has a rule for them. " +
						"A rise that no other panel explains is a reason to read that log.",
				}.bars(counterOf("log_lines_total", anyLogRead()).where(`severity=~"error|fatal"`), "component"),
				panel{
					title: "Versions",
					description: "From each component's latest start-up banner. " +
						"A component is missing if its banner was rotated away before the exporter started.",
				}.table("No start-up banner was read. Versions appear when a component next starts.",
					[]string{"instance", "component", "version"},
					column{expression: "group by (instance, component, version) (" + series("kubelog_component_info") + ")"}),
			},
		}},
		{title: "Exporter", lines: []line{
			{
				panel{
					title: "Source errors",
					description: "Logs or checkpoints that could not be read or written, so other panels may be too low. " +
						"A lasting fault is counted every few seconds. The exporter's own log names the file and the remedy.",
				}.bars(counterOf("source_errors_total", up), "instance", "component", "reason"),
				panel{
					title: "Parse errors",
					description: "Input skipped as malformed or too large. A rise after an upgrade means that a log format " +
						"changed, and other panels may be too low.",
				}.bars(counterOf("parse_errors_total", up), "component", "reason"),
			},
			{
				panel{
					title:       "Unread log",
					unit:        unitBytes,
					description: "What was written and not yet read. While it stays above zero, the other panels run late.",
				}.lines("sum by (instance) ("+series("kubelog_source_lag_bytes")+")", "{{instance}}", up),
				panel{
					title: "Age of the last line",
					unit:  unitSeconds,
					description: "Time since each log's last record. A quiet component may log nothing for hours; all logs of a " +
						"node ageing together means that they are no longer written or read.",
				}.lines("time() - max by (instance, component) ("+series("kubelog_source_last_line_timestamp_seconds")+")",
					"{{instance}} {{component}}",
					coverage{remedy: "No line has been read. Logs are followed from their end, so this lasts until a component " +
						"writes one. " + checkMount}),
				panel{
					title: "Series overflow",
					description: `Events whose labels became "other" at a cap. ` +
						`Totals stay right but names are lost; raise --limits.series or --limits.clients.`,
				}.bars(counterOf("series_overflow_total", up), "metric"),
			},
		}},
	}
	return board{
		name:        overviewBoard,
		title:       "Overview",
		description: "Is anything wrong with the control plane, on which node, and since when.",
		sections:    sections,
	}
}

func linked(p panel, to boardName) panel {
	p.opens = to
	return p
}

func stateByNode() panel {
	up := exporterUp()
	lacking := func(c coverage) string {
		return fmt.Sprintf("%s unless on (instance) (%s)", up.condition, c.condition)
	}
	grew := func(c counter) string { return c.growth(oneStep) + " > 0" }
	// The first that applies is shown.
	rules := []struct {
		text      string
		color     color
		condition string
	}{
		{text: "etcd unavailable", color: "dark-red", condition: grew(etcdUnavailable())},
		{text: "Lease lost", color: "semi-dark-red", condition: grew(leasesLost())},
		{text: "etcd errors", color: red, condition: grew(etcdErrors())},
		{text: "Webhook failing closed", color: "dark-orange", condition: grew(webhookFailures().where(`mode="fail_closed"`))},
		{text: "Problem logged", color: "semi-dark-orange", condition: grew(problems())},
		{text: "Writes stalled", color: orange, condition: grew(writeStall())},
		{text: "Slow disk", color: "light-orange", condition: grew(slowFsyncs())},
		{text: "Webhook failing open", color: yellow, condition: grew(webhookFailures().where(`mode="fail_open"`))},
		{text: "Exporter down", color: "dark-purple", condition: series("up") + " == 0"},
		{text: "No apiserver log", color: purple, condition: lacking(apiserverLogRead())},
		{text: "Source errors", color: "light-purple", condition: grew(counterOf("source_errors_total", up))},
		{text: "Latency not observable", color: blue, condition: lacking(stallObservable())},
		{text: "Unexplained records", color: "light-yellow", condition: grew(unexplained())},
		{text: "Quiet", color: green, condition: up.condition},
	}
	var states []state
	var cases []string
	for i, rule := range rules {
		states = append(states, state{text: rule.text, color: rule.color})
		cases = append(cases, perNode(len(rules)-1-i, rule.condition))
	}
	slices.Reverse(states)
	return panel{
		title: "State by node",
		description: "The worst thing that each node's logs showed in each step. Trouble that starts on one node points to its " +
			"disk or network; " +
			"on all at once, to etcd's quorum or a webhook. Purple and blue mean that the exporter could not see, and a gap " +
			"that there was no exporter.",
	}.timeline(firstOf(cases...), up, states...)
}
