package main

import "fmt"

func etcdLatency() board {
	stall := counterOf("etcd_write_stall_seconds_total", stallObservable())
	unavailable := counterOf("etcd_unavailable_seconds_total", apiserverLogRead())
	sections := []section{
		{lines: []line{
			{
				overviewTile(),
				slowestWriteTile(),
				panel{
					title: "Write stall",
					unit:  unitSeconds,
					description: "Time during which at least one etcd txn of 500 ms or more was outstanding, on the worst node. " +
						"Fifty writes behind one 2 s fsync are 2 s.",
				}.worstNode(stall),
				panel{
					title: "etcd unavailable",
					unit:  unitSeconds,
					description: "Time in which an apiserver kept failing to reach etcd, on the worst node. " +
						"It needs no flag, and shows a frozen or dead etcd, whose writes never end and so add no stall.",
				}.worstNode(unavailable),
				quotaTile(),
				blindSpotTile(readEtcdLog+" "+turnOnTraces,
					blindSpot{text: "No etcd log", condition: onNodesWithout(apiserverLogRead().condition, etcdLogRead().condition)}),
			},
			{
				panel{
					title: "Slow writes by duration",
					description: "How long the apiserver waited for each txn, network included. For a node without traces, how long " +
						"the write took by etcd's own log. Only the rows from 500 ms up are complete, and a write that never ended is in " +
						"none. A dot is an exemplar with the request's audit id, if Prometheus stores exemplars.",
				}.heatmap(slowWrites(), stall.coverage),
				leaderTimeline(),
			},
			{
				panel{
					title: "Write stall in 5 minutes",
					unit:  unitSeconds,
					description: "How much of the preceding 5 minutes each node's writes were stalled. By default the alerts warn " +
						"above 5 s, and page above 20 s or for one write of 5 s, unless a restart was planned. " +
						"A gap means not observable, not zero.",
				}.lines(inFiveMinutes(stall), stall.coverage, state{value: 5, color: orange}, state{value: 20, color: red}),
				panel{
					title: "etcd unavailable in 5 minutes",
					unit:  unitSeconds,
					description: "How much of the preceding 5 minutes each apiserver kept failing to reach etcd. By default the alert " +
						"pages above 20 s. On all nodes at once, etcd has no quorum; on one, its member or its network is at fault.",
				}.lines(inFiveMinutes(unavailable), unavailable.coverage, state{value: 20, color: red}),
			},
		}},
		{title: "Disk, quorum or size", lines: []line{
			{
				panel{
					title:       "Slow fsyncs by node",
					description: "Waits of 1 s or more for the disk. On the leader, or on most members, they stall every write.",
				}.bars(counterOf("etcd_server_fsync_duration_seconds_count", etcdLogRead()), failures(), node),
				etcdEvents(),
			},
			{
				panel{
					title: "etcd errors by reason",
					description: "Failed attempts of the apiserver to call etcd, less the routine compacted and canceled. timeout and " +
						"no_leader mean a lost quorum or an overloaded leader, unavailable no connection, no_space a full database. " +
						"Storms are sampled, and Kubernetes 1.27 to 1.33 may log only the errors that reached a client.",
				}.bars(counterOf("etcd_client_errors_total", apiserverLogRead()).where(`reason!~"compacted|canceled"`),
					failures("unavailable", "timeout", "deadline_exceeded", "no_leader", "leader_changed", "too_many_requests", "no_space"),
					"reason"),
				sizeGraph(),
			},
		}},
		{title: "What was slow", lines: []line{{
			panel{
				title: "Slow txns, by the apiserver's traces",
				description: "What is written most often, usually leases, leads in any general stall; a high mean on one resource " +
					"alone points to large objects. If etcd saw none of these, suspect the network between the two.",
			}.slowest(txns(), "resource", "group", "operation"),
			panel{
				title: "Slow requests, by etcd's log",
				description: "Reads and writes that took etcd 300 ms or more. If one resource's ranges lead, look for large lists; " +
					"if leases and everything else are slow together, look at the disk or the quorum.",
			}.slowest(etcdRequests(), "resource", "group", "operation"),
		}}},
	}
	return board{
		name:        etcdLatencyBoard,
		title:       "etcd latency",
		description: "How long writes to etcd took, and whether the disk, the quorum or the size is to blame.",
		sections:    sections,
	}
}

