package main

func tracedRequests() counter { return counterOf("slow_requests_total", tracesOn()) }

// causeColors serves the causes that traces give, and those that the audit log gives.
func causeColors() palette {
	return failures("etcd_write", "storage_read", "webhook", "response", "storage_delete", "other", "queue", "unknown")
}

func slowRequests() board {
	requests := tracedRequests()
	durations := counterOf("slow_request_duration_seconds", tracesOn())
	sections := []section{
		{lines: []line{
			{
				overviewTile(),
				panel{
					title: "Slow requests",
					description: "API requests of 500 ms or more, from apiserver traces. A large cluster always has some; " +
						"compare with a calm period.",
				}.total(requests),
				panel{
					title:       "Time in slow requests",
					unit:        unitSeconds,
					description: "Their durations added up. Requests overlap, so this can exceed the time range.",
				}.total(durations.part("sum")),
				blindSpotTile("Traces are unknown until the first one, or until etcd logs slow txns that left none. "+turnOnTraces,
					blindSpot{text: "Traces are off", condition: tracesAre("off")},
					blindSpot{text: "No trace seen yet", condition: tracesAre("unknown")}),
			},
			{
				panel{
					title: "Durations",
					description: "Slow requests by duration. Faster ones are not logged, so this is no distribution of all " +
						"requests. A band at 10 s or 30 s is usually a timeout. A dot is an exemplar with the request's audit id.",
				}.durations(durations),
				panel{
					title: "By cause",
					description: "Where most of each request's time went: an etcd txn, reading or deleting from storage, " +
						"admission webhooks, or writing the response. other means that the trace explains less than half.",
				}.bars(requests, causeColors(), "cause"),
			},
			{
				panel{
					title: "Clients and causes",
					description: "The client is the start of the user agent. One client with storage_read or response usually lists " +
						"too much. Many clients with etcd_write or webhook are waiting for the same thing.",
				}.ranking(requests, "Requests", "client", "cause"),
				panel{
					title: "Slowest verbs and resources",
					description: "Where the time went, largest first. Lists alone point to large collections, and writes alone to " +
						"webhooks or etcd's disk. The mean is that of slow requests only.",
				}.slowest(durations, "verb", "resource", "group"),
			},
			{
				panel{
					title:       "By client",
					description: "In a general stall the busiest clients lead as victims; look for one that appears just before the others.",
				}.bars(requests, failures(), "client"),
				panel{
					title: "By node",
					description: "Slow requests on one apiserver only point to that node, its etcd member, or a heavy client " +
						"connected to it.",
				}.bars(requests, failures(), node),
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
