# Serves the report at /report. It quotes the logs to whoever can reach the port.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --web.enable-report
