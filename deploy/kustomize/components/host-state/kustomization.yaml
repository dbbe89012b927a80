# Keeps counts and positions on the node, so that they outlive the pod. The
# kubelet makes the directory for root alone.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../root
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: test
        path: /spec/template/spec/volumes/1/name
        value: state
      - op: replace
        path: /spec/template/spec/volumes/1
        value:
          name: state
          hostPath:
            path: /var/lib/kubelog_exporter
            type: DirectoryOrCreate
