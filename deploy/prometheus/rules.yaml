# Alerts for kubelog_exporter. This file is the source: after a change, run
# `make generate-deploy` to refresh the copy in the kustomize component.
#
# Four habits run through the expressions:
#
# - Growth is last_over_time - min_over_time, which is what was really scraped.
#   increase() extrapolates in Prometheus, and would turn 4.8 s into more than 5.
#   In VictoriaMetrics it counts a series' first sample, so old failures would fire again.
# - Ranges end in "1s". A sample on the very edge of a range is inside it in
#   Prometheus 2 and outside in Prometheus 3; this keeps the edge off the samples.
# - Aggregations say "without", so that cluster and other site labels survive.
# - "# chart: NAME" marks a number that the Helm chart takes from its values.
groups:
  - name: kubelog.etcd
    rules:
      - alert: KubelogEtcdWriteStall
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 5 # chart: stallWarningSeconds
        labels:
          severity: warning
        annotations:
          summary: Writes to etcd are stalling.
          description: >-
            On {{ $labels.instance }}, writes to etcd were stalled for
            {{ $value | printf "%.1f" }} s of the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
          report: &report >-
            For the log lines behind this, run "kubectl -n kube-system port-forward POD 10142" for the node's
            exporter and open http://localhost:10142/report?since=1h. If the report is not served, see
            https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report

      - alert: KubelogEtcdWriteStallSevere
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 20 # chart: stallCriticalSeconds
        labels:
          severity: critical
        annotations:
          summary: Writes to etcd are stalling for long enough to lose leases.
          description: >-
            On {{ $labels.instance }}, writes to etcd were stalled for
            {{ $value | printf "%.1f" }} s of the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestallsevere
          report: *report

      # The growth of all txns less the growth of those within the bound, first by the
      # apiserver's traces and then by etcd's own log. The bound is le="5" or le="5.0"
      # depending on the server, and both just after an upgrade to Prometheus 3.
      - alert: KubelogEtcdTxnVerySlow
        expr: |
          sum without (operation, group, resource, result) (
            last_over_time(kubelog_etcd_txn_duration_seconds_count[5m1s])
            - min_over_time(kubelog_etcd_txn_duration_seconds_count[5m1s])
            - max without (le) (last_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"5(\\.0)?"}[5m1s]))
            + min without (le) (min_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"5(\\.0)?"}[5m1s]))
            > 0
          )
          or
          sum without (operation, group, resource, result) (
            last_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}[5m1s])
            - min_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}[5m1s])
            - max without (le) (last_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"5(\\.0)?"}[5m1s]))
            + min without (le) (min_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"5(\\.0)?"}[5m1s]))
            > 0
          )
        labels:
          severity: critical
        annotations:
          summary: An etcd transaction took longer than 5 s.
          description: >-
            On {{ $labels.instance }}, {{ $value }} etcd transaction(s) took
            longer than 5 s in the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdtxnveryslow
          report: *report

      - alert: KubelogEtcdSlowFsync
        expr: |
          last_over_time(kubelog_etcd_server_fsync_duration_seconds_count[5m1s])
          - min_over_time(kubelog_etcd_server_fsync_duration_seconds_count[5m1s])
          > 0
        labels:
          severity: warning
        annotations:
          summary: The disk under etcd is slow.
          description: >-
            etcd on {{ $labels.instance }} waited more than 1 s for its write-ahead log
            to reach the disk in the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdslowfsync
          report: *report

      # A count of failed calls would depend on the traffic. A planned restart of ten seconds stays below the threshold.
      # Two calls that ran out of time are no outage, unless something else failed too.
      - alert: KubelogEtcdDown
        expr: |
          last_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          > 20 # chart: etcdDownSeconds
          unless (
            sum without (reason) (
              last_over_time(kubelog_etcd_client_errors_total{reason="deadline_exceeded"}[5m1s])
              - min_over_time(kubelog_etcd_client_errors_total{reason="deadline_exceeded"}[5m1s])
            ) > 0 < 3
            unless sum without (reason) (
              last_over_time(kubelog_etcd_client_errors_total{reason=~"unavailable|timeout|no_leader"}[5m1s])
              - min_over_time(kubelog_etcd_client_errors_total{reason=~"unavailable|timeout|no_leader"}[5m1s])
            ) > 0
            unless sum without (component, problem) (
              last_over_time(kubelog_problems_total{component="kube-apiserver", problem=~"etcd_.*"}[5m1s])
              - min_over_time(kubelog_problems_total{component="kube-apiserver", problem=~"etcd_.*"}[5m1s])
            ) > 0
          )
        labels:
          severity: critical
        annotations:
          summary: etcd is frozen, dead or cut off from an apiserver.
          description: >-
            The apiserver on {{ $labels.instance }} could not reach etcd for
            {{ $value | printf "%.0f" }} s of the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcddown
          report: *report

      # Only etcd's own verdicts count, and an election may cost a few of those.
      # Compaction, a new leader and a caller that gave up are routine.
      - alert: KubelogEtcdUnavailable
        expr: |
          sum without (reason) (
            last_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s])
            - min_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s])
          )
          >= 5 # chart: etcdUnavailableErrors
        labels:
          severity: critical
        annotations:
          summary: etcd is failing requests, as it does without a quorum.
          description: >-
            etcd answered {{ $value }} requests from {{ $labels.instance }} with
            "request timed out" or "no leader" in the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          report: *report

      # "for" outlasts the range, so the short burst of a restarting member is quiet.
      - alert: KubelogEtcdUnreachable
        expr: |
          last_over_time(kubelog_etcd_client_errors_total{reason="unavailable"}[2m1s])
          - min_over_time(kubelog_etcd_client_errors_total{reason="unavailable"}[2m1s])
          > 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: The apiserver cannot connect to etcd.
          description: >-
            The apiserver on {{ $labels.instance }} has been failing to connect to
            etcd for more than a minute.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunreachable
          report: *report

      - alert: KubelogEtcdOutOfSpace
        expr: |
          sum without (reason) (
            last_over_time(kubelog_etcd_client_errors_total{reason="no_space"}[5m1s])
            - min_over_time(kubelog_etcd_client_errors_total{reason="no_space"}[5m1s])
          ) > 0
          or
          sum without (event) (
            last_over_time(kubelog_etcd_server_events_total{event="quota_exceeded"}[5m1s])
            - min_over_time(kubelog_etcd_server_events_total{event="quota_exceeded"}[5m1s])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: etcd has reached its space quota and refuses writes.
          description: >-
            The logs on {{ $labels.instance }} say that etcd's database has exceeded
            its quota. Writes fail until space is freed and the alarm is disarmed.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdoutofspace
          report: *report

      - alert: KubelogLeaseLost
        expr: |
          last_over_time(kubelog_leases_lost_total[15m1s])
          - min_over_time(kubelog_leases_lost_total[15m1s])
          > 0
        labels:
          severity: warning
        annotations:
          summary: A control-plane component lost its leader lease.
          description: >-
            The holder of {{ $labels.lease }} on {{ $labels.instance }} could not
            renew the lease in the last 15 minutes, and gave up leading.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogleaselost
          report: *report

  - name: kubelog.webhooks
    rules:
      - alert: KubelogWebhookFailedClosed
        expr: |
          sum without (instance, pod) (
            last_over_time(kubelog_webhook_failures_total{mode="fail_closed", reason!="canceled"}[5m1s])
            - min_over_time(kubelog_webhook_failures_total{mode="fail_closed", reason!="canceled"}[5m1s])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: An admission webhook failed, and requests were rejected.
          description: >-
            Webhook {{ $labels.webhook }} failed ({{ $labels.reason }}) in the last
            5 minutes. It fails closed, so those requests were rejected.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedclosed
          report: *report

      # "Goes on" is a failure, on any node, that follows one 1 to 4 minutes earlier
      # and one 5 to 8 minutes earlier. The growth over 5 minutes with "for: 5m"
      # would page for one short burst, which stays in the range for that long.
      - alert: KubelogWebhookKeepsFailingClosed
        expr: |
          max_over_time((
            sum without (instance, pod) (
              kubelog_webhook_failures_total{mode="fail_closed", reason!="canceled"}
              > kubelog_webhook_failures_total offset 15s
            )
            and sum without (instance, pod) (
              last_over_time(kubelog_webhook_failures_total[3m1s] offset 1m)
              - min_over_time(kubelog_webhook_failures_total[3m1s] offset 1m)
            ) > 0
            and sum without (instance, pod) (
              last_over_time(kubelog_webhook_failures_total[3m1s] offset 5m)
              - min_over_time(kubelog_webhook_failures_total[3m1s] offset 5m)
            ) > 0
          )[5m1s:15s])
        labels:
          severity: critical
        annotations:
          summary: An admission webhook keeps failing, and requests are being rejected.
          description: >-
            Webhook {{ $labels.webhook }} has been failing ({{ $labels.reason }}) for
            5 minutes or more. It fails closed, so requests are being rejected.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingclosed
          report: *report

      - alert: KubelogWebhookFailedOpen
        expr: |
          sum without (instance, pod) (
            last_over_time(kubelog_webhook_failures_total{mode="fail_open", reason!="canceled"}[5m1s])
            - min_over_time(kubelog_webhook_failures_total{mode="fail_open", reason!="canceled"}[5m1s])
          ) > 0
        labels:
          severity: info
        annotations:
          summary: An admission webhook failed, and its policy was skipped.
          description: >-
            Webhook {{ $labels.webhook }} failed ({{ $labels.reason }}) in the last
            5 minutes. It fails open, so those requests were admitted without it.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedopen
          report: *report

      - alert: KubelogWebhookKeepsFailingOpen
        expr: |
          max_over_time((
            sum without (instance, pod) (
              kubelog_webhook_failures_total{mode="fail_open", reason!="canceled"}
              > kubelog_webhook_failures_total offset 15s
            )
            and sum without (instance, pod) (
              last_over_time(kubelog_webhook_failures_total[3m1s] offset 1m)
              - min_over_time(kubelog_webhook_failures_total[3m1s] offset 1m)
            ) > 0
            and sum without (instance, pod) (
              last_over_time(kubelog_webhook_failures_total[3m1s] offset 5m)
              - min_over_time(kubelog_webhook_failures_total[3m1s] offset 5m)
            ) > 0
          )[5m1s:15s])
        labels:
          severity: warning
        annotations:
          summary: An admission webhook keeps failing, and its policy is not being applied.
          description: >-
            Webhook {{ $labels.webhook }} has been failing ({{ $labels.reason }}) for
            5 minutes or more. It fails open, so requests are being admitted without it.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingopen
          report: *report

  # A problem is a match of a rule, built in or the user's. kubelog_problem_info
  # says which severity it has after how long, so no problem is named here.
  - name: kubelog.problems
    rules:
      - alert: KubelogProblem
        expr: |
          (
            last_over_time(kubelog_problems_total[5m1s])
            - min_over_time(kubelog_problems_total[5m1s])
            > 0
          )
          * ignoring (component, severity, after, rank) group_left (rank)
          last_over_time(kubelog_problem_info{severity="warning", after="0s"}[1m1s])
        labels:
          severity: warning
        annotations:
          summary: A control-plane log shows a known problem.
          description: >-
            The {{ $labels.component }} log on {{ $labels.instance }} showed the problem
            {{ $labels.problem }} in the last 5 minutes. The report quotes it and gives the next step.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblem
          report: *report

      - alert: KubelogProblemSevere
        expr: |
          (
            last_over_time(kubelog_problems_total[5m1s])
            - min_over_time(kubelog_problems_total[5m1s])
            > 0
          )
          * ignoring (component, severity, after, rank) group_left (rank)
          last_over_time(kubelog_problem_info{severity="critical", after="0s"}[1m1s])
        labels:
          severity: critical
        annotations:
          summary: A control-plane log shows a known outage.
          description: >-
            The {{ $labels.component }} log on {{ $labels.instance }} showed the problem
            {{ $labels.problem }} in the last 5 minutes. The report quotes it and gives the next step.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemsevere
          report: *report

      # A problem that matters after a minute must match in every minute, and fires after two.
      # Two moments of trouble, such as the elections of two restarts, are not enough.
      # One that matters after some minutes must match every 90 s, and fires after four.
      - alert: KubelogProblemGoesOn
        expr: |
          (
            last_over_time(kubelog_problems_total[1m31s])
            - min_over_time(kubelog_problems_total[1m31s])
            > 0
          )
          * ignoring (component, severity, after, rank) group_left (rank) (
            last_over_time(kubelog_problem_info{severity="warning", after="1m"}[1m1s])
            and ignoring (component, severity, after, rank) (
              last_over_time(kubelog_problems_total[1m1s])
              - min_over_time(kubelog_problems_total[1m1s])
              > 0
            )
            or
            last_over_time(kubelog_problem_info{severity="warning", after="5m"}[1m1s])
            and ignoring (component, severity, after, rank) (
              last_over_time(kubelog_problems_total[1m31s] offset 2m)
              - min_over_time(kubelog_problems_total[1m31s] offset 2m)
              > 0
            )
          )
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A known problem goes on in a control-plane log.
          description: >-
            The {{ $labels.component }} log on {{ $labels.instance }} keeps showing the problem
            {{ $labels.problem }}. The report quotes it and gives the next step.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoeson
          report: *report

      - alert: KubelogProblemGoesOnSevere
        expr: |
          (
            last_over_time(kubelog_problems_total[1m31s])
            - min_over_time(kubelog_problems_total[1m31s])
            > 0
          )
          * ignoring (component, severity, after, rank) group_left (rank) (
            last_over_time(kubelog_problem_info{severity="critical", after="1m"}[1m1s])
            and ignoring (component, severity, after, rank) (
              last_over_time(kubelog_problems_total[1m1s])
              - min_over_time(kubelog_problems_total[1m1s])
              > 0
            )
            or
            last_over_time(kubelog_problem_info{severity="critical", after="5m"}[1m1s])
            and ignoring (component, severity, after, rank) (
              last_over_time(kubelog_problems_total[1m31s] offset 2m)
              - min_over_time(kubelog_problems_total[1m31s] offset 2m)
              > 0
            )
          )
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A known outage goes on in a control-plane log.
          description: >-
            The {{ $labels.component }} log on {{ $labels.instance }} keeps showing the problem
            {{ $labels.problem }}. The report quotes it and gives the next step.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoesonsevere
          report: *report

      # The hold at zero hides a new caller's first minute, so its records have gone on for about 5 minutes.
      - alert: KubelogUnexplainedErrors
        expr: |
          sum without (severity) (
            last_over_time(kubelog_unexplained_records_total[1m31s])
            - min_over_time(kubelog_unexplained_records_total[1m31s])
          ) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A component keeps logging warnings or errors that no rule explains.
          description: >-
            The {{ $labels.component }} log on {{ $labels.instance }} keeps showing warnings or
            errors from {{ $labels.caller }} that no rule explains. The report quotes them.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogunexplainederrors
          report: *report

      - alert: KubelogCrashLoop
        expr: |
          last_over_time(kubelog_component_starts_total[15m1s])
          - min_over_time(kubelog_component_starts_total[15m1s])
          >= 3
        labels:
          severity: warning
        annotations:
          summary: A control-plane component keeps restarting.
          description: >-
            {{ $labels.component }} on {{ $labels.instance }} started {{ $value }} times in the last 15 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogcrashloop
          report: *report

      - alert: KubelogClientCertificateExpired
        expr: |
          last_over_time(kubelog_authentication_failures_total{reason="certificate_expired"}[5m1s])
          - min_over_time(kubelog_authentication_failures_total{reason="certificate_expired"}[5m1s])
          > 0
        labels:
          severity: warning
        annotations:
          summary: A client of the apiserver has an expired certificate.
          description: >-
            The apiserver on {{ $labels.instance }} refused {{ $value }} request(s) with an
            expired certificate in the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientcertificateexpired
          report: *report

  # These need the audit log. Where "for" outlasts the range by a minute, a shorter burst is quiet.
  - name: kubelog.clients
    rules:
      - alert: KubelogClientThrottled
        expr: |
          sum without (verb, outcome) (
            last_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s])
            - min_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s])
          )
          >= 30 # chart: throttledRequests
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: A client keeps being throttled.
          description: >-
            The apiserver on {{ $labels.instance }} answered {{ $value }} requests of
            {{ $labels.user }} with 429 in the last 2 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientthrottled
          report: *report

      - alert: KubelogRequestsFailing
        expr: |
          (
            sum without (user, verb, outcome) (
              last_over_time(kubelog_audit_requests_total{outcome=~"server_error|timeout"}[2m1s])
              - min_over_time(kubelog_audit_requests_total{outcome=~"server_error|timeout"}[2m1s])
            )
            >= 10
          )
          /
          sum without (user, verb, outcome) (
            last_over_time(kubelog_audit_requests_total[2m1s])
            - min_over_time(kubelog_audit_requests_total[2m1s])
          )
          > 0.05 # chart: failedShare
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: Many API requests end in a server error or a timeout.
          description: >-
            On {{ $labels.instance }}, {{ $value | humanizePercentage }} of the audited requests
            of the last 2 minutes ended in a server error or a timeout.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrequestsfailing
          report: *report

      # With traces on, KubelogEtcdWriteStall has the true figure.
      - alert: KubelogEstimatedWriteStall
        expr: |
          last_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          > 5 # chart: stallWarningSeconds
          unless ignoring (state) last_over_time(kubelog_apiserver_traces_state{state="on"}[5m1s]) == 1
        labels:
          severity: warning
        annotations:
          summary: Writes to etcd are probably stalling.
          description: >-
            By an estimate from the audit log on {{ $labels.instance }}, writes waited for etcd for
            {{ $value | printf "%.1f" }} s of the last 5 minutes.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogestimatedwritestall
          report: *report

  - name: kubelog.visibility
    rules:
      # last_over_time keeps one failed scrape from restarting the wait.
      - alert: KubelogTracesOff
        expr: last_over_time(kubelog_apiserver_traces_state{state="off"}[5m1s]) == 1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: The apiserver logs no traces.
          description: >-
            The apiserver on {{ $labels.instance }} logs no traces, so slow requests
            and their clients are not counted. Start it with --vmodule=trace=2, or with
            -v=2 if it logs JSON.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogtracesoff

      # An annotated audit log gives an estimate.
      # A node that runs only the scheduler or the controller manager never calls etcd.
      - alert: KubelogLatencyNotObservable
        expr: |
          last_over_time(kubelog_etcd_stall_observable[5m1s]) == 0
          unless ignoring (state) last_over_time(kubelog_audit_latency_state{state="annotated"}[5m1s]) == 1
          unless (
            sum without (component) (kubelog_source_files{component=~"kube-controller-manager|kube-scheduler"}) > 0
            unless sum without (component) (kubelog_source_files{component=~"kube-apiserver|etcd"}) > 0
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: etcd latency cannot be seen, so its alerts cannot fire.
          description: >-
            {{ $labels.instance }} has neither apiserver traces nor the log of etcd 3.5
            or later, so a stall of zero means nothing there. Start the apiserver with
            --vmodule=trace=2, or with -v=2 if it logs JSON.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubeloglatencynotobservable

  - name: kubelog.exporter
    rules:
      # absent() alone is silent for as long as any other cluster reports.
      - alert: KubelogExporterAbsent
        expr: |
          (
            group by (cluster, job) (last_over_time(up{job="kubelog-exporter"}[6h1s]))
            unless group by (cluster, job) (up{job="kubelog-exporter"})
          )
          or on (job) absent(up{job="kubelog-exporter"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus has no kubelog_exporter to scrape.
          description: >-
            Job {{ $labels.job }} has no target on any
            node{{ with $labels.cluster }} of cluster {{ . }}{{ end }}, so no other Kubelog alert can fire.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterabsent

      - alert: KubelogExporterDown
        expr: up{job="kubelog-exporter"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A kubelog_exporter cannot be scraped.
          description: >-
            The exporter on {{ $labels.instance }} has not answered for 5 minutes, so
            no alert can fire for that node's logs.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterdown

      # In a combined log, as of k3s, it is the traces state that shows an apiserver.
      # A node may be dedicated to another component: it has that one log, has had no
      # apiserver for a day, and some other node has one.
      - alert: KubelogApiserverLogMissing
        expr: |
          kubelog_source_files{component="kube-apiserver"} == 0
          unless ignoring (component) (
            kubelog_source_files{component="unknown"} > 0
            and ignoring (component, state) kubelog_apiserver_traces_state
          )
          unless ignoring (component) (
            count without (component) (kubelog_source_files{component=~"etcd|kube-controller-manager|kube-scheduler"} > 0) == 1
            and ignoring (component) max_over_time(kubelog_source_files{component="kube-apiserver"}[1d1s]) == 0
            and on (cluster, job) kubelog_source_files{component="kube-apiserver"} > 0
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The exporter finds no apiserver log.
          description: >-
            The exporter on {{ $labels.instance }} has found no kube-apiserver log for
            10 minutes, so it sees no webhook failures or traces there.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogapiserverlogmissing

      - alert: KubelogSourceErrors
        expr: |
          last_over_time(kubelog_source_errors_total[15m1s])
          - min_over_time(kubelog_source_errors_total[15m1s])
          > 0
        labels:
          severity: warning
        annotations:
          summary: The exporter could not read a log or keep its state.
          description: >-
            The exporter on {{ $labels.instance }} met {{ $labels.reason }} errors
            ({{ $labels.component }}) in the last 15 minutes, so its counts may be too low.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogsourceerrors

      - alert: KubelogFallingBehind
        expr: |
          kubelog_source_lag_bytes
          > 1048576 # chart: lagBytes
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The exporter reads a log more slowly than it is written.
          description: >-
            The exporter on {{ $labels.instance }} is {{ $value | humanize1024 }}B behind
            the {{ $labels.component }} log, so its alerts come late.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogfallingbehind

      - alert: KubelogParseErrors
        expr: |
          last_over_time(kubelog_parse_errors_total[15m1s])
          - min_over_time(kubelog_parse_errors_total[15m1s])
          > 10 # chart: parseErrors
        labels:
          severity: warning
        annotations:
          summary: The exporter does not understand part of a log.
          description: >-
            The exporter on {{ $labels.instance }} met {{ $value }} {{ $labels.reason }} errors
            in the {{ $labels.component }} log in the last 15 minutes, so its counts may be too low.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogparseerrors

      - alert: KubelogSeriesOverflow
        expr: |
          last_over_time(kubelog_series_overflow_total[15m1s])
          - min_over_time(kubelog_series_overflow_total[15m1s])
          > 0
        labels:
          severity: warning
        annotations:
          summary: A metric has reached its limit of series.
          description: >-
            On {{ $labels.instance }}, new label values of {{ $labels.metric }} are
            counted as "other". Totals stay right, but names are lost.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogseriesoverflow

      - alert: KubelogRulesReloadFailed
        expr: last_over_time(kubelog_rules_last_reload_successful[1m1s]) == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: The exporter refused a changed rules file.
          description: >-
            The exporter on {{ $labels.instance }} still uses its previous rules, and
            will not start again until the file is mended. Its log gives the line and the cause.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrulesreloadfailed
