# promtool tests of the alerts about the exporter and what it can see.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: traces are off until 20m, with one failed scrape
    interval: 15s
    input_series:
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="off"}'
        values: 1+0x19 stale 1+0x58 0+0x40
      - series: 'kubelog_apiserver_traces_state{instance="cp-2", state="unknown"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 14m45s, alertname: KubelogTracesOff, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogTracesOff
        exp_alerts:
          - exp_labels: {instance: cp-1, state: "off", severity: info}
            exp_annotations:
              summary: The apiserver logs no traces.
              description: >-
                The apiserver on cp-1 logs no traces, so slow requests and their clients are not counted. Start it with --vmodule=trace=2, or with -v=2 if it logs JSON.
                First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogtracesoff
      - {eval_time: 20m, alertname: KubelogTracesOff, exp_alerts: []}

  - name: nothing shows latency, with one failed scrape
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_stall_observable{instance="cp-1"}'
        values: 0+0x119 stale 0+0x122 1+0x4
      - series: 'kubelog_etcd_stall_observable{instance="cp-2"}'
        values: 1+0x248
    alert_rule_test:
      - {eval_time: 59m, alertname: KubelogLatencyNotObservable, exp_alerts: []}
      - eval_time: 60m
        alertname: KubelogLatencyNotObservable
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: warning}
            exp_annotations:
              summary: etcd latency cannot be seen, so its alerts cannot fire.
              description: >-
                cp-1 has neither apiserver traces nor the log of etcd 3.5 or later, so a stall of zero means nothing there. Start the apiserver with --vmodule=trace=2, or with -v=2 if it logs JSON.
                First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubeloglatencynotobservable
      - {eval_time: 61m, alertname: KubelogLatencyNotObservable, exp_alerts: []}

  - name: never installed
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="node"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogExporterAbsent, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogExporterAbsent
        exp_alerts:
          - exp_labels: {job: kubelog-exporter, severity: warning}
            exp_annotations:
              summary: Prometheus has no kubelog_exporter to scrape.
              description: >-
                Job kubelog-exporter has no target on any node, so no other Kubelog alert can fire.
                First run: kubectl -n kube-system describe daemonset -l app.kubernetes.io/name=kubelog-exporter
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterabsent

  - name: removed, which is one alert and not two
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter", cluster="east"}'
        values: 1+0x39 stale _x80
    alert_rule_test:
      - eval_time: 20m
        alertname: KubelogExporterAbsent
        exp_alerts: &ExporterAbsent2
          - exp_labels: {job: kubelog-exporter, cluster: east, severity: warning}
            exp_annotations:
              summary: Prometheus has no kubelog_exporter to scrape.
              description: >-
                Job kubelog-exporter has no target on any node of cluster east, so no other Kubelog alert can fire.
                First run: kubectl -n kube-system describe daemonset -l app.kubernetes.io/name=kubelog-exporter
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterabsent

  - name: removed from one cluster, while another replaces a node
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter", cluster="east"}'
        values: 1+0x39 stale _x80
      - series: 'up{instance="cp-1", job="kubelog-exporter", cluster="west"}'
        values: 1+0x39 stale _x80
      - series: 'up{instance="cp-2", job="kubelog-exporter", cluster="west"}'
        values: _x40 1+0x80
    alert_rule_test:
      - {eval_time: 20m, alertname: KubelogExporterAbsent, exp_alerts: *ExporterAbsent2}

  - name: down
    interval: 15s
    input_series:
      - series: 'up{instance="cp-1", job="kubelog-exporter"}'
        values: 1+0x39 0+0x80
      - series: 'up{instance="cp-1", job="node"}'
        values: 0+0x120
    alert_rule_test:
      - {eval_time: 14m45s, alertname: KubelogExporterDown, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogExporterDown
        exp_alerts:
          - exp_labels: {instance: cp-1, job: kubelog-exporter, severity: warning}
            exp_annotations:
              summary: A kubelog_exporter cannot be scraped.
              description: >-
                The exporter on cp-1 has not answered for 5 minutes, so no alert can fire for that node's logs.
                First run: kubectl -n kube-system describe $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name)
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterdown

  - name: no apiserver log
    interval: 15s
    input_series:
      - series: 'kubelog_source_files{instance="cp-1", component="kube-apiserver"}'
        values: 0+0x120
      - series: 'kubelog_source_files{instance="cp-1", component="unknown"}'
        values: 0+0x120
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="on"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogApiserverLogMissing, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogApiserverLogMissing
        exp_alerts: &ApiserverLogMissing
          - exp_labels: {instance: cp-1, component: kube-apiserver, severity: warning}
            exp_annotations:
              summary: The exporter finds no apiserver log.
              description: >-
                The exporter on cp-1 has found no kube-apiserver log for 10 minutes, so it sees no webhook failures or traces there.
                First run: kubectl get pods -A --field-selector spec.nodeName=cp-1
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogapiserverlogmissing

  - name: an unknown log that is not the apiserver's
    interval: 15s
    input_series:
      - series: 'kubelog_source_files{instance="cp-1", component="kube-apiserver"}'
        values: 0+0x120
      - series: 'kubelog_source_files{instance="cp-1", component="unknown"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogApiserverLogMissing, exp_alerts: *ApiserverLogMissing}

  - name: a combined log, and a node without etcd
    interval: 15s
    input_series:
      - series: 'kubelog_source_files{instance="cp-1", component="kube-apiserver"}'
        values: 0+0x120
      - series: 'kubelog_source_files{instance="cp-1", component="unknown"}'
        values: 1+0x120
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="on"}'
        values: 1+0x120
      - series: 'kubelog_source_files{instance="cp-2", component="kube-apiserver"}'
        values: 1+0x120
      - series: 'kubelog_source_files{instance="cp-2", component="etcd"}'
        values: 0+0x120
    alert_rule_test:
      - {eval_time: 20m, alertname: KubelogApiserverLogMissing, exp_alerts: []}

  - name: a log was deleted while the exporter was down
    interval: 15s
    input_series:
      - series: 'kubelog_source_errors_total{instance="cp-1", component="kube-apiserver", reason="gap"}'
        values: 0+0x7 stale _x31 1+0x80
    alert_rule_test:
      - eval_time: 10m
        alertname: KubelogSourceErrors
        exp_alerts:
          - exp_labels: {instance: cp-1, component: kube-apiserver, reason: gap, severity: warning}
            exp_annotations:
              summary: The exporter could not read a log or keep its state.
              description: >-
                The exporter on cp-1 met gap errors (kube-apiserver) in the last 15 minutes, so its counts may be too low.
                First run: kubectl -n kube-system logs $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name)
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogsourceerrors
      - {eval_time: 25m, alertname: KubelogSourceErrors, exp_alerts: []}

  - name: a backlog that lasts, and one that is read
    interval: 15s
    input_series:
      - series: 'kubelog_source_lag_bytes{instance="cp-1", component="kube-apiserver"}'
        values: 0+0x39 8388608+0x80
      - series: 'kubelog_source_lag_bytes{instance="cp-1", component="etcd"}'
        values: 0+0x39 900000000+0x15 4096+0x64
    alert_rule_test:
      - {eval_time: 14m, alertname: KubelogFallingBehind, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogFallingBehind
        exp_alerts:
          - exp_labels: {instance: cp-1, component: kube-apiserver, severity: warning}
            exp_annotations:
              summary: The exporter reads a log more slowly than it is written.
              description: >-
                The exporter on cp-1 is 8MiB behind the kube-apiserver log, so its alerts come late.
                First run: kubectl -n kube-system describe $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name)
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogfallingbehind

  - name: parse errors rise, past a few that are normal
    interval: 15s
    input_series:
      - series: 'kubelog_parse_errors_total{instance="cp-1", component="kube-apiserver", reason="bad_record"}'
        values: 0+0x39 1+1x80
    alert_rule_test:
      - {eval_time: 12m15s, alertname: KubelogParseErrors, exp_alerts: []}
      - eval_time: 12m30s
        alertname: KubelogParseErrors
        exp_alerts:
          - exp_labels: {instance: cp-1, component: kube-apiserver, reason: bad_record, severity: warning}
            exp_annotations:
              summary: The exporter does not understand part of a log.
              description: >-
                The exporter on cp-1 met 11 bad_record errors in the kube-apiserver log in the last 15 minutes, so its counts may be too low.
                First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogparseerrors

  - name: a metric overflows
    interval: 15s
    input_series:
      - series: 'kubelog_series_overflow_total{instance="cp-1", metric="kubelog_webhook_failures_total"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogSeriesOverflow, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogSeriesOverflow
        exp_alerts:
          - exp_labels: {instance: cp-1, metric: kubelog_webhook_failures_total, severity: warning}
            exp_annotations:
              summary: A metric has reached its limit of series.
              description: >-
                On cp-1, new label values of kubelog_webhook_failures_total are counted as "other". Totals stay right, but names are lost.
                First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogseriesoverflow

  - name: nodes dedicated to etcd and to the scheduler
    interval: 1m
    input_series:
      - {series: 'up{instance="api-1", job="kubelog-exporter"}', values: 1+0x80}
      - {series: 'kubelog_source_files{instance="api-1", component="kube-apiserver"}', values: 1+0x80}
      - {series: 'kubelog_source_files{instance="etcd-1", component="kube-apiserver"}', values: 0+0x80}
      - {series: 'kubelog_source_files{instance="etcd-1", component="etcd"}', values: 2+0x80}
      - {series: 'kubelog_source_files{instance="scheduler-1", component="kube-apiserver"}', values: 0+0x80}
      - {series: 'kubelog_source_files{instance="scheduler-1", component="kube-scheduler"}', values: 1+0x80}
      - {series: 'kubelog_etcd_stall_observable{instance="scheduler-1"}', values: 0+0x80}
    promql_expr_test:
      - {eval_time: 80m, expr: 'count_over_time(ALERTS{alertstate="firing"}[1d])', exp_samples: []}

  - name: a node that had an apiserver is not a dedicated one
    interval: 15s
    input_series:
      - {series: 'kubelog_source_files{instance="cp-2", component="kube-apiserver"}', values: 1+0x120}
      - {series: 'kubelog_source_files{instance="cp-1", component="kube-apiserver"}', values: 1 0+0x120}
      - {series: 'kubelog_source_files{instance="cp-1", component="etcd"}', values: 1+0x120}
    alert_rule_test:
      - {eval_time: 20m, alertname: KubelogApiserverLogMissing, exp_alerts: *ApiserverLogMissing}

  - name: no node has an apiserver log
    interval: 15s
    input_series:
      - {series: 'kubelog_source_files{instance="cp-1", component="kube-apiserver"}', values: 0+0x120}
      - {series: 'kubelog_source_files{instance="cp-1", component="etcd"}', values: 1+0x120}
    alert_rule_test:
      - {eval_time: 20m, alertname: KubelogApiserverLogMissing, exp_alerts: *ApiserverLogMissing}

  - name: a reload is refused at 10m, and the file is mended at 20m
    interval: 15s
    input_series:
      - {series: 'kubelog_rules_last_reload_successful{instance="cp-1"}', values: 1+0x39 0+0x39 1+0x20}
    alert_rule_test:
      - {eval_time: 11m, alertname: KubelogRulesReloadFailed, exp_alerts: []}
      - eval_time: 12m
        alertname: KubelogRulesReloadFailed
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: warning}
            exp_annotations:
              summary: The exporter refused a changed rules file.
              description: >-
                The exporter on cp-1 still uses its previous rules, and will not start again until the file is mended.
                Its log gives the line and the cause.
                First run: kubectl -n kube-system logs $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName=cp-1 -o name)
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrulesreloadfailed
      - {eval_time: 20m, alertname: KubelogRulesReloadFailed, exp_alerts: []}
