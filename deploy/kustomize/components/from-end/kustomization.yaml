# A part of audit-log and etcd-log. A new pod reads those files from their end,
# as it does the pod logs, so that an old incident pages nobody.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
      # The flag may be given only once, so the patch skips a DaemonSet that it has marked.
      annotationSelector: "!kubelog-exporter/from-end"
    patch: |
      - op: add
        path: /metadata/annotations/kubelog-exporter~1from-end
        value: "true"
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --source.start=end
