  - name: kubelog.visibility
    rules:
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
            First run: kubectl -n kube-system exec <% template "pod" %> -- <% template "analyze" %>
          runbook_url: <% template "runbook" %>#kubelogtracesoff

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
            First run: kubectl -n kube-system exec <% template "pod" %> -- <% template "analyze" %>
          runbook_url: <% template "runbook" %>#kubeloglatencynotobservable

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
            First run: kubectl -n kube-system describe daemonset -l app.kubernetes.io/name=kubelog-exporter
          runbook_url: <% template "runbook" %>#kubelogexporterabsent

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
            First run: kubectl -n kube-system describe <% template "pod" %>
          runbook_url: <% template "runbook" %>#kubelogexporterdown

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
            First run: kubectl get pods -A --field-selector spec.nodeName={{ $labels.instance }}
          runbook_url: <% template "runbook" %>#kubelogapiserverlogmissing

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
            First run: kubectl -n kube-system logs <% template "pod" %>
          runbook_url: <% template "runbook" %>#kubelogsourceerrors

      - alert: KubelogFallingBehind
        expr: |
          kubelog_source_lag_bytes
          > <% threshold "lagBytes" %>
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The exporter reads a log more slowly than it is written.
          description: >-
            The exporter on {{ $labels.instance }} is {{ $value | humanize1024 }}B behind
            the {{ $labels.component }} log, so its alerts come late.
            First run: kubectl -n kube-system describe <% template "pod" %>
          runbook_url: <% template "runbook" %>#kubelogfallingbehind

      - alert: KubelogParseErrors
        expr: |
          last_over_time(kubelog_parse_errors_total[15m1s])
          - min_over_time(kubelog_parse_errors_total[15m1s])
          > <% threshold "parseErrors" %>
        labels:
          severity: warning
        annotations:
          summary: The exporter does not understand part of a log.
          description: >-
            The exporter on {{ $labels.instance }} met {{ $value }} {{ $labels.reason }} errors
            in the {{ $labels.component }} log in the last 15 minutes, so its counts may be too low.
            First run: kubectl -n kube-system exec <% template "pod" %> -- <% template "analyze" %>
          runbook_url: <% template "runbook" %>#kubelogparseerrors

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
            First run: kubectl -n kube-system exec <% template "pod" %> -- <% template "analyze" %>
          runbook_url: <% template "runbook" %>#kubelogseriesoverflow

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
            First run: kubectl -n kube-system logs <% template "pod" %>
          runbook_url: <% template "runbook" %>#kubelogrulesreloadfailed
<%- define "pod" %>$(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $labels.instance }} -o name)<% end -%>
