# promtool tests: outages, named and unnamed.
# Samples are 15 s apart: "0+0x39 1+0x40" is 0 until 10m, then 1 until 20m.
rule_files: [../rules.yaml]
evaluation_interval: 15s
tests:
  - name: etcd stops answering at 10m
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_unavailable_seconds_total{instance="cp-1"}'
        values: 0+0x39 0+15x3 45+0x76
    alert_rule_test:
      - {eval_time: 10m15s, alertname: KubelogEtcdDown, exp_alerts: []}
      - eval_time: 10m30s
        alertname: KubelogEtcdDown
        exp_alerts:
          - exp_labels: {instance: cp-1, severity: critical}
            exp_annotations:
              summary: etcd is frozen, dead or cut off from an apiserver.
              description: >-
                The apiserver on cp-1 could not reach etcd for 30 s of the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcddown
              report: &report >-
                For the log lines behind this, run "kubectl -n kube-system port-forward POD 10142" for the node's
                exporter and open http://localhost:10142/report?since=1h. If the report is not served, see
                https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
      - {eval_time: 16m, alertname: KubelogEtcdDown, exp_alerts: []}

  - name: a planned restart of etcd
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_unavailable_seconds_total{instance="cp-1"}'
        values: 300+0x39 313+0x80
      - series: 'kubelog_component_starts_total{instance="cp-1", component="etcd"}'
        values: 7+0x39 8+0x80
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname!="KubelogExporterAbsent"}[1d])', exp_samples: []}

  - name: two calls that ran out of time are no outage, but three are, and so are two beside another failure
    interval: 15s
    input_series:
      - series: 'kubelog_etcd_unavailable_seconds_total{instance="lone"}'
        values: &two_failures 0+0x39 25+0x80
      - series: 'kubelog_etcd_client_errors_total{instance="lone", reason="deadline_exceeded"}'
        values: &two_deadlines 0+0x37 1 1 2+0x80
      - series: 'kubelog_etcd_client_errors_total{instance="lone", reason="unavailable"}'
        values: 0+0x120
      - series: 'kubelog_etcd_unavailable_seconds_total{instance="three"}'
        values: *two_failures
      - series: 'kubelog_etcd_client_errors_total{instance="three", reason="deadline_exceeded"}'
        values: 0+0x37 1 2 3+0x80
      - series: 'kubelog_etcd_unavailable_seconds_total{instance="refused"}'
        values: *two_failures
      - series: 'kubelog_etcd_client_errors_total{instance="refused", reason="deadline_exceeded"}'
        values: *two_deadlines
      - series: 'kubelog_problems_total{instance="refused", component="kube-apiserver", problem="etcd_connection_refused"}'
        values: 0+0x39 9+0x80
    promql_expr_test:
      - eval_time: 30m
        expr: group by (instance) (count_over_time(ALERTS{alertname="KubelogEtcdDown"}[1d]))
        exp_samples:
          - {labels: '{instance="three"}', value: 1}
          - {labels: '{instance="refused"}', value: 1}

  - name: one match each of three rules
    interval: 15s
    input_series:
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="a"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="warning", after="0s", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="b"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_problem_info{instance="cp-1", problem="b", severity="critical", after="0s", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="c"}'
        values: 0+0x39 1+0x80
      - series: 'kubelog_problem_info{instance="cp-1", problem="c", severity="info", after="0s", rank="root"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 9m45s, alertname: KubelogProblem, exp_alerts: []}
      - {eval_time: 9m45s, alertname: KubelogProblemSevere, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogProblem
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, problem: a, rank: root, severity: warning}
            exp_annotations:
              summary: A control-plane log shows a known problem.
              description: >-
                The etcd log on cp-1 showed the problem a in the last 5 minutes.
                The report quotes it and gives the next step.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblem
              report: *report
      - eval_time: 10m
        alertname: KubelogProblemSevere
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, problem: b, rank: root, severity: critical}
            exp_annotations:
              summary: A control-plane log shows a known outage.
              description: >-
                The etcd log on cp-1 showed the problem b in the last 5 minutes.
                The report quotes it and gives the next step.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemsevere
              report: *report
      - {eval_time: 15m, alertname: KubelogProblem, exp_alerts: []}
      - {eval_time: 15m, alertname: KubelogProblemSevere, exp_alerts: []}

  - name: a problem that is a warning after a minute and critical after five, from 10m to 20m
    interval: 15s
    input_series:
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="a"}'
        values: 0+0x39 1+1x39 40+0x40
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="info", after="0s", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="warning", after="1m", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="critical", after="5m", rank="root"}'
        values: 1+0x120
    alert_rule_test:
      - {eval_time: 11m45s, alertname: KubelogProblemGoesOn, exp_alerts: []}
      - eval_time: 12m
        alertname: KubelogProblemGoesOn
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, problem: a, rank: root, severity: warning}
            exp_annotations:
              summary: A known problem goes on in a control-plane log.
              description: >-
                The etcd log on cp-1 keeps showing the problem a. The report quotes it and gives the next step.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoeson
              report: *report
      - {eval_time: 13m45s, alertname: KubelogProblemGoesOnSevere, exp_alerts: []}
      - eval_time: 14m
        alertname: KubelogProblemGoesOnSevere
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, problem: a, rank: root, severity: critical}
            exp_annotations:
              summary: A known outage goes on in a control-plane log.
              description: >-
                The etcd log on cp-1 keeps showing the problem a. The report quotes it and gives the next step.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoesonsevere
              report: *report
      - {eval_time: 22m, alertname: KubelogProblemGoesOn, exp_alerts: []}
      - {eval_time: 22m, alertname: KubelogProblemGoesOnSevere, exp_alerts: []}

  - name: one match a minute goes on
    interval: 15s
    input_series:
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="a"}'
        values: 0+0x39 1+0x3 2+0x3 3+0x3 4+0x3 5+0x3 6+0x3
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="warning", after="5m", rank="root"}'
        values: 1+0x120
    alert_rule_test:
      - eval_time: 14m
        alertname: KubelogProblemGoesOn
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, problem: a, rank: root, severity: warning}
            exp_annotations:
              summary: A known problem goes on in a control-plane log.
              description: >-
                The etcd log on cp-1 keeps showing the problem a. The report quotes it and gives the next step.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemgoeson
              report: *report

  - name: bursts that end too soon, and old counts
    interval: 15s
    input_series:
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="a"}'
        values: 0+0x39 9+9x4 45+0x75
      - series: 'kubelog_problem_info{instance="cp-1", problem="a", severity="critical", after="1m", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="twice"}'
        values: 0+0x39 2+0x3 4+0x76
      - series: 'kubelog_problem_info{instance="cp-1", problem="twice", severity="critical", after="1m", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="b"}'
        values: 0+0x39 9+9x9 90+0x70
      - series: 'kubelog_problem_info{instance="cp-1", problem="b", severity="critical", after="5m", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_problems_total{instance="cp-1", component="etcd", problem="c"}'
        values: 50+0x39 stale _x15 50+0x64
      - series: 'kubelog_problem_info{instance="cp-1", problem="c", severity="critical", after="0s", rank="root"}'
        values: 1+0x120
      - series: 'kubelog_unexplained_records_total{instance="cp-1", component="etcd", severity="error", caller="a.go"}'
        values: _x36 0+0x3 40+10x11 150+0x68
    promql_expr_test:
      - {eval_time: 30m, expr: 'count_over_time(ALERTS{alertstate="firing", alertname!="KubelogExporterAbsent"}[1d])', exp_samples: []}

  - name: a caller that no rule explains, from 9m and held at zero until 10m
    interval: 15s
    input_series:
      - series: 'kubelog_unexplained_records_total{instance="cp-1", component="etcd", severity="warning", caller="a.go"}'
        values: _x36 0+0x3 4+1x39 43+0x40
    alert_rule_test:
      - {eval_time: 14m45s, alertname: KubelogUnexplainedErrors, exp_alerts: []}
      - eval_time: 15m
        alertname: KubelogUnexplainedErrors
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, caller: a.go, severity: warning}
            exp_annotations:
              summary: A component keeps logging warnings or errors that no rule explains.
              description: >-
                The etcd log on cp-1 keeps showing warnings or errors from a.go that no rule explains. The report quotes them.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogunexplainederrors
              report: *report
      - {eval_time: 22m, alertname: KubelogUnexplainedErrors, exp_alerts: []}

  - name: a start every minute
    interval: 15s
    input_series:
      - series: 'kubelog_component_starts_total{instance="cp-1", component="etcd"}'
        values: 1+0x39 2+0x3 3+0x3 4+0x72
    alert_rule_test:
      - {eval_time: 11m45s, alertname: KubelogCrashLoop, exp_alerts: []}
      - eval_time: 12m
        alertname: KubelogCrashLoop
        exp_alerts:
          - exp_labels: {instance: cp-1, component: etcd, severity: warning}
            exp_annotations:
              summary: A control-plane component keeps restarting.
              description: >-
                etcd on cp-1 started 3 times in the last 15 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogcrashloop
              report: *report
      - {eval_time: 25m, alertname: KubelogCrashLoop, exp_alerts: []}

  - name: expired tokens all along, and an expired certificate at 10m
    interval: 15s
    input_series:
      - series: 'kubelog_authentication_failures_total{instance="cp-1", reason="token_expired"}'
        values: 0+1x120
      - series: 'kubelog_authentication_failures_total{instance="cp-1", reason="certificate_expired"}'
        values: 0+0x39 1+0x80
    alert_rule_test:
      - {eval_time: 9m, alertname: KubelogClientCertificateExpired, exp_alerts: []}
      - eval_time: 10m
        alertname: KubelogClientCertificateExpired
        exp_alerts:
          - exp_labels: {instance: cp-1, reason: certificate_expired, severity: warning}
            exp_annotations:
              summary: A client of the apiserver has an expired certificate.
              description: >-
                The apiserver on cp-1 refused 1 request(s) with an expired certificate in the last 5 minutes.
              runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientcertificateexpired
              report: *report
