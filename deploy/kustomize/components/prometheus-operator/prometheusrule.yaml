# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
spec:
  groups:
    - name: kubelog.etcd
      rules:
      - alert: KubelogEtcdWriteStall
        annotations:
          description: On {{ $labels.instance }}, writes to etcd were stalled for {{ $value
            | printf "%.1f" }} s of the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
          summary: Writes to etcd are stalling.
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 5
        labels:
          severity: warning
      - alert: KubelogEtcdWriteStallSevere
        annotations:
          description: On {{ $labels.instance }}, writes to etcd were stalled for {{ $value
            | printf "%.1f" }} s of the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestallsevere
          summary: Writes to etcd are stalling for long enough to lose leases.
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 20
        labels:
          severity: critical
      - alert: KubelogEtcdTxnVerySlow
        annotations:
          description: On {{ $labels.instance }}, {{ $value }} etcd transaction(s) took
            longer than 5 s in the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdtxnveryslow
          summary: An etcd transaction took longer than 5 s.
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
      - alert: KubelogEtcdSlowFsync
        annotations:
          description: etcd on {{ $labels.instance }} waited more than 1 s for its write-ahead
            log to reach the disk in the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdslowfsync
          summary: The disk under etcd is slow.
        expr: |
          last_over_time(kubelog_etcd_server_fsync_duration_seconds_count[5m1s])
          - min_over_time(kubelog_etcd_server_fsync_duration_seconds_count[5m1s])
          > 0
        labels:
          severity: warning
      - alert: KubelogEtcdDown
        annotations:
          description: The apiserver on {{ $labels.instance }} could not reach etcd for
            {{ $value | printf "%.0f" }} s of the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcddown
          summary: etcd is frozen, dead or cut off from an apiserver.
        expr: |
          last_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          > 20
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
      - alert: KubelogEtcdUnavailable
        annotations:
          description: etcd answered {{ $value }} requests from {{ $labels.instance }}
            with "request timed out" or "no leader" in the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: etcd is failing requests, as it does without a quorum.
        expr: |
          sum without (reason) (
            last_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s])
            - min_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s])
          )
          >= 5
        labels:
          severity: critical
      - alert: KubelogEtcdUnreachable
        annotations:
          description: The apiserver on {{ $labels.instance }} has been failing to connect
            to etcd for more than a minute.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunreachable
          summary: The apiserver cannot connect to etcd.
        expr: |
          last_over_time(kubelog_etcd_client_errors_total{reason="unavailable"}[2m1s])
          - min_over_time(kubelog_etcd_client_errors_total{reason="unavailable"}[2m1s])
          > 0
        for: 3m
        labels:
          severity: critical
      - alert: KubelogEtcdOutOfSpace
        annotations:
          description: The logs on {{ $labels.instance }} say that etcd's database has
            exceeded its quota. Writes fail until space is freed and the alarm is disarmed.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdoutofspace
          summary: etcd has reached its space quota and refuses writes.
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
      - alert: KubelogLeaseLost
        annotations:
          description: The holder of {{ $labels.lease }} on {{ $labels.instance }} could
            not renew the lease in the last 15 minutes, and gave up leading.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogleaselost
          summary: A control-plane component lost its leader lease.
        expr: |
          last_over_time(kubelog_leases_lost_total[15m1s])
          - min_over_time(kubelog_leases_lost_total[15m1s])
          > 0
        labels:
          severity: warning
    - name: kubelog.webhooks
      rules:
      - alert: KubelogWebhookFailedClosed
        annotations:
          description: Webhook {{ $labels.webhook }} failed ({{ $labels.reason }}) in
            the last 5 minutes. It fails closed, so those requests were rejected.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedclosed
          summary: An admission webhook failed, and requests were rejected.
        expr: |
          sum without (instance, pod) (
            last_over_time(kubelog_webhook_failures_total{mode="fail_closed", reason!="canceled"}[5m1s])
            - min_over_time(kubelog_webhook_failures_total{mode="fail_closed", reason!="canceled"}[5m1s])
          ) > 0
        labels:
          severity: warning
      - alert: KubelogWebhookKeepsFailingClosed
        annotations:
          description: Webhook {{ $labels.webhook }} has been failing ({{ $labels.reason
            }}) for 5 minutes or more. It fails closed, so requests are being rejected.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingclosed
          summary: An admission webhook keeps failing, and requests are being rejected.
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
      - alert: KubelogWebhookFailedOpen
        annotations:
          description: Webhook {{ $labels.webhook }} failed ({{ $labels.reason }}) in
            the last 5 minutes. It fails open, so those requests were admitted without
            it.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedopen
          summary: An admission webhook failed, and its policy was skipped.
        expr: |
          sum without (instance, pod) (
            last_over_time(kubelog_webhook_failures_total{mode="fail_open", reason!="canceled"}[5m1s])
            - min_over_time(kubelog_webhook_failures_total{mode="fail_open", reason!="canceled"}[5m1s])
          ) > 0
        labels:
          severity: info
      - alert: KubelogWebhookKeepsFailingOpen
        annotations:
          description: Webhook {{ $labels.webhook }} has been failing ({{ $labels.reason
            }}) for 5 minutes or more. It fails open, so requests are being admitted without
            it.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingopen
          summary: An admission webhook keeps failing, and its policy is not being applied.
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
    - name: kubelog.problems
      rules:
      - alert: KubelogProblem
        annotations:
          description: The {{ $labels.component }} log on {{ $labels.instance }} showed
            the problem {{ $labels.problem }} in the last 5 minutes. The report quotes
            it and gives the next step.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblem
          summary: A control-plane log shows a known problem.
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
      - alert: KubelogProblemSevere
        annotations:
          description: The {{ $labels.component }} log on {{ $labels.instance }} showed
            the problem {{ $labels.problem }} in the last 5 minutes. The report quotes
            it and gives the next step.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemsevere
          summary: A control-plane log shows a known outage.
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
      - alert: KubelogProblemGoesOn
        annotations:
          description: The {{ $labels.component }} log on {{ $labels.instance }} keeps
            showing the problem {{ $labels.problem }}. The report quotes it and gives
            the next step.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoeson
          summary: A known problem goes on in a control-plane log.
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
      - alert: KubelogProblemGoesOnSevere
        annotations:
          description: The {{ $labels.component }} log on {{ $labels.instance }} keeps
            showing the problem {{ $labels.problem }}. The report quotes it and gives
            the next step.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoesonsevere
          summary: A known outage goes on in a control-plane log.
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
      - alert: KubelogUnexplainedErrors
        annotations:
          description: The {{ $labels.component }} log on {{ $labels.instance }} keeps
            showing warnings or errors from {{ $labels.caller }} that no rule explains.
            The report quotes them.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogunexplainederrors
          summary: A component keeps logging warnings or errors that no rule explains.
        expr: |
          sum without (severity) (
            last_over_time(kubelog_unexplained_records_total[1m31s])
            - min_over_time(kubelog_unexplained_records_total[1m31s])
          ) > 0
        for: 5m
        labels:
          severity: warning
      - alert: KubelogCrashLoop
        annotations:
          description: '{{ $labels.component }} on {{ $labels.instance }} started {{ $value
            }} times in the last 15 minutes.'
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogcrashloop
          summary: A control-plane component keeps restarting.
        expr: |
          last_over_time(kubelog_component_starts_total[15m1s])
          - min_over_time(kubelog_component_starts_total[15m1s])
          >= 3
        labels:
          severity: warning
      - alert: KubelogClientCertificateExpired
        annotations:
          description: The apiserver on {{ $labels.instance }} refused {{ $value }} request(s)
            with an expired certificate in the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientcertificateexpired
          summary: A client of the apiserver has an expired certificate.
        expr: |
          last_over_time(kubelog_authentication_failures_total{reason="certificate_expired"}[5m1s])
          - min_over_time(kubelog_authentication_failures_total{reason="certificate_expired"}[5m1s])
          > 0
        labels:
          severity: warning
    - name: kubelog.clients
      rules:
      - alert: KubelogClientThrottled
        annotations:
          description: The apiserver on {{ $labels.instance }} answered {{ $value }} requests
            of {{ $labels.user }} with 429 in the last 2 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientthrottled
          summary: A client keeps being throttled.
        expr: |
          sum without (verb, outcome) (
            last_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s])
            - min_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s])
          )
          >= 30
        for: 3m
        labels:
          severity: warning
      - alert: KubelogRequestsFailing
        annotations:
          description: On {{ $labels.instance }}, {{ $value | humanizePercentage }} of
            the audited requests of the last 2 minutes ended in a server error or a timeout.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrequestsfailing
          summary: Many API requests end in a server error or a timeout.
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
          > 0.05
        for: 3m
        labels:
          severity: warning
      - alert: KubelogEstimatedWriteStall
        annotations:
          description: By an estimate from the audit log on {{ $labels.instance }}, writes
            waited for etcd for {{ $value | printf "%.1f" }} s of the last 5 minutes.
          report: For the log lines behind this, run "kubectl -n kube-system port-forward
            POD 10142" for the node's exporter and open http://localhost:10142/report?since=1h.
            If the report is not served, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogestimatedwritestall
          summary: Writes to etcd are probably stalling.
        expr: |
          last_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          > 5
          unless ignoring (state) last_over_time(kubelog_apiserver_traces_state{state="on"}[5m1s]) == 1
        labels:
          severity: warning
    - name: kubelog.visibility
      rules:
      - alert: KubelogTracesOff
        annotations:
          description: The apiserver on {{ $labels.instance }} logs no traces, so slow
            requests and their clients are not counted. Start it with --vmodule=trace=2,
            or with -v=2 if it logs JSON.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogtracesoff
          summary: The apiserver logs no traces.
        expr: last_over_time(kubelog_apiserver_traces_state{state="off"}[5m1s]) == 1
        for: 15m
        labels:
          severity: info
      - alert: KubelogLatencyNotObservable
        annotations:
          description: '{{ $labels.instance }} has neither apiserver traces nor the log
            of etcd 3.5 or later, so a stall of zero means nothing there. Start the apiserver
            with --vmodule=trace=2, or with -v=2 if it logs JSON.'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubeloglatencynotobservable
          summary: etcd latency cannot be seen, so its alerts cannot fire.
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
    - name: kubelog.exporter
      rules:
      - alert: KubelogExporterAbsent
        annotations:
          description: Job {{ $labels.job }} has no target on any node{{ with $labels.cluster
            }} of cluster {{ . }}{{ end }}, so no other Kubelog alert can fire.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterabsent
          summary: Prometheus has no kubelog_exporter to scrape.
        expr: |
          (
            group by (cluster, job) (last_over_time(up{job="kubelog-exporter"}[6h1s]))
            unless group by (cluster, job) (up{job="kubelog-exporter"})
          )
          or on (job) absent(up{job="kubelog-exporter"})
        for: 10m
        labels:
          severity: warning
      - alert: KubelogExporterDown
        annotations:
          description: The exporter on {{ $labels.instance }} has not answered for 5 minutes,
            so no alert can fire for that node's logs.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterdown
          summary: A kubelog_exporter cannot be scraped.
        expr: up{job="kubelog-exporter"} == 0
        for: 5m
        labels:
          severity: warning
      - alert: KubelogApiserverLogMissing
        annotations:
          description: The exporter on {{ $labels.instance }} has found no kube-apiserver
            log for 10 minutes, so it sees no webhook failures or traces there.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogapiserverlogmissing
          summary: The exporter finds no apiserver log.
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
      - alert: KubelogSourceErrors
        annotations:
          description: The exporter on {{ $labels.instance }} met {{ $labels.reason }}
            errors ({{ $labels.component }}) in the last 15 minutes, so its counts may
            be too low.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogsourceerrors
          summary: The exporter could not read a log or keep its state.
        expr: |
          last_over_time(kubelog_source_errors_total[15m1s])
          - min_over_time(kubelog_source_errors_total[15m1s])
          > 0
        labels:
          severity: warning
      - alert: KubelogFallingBehind
        annotations:
          description: The exporter on {{ $labels.instance }} is {{ $value | humanize1024
            }}B behind the {{ $labels.component }} log, so its alerts come late.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogfallingbehind
          summary: The exporter reads a log more slowly than it is written.
        expr: |
          kubelog_source_lag_bytes
          > 1048576
        for: 5m
        labels:
          severity: warning
      - alert: KubelogParseErrors
        annotations:
          description: The exporter on {{ $labels.instance }} met {{ $value }} {{ $labels.reason
            }} errors in the {{ $labels.component }} log in the last 15 minutes, so its
            counts may be too low.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogparseerrors
          summary: The exporter does not understand part of a log.
        expr: |
          last_over_time(kubelog_parse_errors_total[15m1s])
          - min_over_time(kubelog_parse_errors_total[15m1s])
          > 10
        labels:
          severity: warning
      - alert: KubelogSeriesOverflow
        annotations:
          description: On {{ $labels.instance }}, new label values of {{ $labels.metric
            }} are counted as "other". Totals stay right, but names are lost.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogseriesoverflow
          summary: A metric has reached its limit of series.
        expr: |
          last_over_time(kubelog_series_overflow_total[15m1s])
          - min_over_time(kubelog_series_overflow_total[15m1s])
          > 0
        labels:
          severity: warning
      - alert: KubelogRulesReloadFailed
        annotations:
          description: The exporter on {{ $labels.instance }} still uses its previous
            rules, and will not start again until the file is mended. Its log gives the
            line and the cause.
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrulesreloadfailed
          summary: The exporter refused a changed rules file.
        expr: last_over_time(kubelog_rules_last_reload_successful[1m1s]) == 0
        for: 2m
        labels:
          severity: warning
