# What audit logs show of requests.
conditions:
  # Every request, to work out the share that failed.
  - name: audit_requests
    severity: routine

  # The time of writes that no latency annotation explains. It is never critical, since it is an estimate.
  - name: audit_write_stall
    escalate: [{time: 5s, to: warning}]
    gap: 2m
    stands_in_for: etcd_write_stall
    title: etcd writes probably stalled for {time}
    advice: >-
      This is an estimate from the audit log: a slow webhook, KMS plugin or aggregated API can look the same. Look at etcd's own log
      of the same time for slow fsyncs and elections, and at the network between etcd and the apiserver.

  - name: audit_throttled
    subject_is: user
    escalate: [{count: 30, within: 2m, for: 1m, to: warning}]
    gap: 2m
    title: The apiserver throttled {count} request(s) of {subject}
    advice: >-
      `apiserver_flowcontrol_rejected_requests_total` names the flow schema and priority level that were full. Slow down the client
      that fills them, or give it a priority level of its own. A watch cache that is starting also answers 429.

  - name: audit_server_errors
    escalate: [{count: 10, share: 0.05, within: 2m, for: 1m, to: warning}]
    gap: 2m
    title: '{count} request(s) ended in a server error or a timeout'
    advice: >-
      If one resource stands out, look at its webhooks or its aggregated API. If all failed at once, look at etcd.
      A client that hangs up is logged as a timeout too.
