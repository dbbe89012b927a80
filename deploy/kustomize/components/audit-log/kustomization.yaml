# Reads the audit log, /var/log/kubernetes/audit/audit.log. Only its owner can
# read it, which is root on most distributions. For another directory or owner,
# patch the volume audit-log or runAsUser in your overlay.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../root
  - ../from-end
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --source.file=audit=/host/audit/audit.log
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value:
          name: audit-log
          mountPath: /host/audit
          readOnly: true
      - op: add
        path: /spec/template/spec/volumes/-
        value:
          name: audit-log
          hostPath:
            path: /var/log/kubernetes/audit
            type: Directory
