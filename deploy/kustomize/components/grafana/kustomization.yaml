# One ConfigMap for each dashboard, for Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../../../../dashboards