func etcdEvents() panel {
	etcdLog := etcdLogRead()
	// A member that never had a leader logs none of the other events.
	leaderless := counterOf("problems_total", etcdLog).where(`problem="etcd_no_leader"`)
	events := firstOf(
		counterOf("etcd_server_events_total", etcdLog).grown(oneStep(), "event"),
		fmt.Sprintf(`label_replace(%s, "event", "no_leader", "", "")`, leaderless.grown(oneStep())))
	return panel{
		title: "etcd events",
		description: "Added up over members. Late heartbeats point to the leader's disk or CPU, and no_leader and slow read " +
			"indexes to a missing quorum. After quota_exceeded, writes fail until the alarm is disarmed.",
	}.barsOf(events, "{{event}}", etcdLog,
		failures("no_leader", "late_heartbeat", "slow_read_index", "leader_elected", "leader_changed", "leader_lost", "quota_exceeded"))
}

func txns() counter { return counterOf("etcd_txn_duration_seconds", tracesOn()) }

func etcdRequests() counter {
	return counterOf("etcd_server_request_duration_seconds", requestStatsRead())
}

func etcdWrites() counter { return etcdRequests().where(`operation=~"txn|put|delete"`) }

// slowWrites is the growth in a step of each bucket of write durations. A write that both programs logged counts once.
func slowWrites() string {
	traced := inTheStep(series("kubelog_apiserver_traces_state", `state="on"`)) + " == 1"
	return firstOf(txns().part("bucket").growth(oneStep()), onNodesWithout(etcdWrites().part("bucket").growth(oneStep()), traced))
}

func slowestWriteTile() panel {
	states := []state{{value: 0, text: "None slow", color: plain}, {value: 60, text: "Over 30 s", color: plain}}
	bounds := []float64{0, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30}
	for i, upper := range bounds[1:] {
		states = append(states, state{value: upper, text: fmt.Sprintf("%g to %g s", bounds[i], upper), color: plain})
	}
	buckets := firstOf(txns().part("bucket").growth(wholeRange()), etcdWrites().part("bucket").growth(wholeRange()))
	// The quantile 1 is the upper bound of the highest bucket that grew, and is not a number if none did.
	highestBucket := fmt.Sprintf("histogram_quantile(1, sum by (le) (%s)) > 0", buckets)
	return panel{
		title:       "Slowest write",
		unit:        unitSeconds,
		description: "The highest bucket that a write reached in the time range, by the apiserver's traces or by etcd's log.",
	}.tile(firstOf(highestBucket, stallObservable().zero()), stallObservable(), states...)
}

// inFiveMinutes is the most that the alerts' measure of a counter of seconds reached in each step.
func inFiveMinutes(c counter) string {
	measure := fmt.Sprintf("(last_over_time(%[1]s[5m1s]) - min_over_time(%[1]s[5m1s]))", c.selector())
	highest := fmt.Sprintf("max by (%s) (max_over_time(%s[$__interval:15s] offset -$__interval))", node, measure)
	return onNodesWith(onNodesWith(highest, c.coverage.condition), inTheStep(series("up")))
}

func sizeLogged() coverage {
	return coverage{
		brief:  "Not logged",
		remedy: "No size was read. etcd logs it when it compacts, usually every five minutes. " + readEtcdLog,
	}
}

func quotaTile() panel {
	return panel{
		title: "Quota used",
		unit:  unitShare,
		description: "The size of the fullest member's database, as a share of the size at which it refuses writes. " +
			"etcd logs the size when it compacts, and the quota only when it starts.",
	}.tile(fmt.Sprintf("max(%s / %s)", atTheEnd(series("kubelog_etcd_server_db_size_bytes")), series("kubelog_etcd_server_quota_bytes")),
		sizeLogged())
}

func sizeGraph() panel {
	size := fmt.Sprintf("max by (%s) (%s)", node, inTheStep(series("kubelog_etcd_server_db_size_bytes")))
	quota := fmt.Sprintf("min by (cluster) (%s)", inTheStep(series("kubelog_etcd_server_quota_bytes")))
	return panel{
		title: "Database size and quota",
		unit:  unitBytes,
		description: "Each member's size at its latest compaction or defragmentation. At the quota etcd refuses writes. " +
			"The quota is missing if etcd's start was rotated away; its default is 2 GiB.",
	}.linesUnderLimit(size, quota, "quota {{cluster}}", sizeLogged())
}
