package main

func slowRequests() board {
	sections := []section{
		{title: "Who and why", lines: []line{
			{
				slowRequestsTile(),
				panel{
					title:       "Time in slow requests",
					unit:        unitSeconds,
					description: "Their durations added up. Requests overlap, so this can exceed the time range.",
				}.total(requestDurations().part("sum"), yellow),
				panel{
					title: "Clients affected",
					description: "Clients with at least one slow request. One client suggests that its own requests are " +
						"expensive; many, that the control plane is slow.",
				}.distinct(requests(), "client", yellow),
			},
			{
				panel{
					title: "By cause",
					description: "Where most of each request's time went: an etcd txn, reading or deleting from storage, " +
						"admission webhooks, or writing the response. other means that the trace explains less than half.",
				}.bars(requests(), "cause"),
				panel{
					title: "By client",
					description: "The client is the start of the user agent. In a general stall the busiest clients lead as " +
						"victims; look for one that appears just before the others.",
				}.bars(requests(), "client"),
			},
			{
				panel{
					title: "Clients and causes",
					description: "One client with storage_read or response usually lists too much. " +
						"Many clients with etcd_write or webhook are waiting for the same thing.",
				}.ranking(requests(), "Requests", "client", "cause"),
				panel{
					title: "By node",
					description: "Slow requests on one apiserver only point to that node, its etcd member, or a heavy client " +
						"connected to it.",
				}.bars(requests(), "instance"),
			},
		}},
		{title: "What", lines: []line{
			{
				panel{
					title: "By verb",
					description: "Lists alone point to large collections, and writes alone to webhooks or etcd's disk. " +
						"All verbs together point to etcd's quorum or to the apiserver itself.",
				}.bars(requestDurations().part("count"), "verb"),
				panel{
					title:       "By resource",
					description: "What the slow requests asked for. Slow leases put leader elections and node heartbeats at risk.",
				}.bars(requestDurations().part("count"), "resource"),
			},
			heatmapCaption("durations", requestDurations()),
			{
				panel{
					title: "Durations",
					description: "Slow requests by duration. Faster ones are not logged, so this is no distribution of all " +
						"requests. A band at 10 s or 30 s is usually a timeout. A dot is an exemplar with the request's audit id.",
				}.durations(requestDurations(), true),
				panel{
					title:       "Slowest verbs and resources",
					description: "Where the time went, largest first. The mean is that of slow requests only.",
				}.slowest(requestDurations(), "verb", "resource", "group"),
			},
		}},
	}
	return board{
		name:        slowRequestsBoard,
		title:       "Slow requests",
		description: "API requests of 500 ms or more: who sent them, what they asked for and where the time went.",
		sections:    sections,
	}
}

func slowRequestsTile() panel {
	return panel{
		title: "Slow requests",
		description: "API requests of 500 ms or more, from apiserver traces. A large cluster always has some; compare with a " +
			"calm period.",
	}.total(requests(), yellow)
}
