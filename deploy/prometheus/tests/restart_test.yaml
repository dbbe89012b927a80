# promtool tests: a restart of the exporter, with an old incident in its counters, fires nothing.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: the checkpoint is restored after 4 minutes of catching up
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x39 0+0x15 1+0x104
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1"}'
        values: 50+0x39 stale _x15 50+0x104
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 9+0x39 stale _x15 9+0x104
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 2+0x39 stale _x15 2+0x104
      - series: 'kubelog_etcd_server_request_duration_seconds_count{instance="cp-1", operation="txn", resource="leases"}'
        values: 9+0x39 stale _x15 9+0x104
      - series: 'kubelog_etcd_server_request_duration_seconds_bucket{instance="cp-1", operation="txn", resource="leases", le="5"}'
        values: 2+0x39 stale _x15 2+0x104
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="timeout"}'
        values: 40+0x39 stale _x15 40+0x104
      - series: 'kubelog_source_errors_total{instance="cp-1", component="kube-apiserver", reason="gap"}'
        values: 1+0x39 stale _x15 1+0x104
      - series: 'kubelog_parse_errors_total{instance="cp-1", component="kube-apiserver", reason="bad_record"}'
        values: 99+0x39 stale _x15 99+0x104
      - series: 'kubelog_series_overflow_total{instance="cp-1", metric="kubelog_webhook_failures_total"}'
        values: 5+0x39 stale _x15 5+0x104
    promql_expr_test:
      - {eval_time: 40m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: the state is lost, and every count starts at zero
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x39 0 1+0x119
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1"}'
        values: 50+0x39 stale 0+0x119
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok"}'
        values: 9+0x39 stale 0+0x119
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5"}'
        values: 2+0x39 stale 0+0x119
      - series: 'kubelog_etcd_server_request_duration_seconds_count{instance="cp-1", operation="txn", resource="leases"}'
        values: 9+0x39 stale 0+0x119
      - series: 'kubelog_etcd_server_request_duration_seconds_bucket{instance="cp-1", operation="txn", resource="leases", le="5"}'
        values: 2+0x39 stale 0+0x119
      - series: 'kubelog_etcd_client_errors_total{instance="cp-1", reason="timeout"}'
        values: 40+0x39 stale 0+0x119
      - series: 'kubelog_source_errors_total{instance="cp-1", component="kube-apiserver", reason="gap"}'
        values: 1+0x39 stale 0+0x119
      - series: 'kubelog_parse_errors_total{instance="cp-1", component="kube-apiserver", reason="bad_record"}'
        values: 99+0x39 stale 0+0x119
      - series: 'kubelog_series_overflow_total{instance="cp-1", metric="kubelog_webhook_failures_total"}'
        values: 5+0x39 stale 0+0x119
    promql_expr_test:
      - {eval_time: 40m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: a new pod restores the checkpoint under another pod label
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter", pod="new"}'
        values: _x44 0+0x7 1+0x108
      - series: 'up{instance="cp-1", job="kubelog-exporter", pod="old"}'
        values: 1+0x39 stale _x120
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1", pod="old"}'
        values: 50+0x39 stale _x120
      - series: 'kubelog_etcd_write_stall_seconds_total{instance="cp-1", pod="new"}'
        values: _x52 50+0x108
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok", pod="old"}'
        values: 9+0x39 stale _x120
      - series: 'kubelog_etcd_txn_duration_seconds_count{instance="cp-1", operation="update", resource="leases", result="ok", pod="new"}'
        values: _x52 9+0x108
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5", pod="old"}'
        values: 2+0x39 stale _x120
      - series: 'kubelog_etcd_txn_duration_seconds_bucket{instance="cp-1", operation="update", resource="leases", result="ok", le="5", pod="new"}'
        values: _x52 2+0x108
    promql_expr_test:
      - {eval_time: 40m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}
