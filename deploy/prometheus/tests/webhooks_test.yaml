# promtool tests of the webhook alerts.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: fail_closed, the first failure of a new series, and no more
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_closed", reason="timeout", cluster="east"}'
        values: _x36 0+0x3 1+0x80
    alert_rule_test:
      - {eval_time: 9m45s, alertname: KubelogWebhookFailedClosed, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogWebhookFailedClosed
        exp_alerts: &WebhookFailedClosed
          - exp_labels: {webhook: policy.example.com, mode: fail_closed, reason: timeout, cluster: east, severity: warning}
            exp_annotations:
              summary: An admission webhook failed, and requests were rejected.
              description: Webhook policy.example.com failed (timeout) in the last 5 minutes. It fails closed, so those requests were rejected.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedclosed
              report: &report >-
                For the log lines behind this, run "kubectl -n kube-system port-forward POD 10142" for the node's
                exporter and open http://localhost:10142/report?since=1h. If the report is not served, see
                https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
      - {eval_time: 10m, alertname: KubelogWebhookFailedOpen, exp_alerts: []}
      - {eval_time: 15m, alertname: KubelogWebhookFailedClosed, exp_alerts: []}
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname=~"KubelogWebhookKeeps.*"}[1d])', exp_samples: []}

  - name: fail_closed, failures from 10m to 20m
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_closed", reason="timeout", cluster="east"}'
        values: 0+0x39 1+1x39 41+0x40
    alert_rule_test:
      - {eval_time: 14m45s, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogWebhookKeepsFailingClosed
        exp_alerts: &WebhookKeepsFailingClosed
          - exp_labels: {webhook: policy.example.com, mode: fail_closed, reason: timeout, cluster: east, severity: critical}
            exp_annotations:
              summary: An admission webhook keeps failing, and requests are being rejected.
              description: Webhook policy.example.com has been failing (timeout) for 5 minutes or more. It fails closed, so requests are being rejected.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingclosed
              report: *report
      - {eval_time: 15m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: []}
      - {eval_time: 24m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: *WebhookKeepsFailingClosed}
      - {eval_time: 26m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: []}

  - name: fail_closed, a failure every 2 minutes, each on another node
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_closed", reason="timeout", cluster="east", pod="exporter-1"}'
        values: 0+0x39 1+0x23 2+0x56
      - series: 'kubelog_webhook_failures_total{instance="cp-2", webhook="policy.example.com", mode="fail_closed", reason="timeout", cluster="east", pod="exporter-2"}'
        values: 0+0x47 1+0x23 2+0x48
      - series: 'kubelog_webhook_failures_total{instance="cp-3", webhook="policy.example.com", mode="fail_closed", reason="timeout", cluster="east", pod="exporter-3"}'
        values: 0+0x55 1+0x23 2+0x40
    alert_rule_test:
      - {eval_time: 15m, alertname: KubelogWebhookFailedClosed, exp_alerts: *WebhookFailedClosed}
      - {eval_time: 15m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: []}
      - {eval_time: 16m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: *WebhookKeepsFailingClosed}
      - {eval_time: 17m45s, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: *WebhookKeepsFailingClosed}
      - {eval_time: 20m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: *WebhookKeepsFailingClosed}

  - name: fail_closed, trouble that does not go on for five minutes
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="burst-of-4m30s", mode="fail_closed", reason="timeout", cluster="east"}'
        values: 0+0x39 10+10x18 190+0x60
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="twice-30s-apart", mode="fail_closed", reason="timeout", cluster="east"}'
        values: 0+0x39 1+0x1 2+0x78
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="twice-6m-apart", mode="fail_closed", reason="timeout", cluster="east"}'
        values: 0+0x39 1+0x23 2+0x56
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="east-then-west", mode="fail_closed", reason="timeout", cluster="east"}'
        values: 0+0x39 1+1x15 16+0x64
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="east-then-west", mode="fail_closed", reason="timeout", cluster="west"}'
        values: 0+0x55 1+1x15 16+0x48
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname=~"KubelogWebhookKeeps.*"}[1d])', exp_samples: []}

  - name: fail_closed, callers that go away are not failures
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_closed", reason="canceled", cluster="east"}'
        values: 0+5x120
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: fail_open, the first failure of a new series, and no more
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_open", reason="timeout", cluster="east"}'
        values: _x36 0+0x3 1+0x80
    alert_rule_test:
      - {eval_time: 9m45s, alertname: KubelogWebhookFailedOpen, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogWebhookFailedOpen
        exp_alerts: &WebhookFailedOpen
          - exp_labels: {webhook: policy.example.com, mode: fail_open, reason: timeout, cluster: east, severity: info}
            exp_annotations:
              summary: An admission webhook failed, and its policy was skipped.
              description: Webhook policy.example.com failed (timeout) in the last 5 minutes. It fails open, so those requests were admitted without it.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedopen
              report: *report
      - {eval_time: 10m, alertname: KubelogWebhookFailedClosed, exp_alerts: []}
      - {eval_time: 15m, alertname: KubelogWebhookFailedOpen, exp_alerts: []}
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname=~"KubelogWebhookKeeps.*"}[1d])', exp_samples: []}

  - name: fail_open, failures from 10m to 20m
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_open", reason="timeout", cluster="east"}'
        values: 0+0x39 1+1x39 41+0x40
    alert_rule_test:
      - {eval_time: 14m45s, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogWebhookKeepsFailingOpen
        exp_alerts: &WebhookKeepsFailingOpen
          - exp_labels: {webhook: policy.example.com, mode: fail_open, reason: timeout, cluster: east, severity: warning}
            exp_annotations:
              summary: An admission webhook keeps failing, and its policy is not being applied.
              description: Webhook policy.example.com has been failing (timeout) for 5 minutes or more. It fails open, so requests are being admitted without it.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingopen
              report: *report
      - {eval_time: 15m, alertname: KubelogWebhookKeepsFailingClosed, exp_alerts: []}
      - {eval_time: 24m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: *WebhookKeepsFailingOpen}
      - {eval_time: 26m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: []}

  - name: fail_open, a failure every 2 minutes, each on another node
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_open", reason="timeout", cluster="east", pod="exporter-1"}'
        values: 0+0x39 1+0x23 2+0x56
      - series: 'kubelog_webhook_failures_total{instance="cp-2", webhook="policy.example.com", mode="fail_open", reason="timeout", cluster="east", pod="exporter-2"}'
        values: 0+0x47 1+0x23 2+0x48
      - series: 'kubelog_webhook_failures_total{instance="cp-3", webhook="policy.example.com", mode="fail_open", reason="timeout", cluster="east", pod="exporter-3"}'
        values: 0+0x55 1+0x23 2+0x40
    alert_rule_test:
      - {eval_time: 15m, alertname: KubelogWebhookFailedOpen, exp_alerts: *WebhookFailedOpen}
      - {eval_time: 15m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: []}
      - {eval_time: 16m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: *WebhookKeepsFailingOpen}
      - {eval_time: 17m45s, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: *WebhookKeepsFailingOpen}
      - {eval_time: 20m, alertname: KubelogWebhookKeepsFailingOpen, exp_alerts: *WebhookKeepsFailingOpen}

  - name: fail_open, trouble that does not go on for five minutes
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="burst-of-4m30s", mode="fail_open", reason="timeout", cluster="east"}'
        values: 0+0x39 10+10x18 190+0x60
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="twice-30s-apart", mode="fail_open", reason="timeout", cluster="east"}'
        values: 0+0x39 1+0x1 2+0x78
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="twice-6m-apart", mode="fail_open", reason="timeout", cluster="east"}'
        values: 0+0x39 1+0x23 2+0x56
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="east-then-west", mode="fail_open", reason="timeout", cluster="east"}'
        values: 0+0x39 1+1x15 16+0x64
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="east-then-west", mode="fail_open", reason="timeout", cluster="west"}'
        values: 0+0x55 1+1x15 16+0x48
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname=~"KubelogWebhookKeeps.*"}[1d])', exp_samples: []}

  - name: fail_open, callers that go away are not failures
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_failures_total{instance="cp-1", webhook="policy.example.com", mode="fail_open", reason="canceled", cluster="east"}'
        values: 0+5x120
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: denials are not failures
    interval: 15s
    input_series:
      - series: 'kubelog_webhook_denials_total{instance="cp-1", webhook="policy.example.com"}'
        values: 0+5x120
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}
