# promtool tests: the alerts that read the audit log.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: one user is throttled from 10m, over two verbs
    interval: 15s
    input_series:
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="heavy", verb="list", outcome="throttled"}'
        values: 0+0x39 20+20x80
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="heavy", verb="get", outcome="throttled"}'
        values: 0+0x39 10+10x80
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="light", verb="get", outcome="throttled"}'
        values: 0+1x120
    alert_rule_test:
      - {eval_time: 12m45s, alertname: KubelogClientThrottled, exp_alerts: []}
      - eval_time: 13m
        alertname: KubelogClientThrottled
        exp_alerts:
          - exp_labels: {instance: cp-1, user: heavy, severity: warning}
            exp_annotations:
              summary: A client keeps being throttled.
              description: >-
                The apiserver on cp-1 answered 240 requests of heavy with 429 in the last 2 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientthrottled
              report: &report >-
                For the log lines behind this, run "kubectl -n kube-system port-forward POD 10142" for the node's
                exporter and open http://localhost:10142/report?since=1h. If the report is not served, see
                https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report

  - name: a tenth of the requests fail from 10m
    interval: 15s
    input_series:
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="get", outcome="ok"}'
        values: 0+90x120
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="get", outcome="timeout"}'
        values: 0+0x39 5+5x80
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="b", verb="create", outcome="server_error"}'
        values: 0+0x39 5+5x80
    alert_rule_test:
      - {eval_time: 12m, alertname: KubelogRequestsFailing, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogRequestsFailing
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: warning}
            exp_annotations:
              summary: Many API requests end in a server error or a timeout.
              description: >-
                On cp-1, 10% of the audited requests of the last 2 minutes ended in a server error or a timeout.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrequestsfailing
              report: *report

  - name: short bursts, a small share and refusals
    interval: 15s
    input_series:
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="get", outcome="ok"}'
        values: 0+100x120
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="list", outcome="throttled"}'
        values: 0+0x39 900+900x2 2700+0x77
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="get", outcome="timeout"}'
        values: 0+0x59 900+900x2 2700+0x57
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="b", verb="get", outcome="server_error"}'
        values: 0+4x120
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="c", verb="get", outcome="forbidden"}'
        values: 0+100x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname!="KubelogExporterAbsent"}[1d])', exp_samples: []}

  - name: a large share of very few requests
    interval: 15s
    input_series:
      - series: 'kubelog_audit_requests_total{instance="cp-1", user="a", verb="get", outcome="server_error"}'
        values: 0+1x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname!="KubelogExporterAbsent"}[1d])', exp_samples: []}

  - name: an estimated stall, with traces not known to be on
    interval: 15s
    input_series:
      - series: 'kubelog_audit_write_stall_seconds_total{instance="cp-1"}'
        values: 0+0x39 5+0x3 7.5+0x76
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="on"}'
        values: 0+0x120
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="unknown"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 10m, alertname: KubelogEstimatedWriteStall, exp_alerts: []}
      - eval_time: 11m
        alertname: KubelogEstimatedWriteStall
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: warning}
            exp_annotations:
              summary: Writes to etcd are probably stalling.
              description: >-
                By an estimate from the audit log on cp-1, writes waited for etcd for 7.5 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogestimatedwritestall
              report: *report

  - name: an estimated stall, with traces on
    interval: 15s
    input_series:
      - series: 'kubelog_audit_write_stall_seconds_total{instance="cp-1"}'
        values: 0+0x39 60+0x80
      - series: 'kubelog_apiserver_traces_state{instance="cp-1", state="on"}'
        values: 1+0x120
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname!="KubelogExporterAbsent"}[1d])', exp_samples: []}

  - name: the audit log alone shows latency
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_stall_observable{instance="cp-1"}'
        values: 0+0x260
      - series: 'kubelog_audit_latency_state{instance="cp-1", state="annotated"}'
        values: 1+0x260
    alert_rule_test:
      - {eval_time: 65m, alertname: KubelogLatencyNotObservable, exp_alerts: []}
