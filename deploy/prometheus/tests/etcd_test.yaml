# promtool tests of the etcd alerts.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: the stall totals of five real apiserver logs, each arriving over five minutes
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-0"}'
        values: 0+0x39 0+0.5026x19 10.052+0x60
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-1"}'
        values: 0+0x39 0+0.03x19 0.6+0x60
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-2"}'
        values: 0+0x39 0+0.4575x19 9.15+0x60
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-3"}'
        values: 0+0x39 0+0.4716x19 9.432+0x60
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-4"}'
        values: 0+0x39 0+0.02685x19 0.537+0x60
    alert_rule_test:
      - eval_time: 15m
        alertname: KubelogEtcdWriteStall
        exp_alerts: &EtcdWriteStall
          - exp_labels: {instance: apiserver-0, severity: warning}
            exp_annotations:
              summary: Writes to etcd are stalling.
              description: On apiserver-0, writes to etcd were stalled for 10.1 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
              report: &report >-
                For the log lines behind this, run "kubectl -n kube-system port-forward POD 10142" for the node's
                exporter and open http://localhost:10142/report?since=1h. If the report is not served, see
                https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          - exp_labels: {instance: apiserver-2, severity: warning}
            exp_annotations:
              summary: Writes to etcd are stalling.
              description: On apiserver-2, writes to etcd were stalled for 9.2 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
              report: *report
          - exp_labels: {instance: apiserver-3, severity: warning}
            exp_annotations:
              summary: Writes to etcd are stalling.
              description: On apiserver-3, writes to etcd were stalled for 9.4 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
              report: *report
      - {eval_time: 15m, alertname: KubelogEtcdWriteStallSevere, exp_alerts: []}

  - name: the same totals, each arriving at once
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-0"}'
        values: 0+0x39 10.052+0x80
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-1"}'
        values: 0+0x39 0.6+0x80
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-2"}'
        values: 0+0x39 9.15+0x80
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-3"}'
        values: 0+0x39 9.432+0x80
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="apiserver-4"}'
        values: 0+0x39 0.537+0x80
    alert_rule_test:
      - {eval_time: 9m45s, alertname: KubelogEtcdWriteStall, exp_alerts: []}
      - {eval_time: 10m, alertname: KubelogEtcdWriteStall, exp_alerts: *EtcdWriteStall}
      - {eval_time: 15m, alertname: KubelogEtcdWriteStall, exp_alerts: []}

  - name: a stall of 5 s is not extrapolated over the threshold, even just after a start
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1"}'
        values: 100+0x39 105+0x80
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-2"}'
        values: _x40 0 5+0x79
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-3"}'
        values: 0+0.24x120
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 11m, alertname: KubelogEtcdWriteStall, exp_alerts: []}
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: 20 s is not severe
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1"}'
        values: 0+0x39 20+0x80
    alert_rule_test:
      - {eval_time: 11m, alertname: KubelogEtcdWriteStallSevere, exp_alerts: []}
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname=~"KubelogEtcdWriteStallSevere"}[1d])', exp_samples: []}

  - name: a severe stall keeps its cluster, and outlasts a scrape that fails
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1", cluster="east"}'
        values: 0+0x39 24.076+0x3 stale _x76
    alert_rule_test:
      - eval_time: 10m
        alertname: KubelogEtcdWriteStallSevere
        exp_alerts: &EtcdWriteStallSevere
          - exp_labels: {instance: cp-1, cluster: east, severity: critical}
            exp_annotations:
              summary: Writes to etcd are stalling for long enough to lose leases.
              description: On cp-1, writes to etcd were stalled for 24.1 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestallsevere
              report: *report
      - {eval_time: 13m, alertname: KubelogEtcdWriteStallSevere, exp_alerts: *EtcdWriteStallSevere}

  - name: a stall after a reset to zero counts
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1", cluster="east"}'
        values: 500+0x35 0+0x3 24.076+0x80
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdWriteStallSevere, exp_alerts: *EtcdWriteStallSevere}

  - name: one very slow txn in a trace, with the bound as Prometheus 2 stores it
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 0+0x120
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="0.5"}'
        values: 0+0x120
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="2.5"}'
        values: 0+0x120
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="10"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogEtcdTxnVerySlow, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogEtcdTxnVerySlow
        exp_alerts: &EtcdTxnVerySlow
          - exp_labels: {instance: cp-1, severity: critical}
            exp_annotations:
              summary: An etcd transaction took longer than 5 s.
              description: On cp-1, 1 etcd transaction(s) took longer than 5 s in the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdtxnveryslow
              report: *report
      - {eval_time: 15m, alertname: KubelogEtcdTxnVerySlow, exp_alerts: []}

  - name: one very slow txn in etcd's log, with the bound as Prometheus 3 stores it
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_server_request_duration_seconds_count{instance="cp-1", operation="txn", resource="leases"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_server_request_duration_seconds_bucket{instance="cp-1", operation="txn", resource="leases", le="5.0"}'
        values: 0+0x120
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdTxnVerySlow, exp_alerts: *EtcdTxnVerySlow}

  - name: a txn that both logs show is one alert and one txn
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 0+0x120
      - series: 'kubelog_etcd_server_request_duration_seconds_count{instance="cp-1", operation="txn", resource="leases"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_server_request_duration_seconds_bucket{instance="cp-1", operation="txn", resource="leases", le="5"}'
        values: 0+0x120
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdTxnVerySlow, exp_alerts: *EtcdTxnVerySlow}

  - name: a very slow read is not a txn
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_server_request_duration_seconds_count{instance="cp-1", operation="range", resource="leases"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_server_request_duration_seconds_bucket{instance="cp-1", operation="range", resource="leases", le="5"}'
        values: 0+0x120
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdTxnVerySlow, exp_alerts: []}

  - name: txns within the bound after an old one above it
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 1+0x39 1+7x80
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 0+0x39 0+7x80
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: an upgrade respells the bound while txns within it go on
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 0+3x39 _x4 132+3x76
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 0+3x39
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5.0"}'
        values: _x44 132+3x76
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: one slow fsync
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_server_fsync_duration_seconds_count{instance="cp-1"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogEtcdSlowFsync, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogEtcdSlowFsync
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: warning}
            exp_annotations:
              summary: The disk under etcd is slow.
              description: etcd on cp-1 waited more than 1 s for its write-ahead log to reach the disk in the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdslowfsync
              report: *report
      - {eval_time: 15m, alertname: KubelogEtcdSlowFsync, exp_alerts: []}

  - name: a loss of quorum
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="timeout"}'
        values: 0+0x39 3+0x80
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="no_leader"}'
        values: 0+0x40 2+0x79
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdUnavailable, exp_alerts: []}
      - eval_time: 10m15s
        alertname: KubelogEtcdUnavailable
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: critical}
            exp_annotations:
              summary: etcd is failing requests, as it does without a quorum.
              description: etcd answered 5 requests from cp-1 with "request timed out" or "no leader" in the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
              report: *report
      - {eval_time: 16m, alertname: KubelogEtcdUnavailable, exp_alerts: []}

  - name: routine client errors, an election and a member that restarts
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="compacted"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="canceled"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="deadline_exceeded"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="too_large"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="too_many_requests"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="other"}'
        values: 0+10x120
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="leader_changed"}'
        values: 0+0x39 21+0x80
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="timeout"}'
        values: 0+0x39 4+0x80
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="unavailable"}'
        values: 0+0x39 50+50x3 200+0x76
      - series: 'kubelog_etcd_server_events_total{instance="cp-1", event="leader_changed"}'
        values: 0+0x39 1+0x80
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 11m, alertname: KubelogEtcdUnavailable, exp_alerts: []}
      - {eval_time: 13m, alertname: KubelogEtcdUnreachable, exp_alerts: []}
      - {eval_time: 11m, alertname: KubelogEtcdOutOfSpace, exp_alerts: []}
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: etcd stays out of reach
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="unavailable"}'
        values: 0+0x39 1+1x80
    alert_rule_test:
      - eval_time: 13m
        alertname: KubelogEtcdUnreachable
        exp_alerts:
          - exp_labels: {instance: cp-1, reason: unavailable, severity: critical}
            exp_annotations:
              summary: The apiserver cannot connect to etcd.
              description: The apiserver on cp-1 has been failing to connect to etcd for more than a minute.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunreachable
              report: *report

  - name: out of space, by the apiserver's log
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="no_space"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - eval_time: 10m
        alertname: KubelogEtcdOutOfSpace
        exp_alerts: &EtcdOutOfSpace
          - exp_labels: {instance: cp-1, severity: critical}
            exp_annotations:
              summary: etcd has reached its space quota and refuses writes.
              description: The logs on cp-1 say that etcd's database has exceeded its quota. Writes fail until space is freed and the alarm is disarmed.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdoutofspace
              report: *report

  - name: out of space, by etcd's log
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_server_events_total{instance="cp-1", event="quota_exceeded"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdOutOfSpace, exp_alerts: *EtcdOutOfSpace}

  - name: out of space, by both logs
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="no_space"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_etcd_server_events_total{instance="cp-1", event="quota_exceeded"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEtcdOutOfSpace, exp_alerts: *EtcdOutOfSpace}

  - name: the first lost lease
    interval: 15s
    input_series:
      - series: 'kubelog_leases_lost_total{instance="cp-1", lease="kube-system/kube-scheduler"}'
        values: _x36 0+0x3 1+0x80
    alert_rule_test:
      - eval_time: 10m
        alertname: KubelogLeaseLost
        exp_alerts:
          - exp_labels: {instance: cp-1, lease: kube-system/kube-scheduler, severity: warning}
            exp_annotations:
              summary: A control-plane component lost its leader lease.
              description: The holder of kube-system/kube-scheduler on cp-1 could not renew the lease in the last 15 minutes, and gave up leading.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogleaselost
              report: *report
      - {eval_time: 25m, alertname: KubelogLeaseLost, exp_alerts: []}
