# The chart of release 0.1.0, with its rules cut to one and its dashboards emptied.
groups:
  - name: kubelog.exporter
    rules:
      - alert: KubelogExporterDown
        expr: up{job="kubelog-exporter"} == 0
