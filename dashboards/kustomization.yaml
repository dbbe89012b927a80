# One ConfigMap for each dashboard, for Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generatorOptions:
  disableNameSuffixHash: true
  labels:
    app.kubernetes.io/name: kubelog-exporter
    grafana_dashboard: "1"
configMapGenerator:
  - name: kubelog-dashboard-overview
    namespace: kube-system
    files: [kubelog-overview.json=overview.json]
  - name: kubelog-dashboard-etcd-latency
    namespace: kube-system
    files: [kubelog-etcd-latency.json=etcd-latency.json]
  - name: kubelog-dashboard-webhooks
    namespace: kube-system
    files: [kubelog-webhooks.json=webhooks.json]
  - name: kubelog-dashboard-slow-requests
    namespace: kube-system
    files: [kubelog-slow-requests.json=slow-requests.json]
  - name: kubelog-dashboard-clients
    namespace: kube-system
    files: [kubelog-clients.json=clients.json]
