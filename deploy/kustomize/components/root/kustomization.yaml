# User 0, still with no capabilities, for a runtime that writes logs with mode 0600.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: replace
        path: /spec/template/spec/securityContext/runAsNonRoot
        value: false
      - op: replace
        path: /spec/template/spec/securityContext/runAsUser
        value: 0
