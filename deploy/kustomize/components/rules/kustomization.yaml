# Mounts your own rules. Add your files to the ConfigMap in your overlay:
#
#   configMapGenerator:
#     - name: kubelog-exporter-rules
#       namespace: kube-system
#       behavior: merge
#       files: [my-rules.yaml]
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: kubelog-exporter-rules
    namespace: kube-system
    literals: ["rules.yaml=rules: []"]
    options:
      # The exporter reloads a changed file. A new name would replace the pods, and lose their counts.
      disableNameSuffixHash: true
      labels:
        app.kubernetes.io/name: kubelog-exporter
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --rules.file=/etc/kubelog_rules/*.yaml
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value:
          name: rules
          mountPath: /etc/kubelog_rules
          readOnly: true
      - op: add
        path: /spec/template/spec/volumes/-
        value:
          name: rules
          configMap:
            name: kubelog-exporter-rules
