package main

import "fmt"

func etcdLatency() board {
	sections := []section{
		{title: "Stalls and errors", lines: []line{
			{
				unavailableTile(),
				stallTile(),
				etcdErrorsTile(),
				panel{
					title: "Slow fsyncs",
					description: "Times that etcd waited 1 s or more for its write-ahead log to reach the disk. " +
						"Any at all means that the disk is too slow or too busy.",
				}.total(slowFsyncs(), red),
				panel{
					title: "New leaders",
					description: "Elections won, on the node that saw most: every member logs each one. " +
						"One is normal when a member restarts.",
				}.worstNode(etcdEvents().where(`event=~"leader_elected|leader_changed"`), orange),
			},
			{
				stallShare(),
				panel{
					title: "etcd errors by reason",
					description: "Failed attempts of the apiserver to call etcd. timeout and no_leader mean a lost quorum or an " +
						"overloaded leader, unavailable means no connection, no_space a full database. " +
						"Storms are sampled, so read large bars as at least that many.",
				}.bars(etcdErrors(), "reason"),
			},
		}},
		{title: "From etcd's own log, which needs no flag", lines: []line{
			heatmapCaption("slow requests inside etcd", etcdRequests()),
			{
				panel{
					title: "Slow requests inside etcd",
					description: "Reads and writes that took etcd 300 ms or more, by duration. " +
						"Faster ones are not logged, so this is no distribution of all requests. " +
						"A slow network between the apiserver and etcd does not show here.",
				}.durations(etcdRequests(), false),
				panel{
					title: "Slowest resources inside etcd",
					description: "The same requests by key prefix. If one resource's ranges lead, look for large lists; if " +
						"leases and everything else are slow together, look at the disk or the quorum.",
				}.slowest(etcdRequests(), "resource", "group", "operation"),
			},
			{
				panel{
					title:       "Slow fsyncs by node",
					description: "Waits of 1 s or more for the disk. On the leader, or on most members, they stall every write.",
				}.bars(slowFsyncs(), "instance"),
				panel{
					title: "Slow applies",
					description: "Requests that took 100 ms or more to apply. For a range that includes waiting for the leader; " +
						"for a write it leaves out raft and fsync, and every member logs it.",
				}.bars(counterOf("etcd_server_apply_duration_seconds_count", etcdLogRead()), "operation"),
				panel{
					title: "etcd events",
					description: "Added up over members. Late heartbeats point to the leader's disk or CPU, and slow read " +
						"indexes to a missing quorum. After quota_exceeded, writes fail until the alarm is disarmed.",
				}.bars(etcdEvents(), "event"),
			},
		}},
		{title: "From apiserver traces", lines: []line{
			heatmapCaption("slow txns", txns()),
			{
				panel{
					title: "Slow txns",
					description: "Creates and updates by how long the apiserver waited for etcd, network included. " +
						"Only the rows from 500 ms up are complete. A dot is an exemplar with the request's audit id, if " +
						"Prometheus stores exemplars.",
				}.durations(txns(), true),
				panel{
					title: "Slowest resources",
					description: "The same txns by resource. What is written most often, usually leases, leads in any general " +
						"stall; a high mean on one resource alone points to large objects.",
				}.slowest(txns(), "resource", "group", "operation"),
			},
			{
				panel{
					title: "Slow txns by node",
					description: "If one apiserver has them and its etcd logs no slow requests, suspect the network between the " +
						"two or that apiserver's CPU.",
				}.bars(txns().part("count"), "instance"),
				panel{
					title: "Failed slow txns",
					description: "Slow txns that ended in an error, usually a timeout. " +
						"A txn that fails quickly leaves no trace, and shows only among the etcd errors.",
				}.bars(txns().part("count").where(`result="error"`), "resource"),
			},
		}},
	}
	return board{
		name:        etcdLatencyBoard,
		title:       "etcd latency",
		description: "How long writes to etcd stalled, on what, and whether the disk or the quorum is to blame.",
		sections:    sections,
	}
}

func unavailableTile() panel {
	return panel{
		title: "etcd unavailable",
		unit:  unitSeconds,
		description: "Time in which an apiserver kept failing to reach etcd, on the worst node. " +
			"It needs no flag, and shows a frozen or dead etcd, whose writes never end and so add no stall.",
	}.worstNode(etcdUnavailable(), red)
}

// stallTile does not add nodes up, as they all wait for the same etcd.
func stallTile() panel {
	return panel{
		title: "Write stall",
		unit:  unitSeconds,
		description: "Time during which at least one etcd txn of 500 ms or more was outstanding, on the worst node. " +
			"Fifty writes behind one 2 s fsync are 2 s.",
	}.worstNode(writeStall(), orange)
}

func stallShare() panel {
	stall := writeStall()
	return panel{
		title: "Stall share",
		unit:  unitShare,
		description: "The share of each step during which writes were stalled. " +
			"By default the alerts warn above 5 s in 5 minutes (1.7%) and page above 20 s (6.7%). " +
			"A txn is counted when it ends, so a long one can lift a step above 100%. A gap means not observable, not zero.",
	}.lines(firstOf(
		fmt.Sprintf("%s / ($__interval_ms / 1000)", stall.grown(oneStep, "instance")),
		perNode(0, stall.coverage.condition),
	), "{{instance}}", stall.coverage)
}

func etcdErrorsTile() panel {
	return panel{
		title: "etcd errors",
		description: "Failed attempts of the apiserver to call etcd, retried or not. " +
			"Compacted revisions and callers that went away are routine, and left out. " +
			"Kubernetes 1.27 to 1.33 may log only those that etcd itself returned and that reached a client.",
	}.total(etcdErrors(), red)
}
