package main

// The counters and histograms that more than one panel reads.

func counterOf(name string, c coverage) counter { return counter{name: "kubelog_" + name, coverage: c} }

func writeStall() counter { return counterOf("etcd_write_stall_seconds_total", stallObservable()) }
func txns() counter       { return counterOf("etcd_txn_duration_seconds", tracesOn()) }
func leasesLost() counter { return counterOf("leases_lost_total", leaseHolderLogRead()) }
func denials() counter    { return counterOf("webhook_denials_total", apiserverLogRead()) }
func etcdEvents() counter { return counterOf("etcd_server_events_total", etcdLogRead()) }
func requests() counter   { return counterOf("slow_requests_total", tracesOn()) }

func problems() counter    { return counterOf("problems_total", anyLogRead()) }
func unexplained() counter { return counterOf("unexplained_records_total", anyLogRead()) }

func etcdUnavailable() counter {
	return counterOf("etcd_unavailable_seconds_total", apiserverLogRead())
}

func requestDurations() counter { return counterOf("slow_request_duration_seconds", tracesOn()) }

func etcdRequests() counter {
	return counterOf("etcd_server_request_duration_seconds", requestStatsRead())
}

func slowFsyncs() counter {
	return counterOf("etcd_server_fsync_duration_seconds_count", etcdLogRead())
}

// etcdErrors leaves out the reasons that a healthy cluster has all day.
func etcdErrors() counter {
	return counterOf("etcd_client_errors_total", apiserverLogRead()).where(`reason!~"compacted|canceled"`)
}

func failedWebhookCalls() counter { return counterOf("webhook_failures_total", apiserverLogRead()) }

// webhookFailures leaves out the calls that the caller gave up, as the alerts do.
func webhookFailures() counter { return failedWebhookCalls().where(`reason!="canceled"`) }
