# Scrapes the exporters with an OpenTelemetry Collector, and writes to a server
# that takes Prometheus remote write. Load ../prometheus/rules.yaml there.
# The Collector's service account must be able to list and watch pods in kube-system.
# This file has not been run with a Collector.
receivers:
  prometheus:
    config:
      # The same as in ../prometheus/scrape-config.yaml, which gives the reasons.
      scrape_configs:
        - job_name: kubelog-exporter
          scrape_interval: 15s
          scrape_timeout: 10s
          kubernetes_sd_configs:
            - role: pod
              namespaces:
                names: [kube-system]
              selectors:
                - role: pod
                  label: app.kubernetes.io/name=kubelog-exporter
          relabel_configs:
            - source_labels: [__meta_kubernetes_pod_container_port_name]
              regex: metrics
              action: keep
            - source_labels: [__meta_kubernetes_pod_phase]
              regex: Failed|Succeeded
              action: drop
            - source_labels: [__meta_kubernetes_pod_node_name]
              target_label: instance

exporters:
  prometheusremotewrite:
    endpoint: http://prometheus.example.com:9090/api/v1/write

service:
  pipelines:
    metrics:
      # Add no processor that turns counters into deltas: the rules read running totals.
      receivers: [prometheus]
      exporters: [prometheusremotewrite]
