# For a Prometheus without the operator, running in the cluster: merge this into
# prometheus.yml and put rules.yaml beside it. Its service account must be able
# to list and watch pods in kube-system.
rule_files:
  - rules.yaml

scrape_configs:
  - job_name: kubelog-exporter # the alerts select this name
    # Keep it well under --web.zero-first-hold (60s), or increase() misses the
    # first failure of each webhook.
    scrape_interval: 15s
    scrape_timeout: 10s
    # The alerts and dashboards read classic buckets. If this server ingests
    # native histograms, add: always_scrape_classic_histograms: true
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
      # The node's name outlives the pod, and is what an alert should name.
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: instance
