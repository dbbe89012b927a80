# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kubelog-exporter
  # The alerts and dashboards read classic buckets, which a server that ingests
  # native histograms would otherwise drop.
  scrapeClassicHistograms: true
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        # The alerts select this name.
        - action: replace
          targetLabel: job
          replacement: kubelog-exporter
        # A series belongs to the node, and goes on when the pod is replaced.
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
        - action: labeldrop
          regex: pod
