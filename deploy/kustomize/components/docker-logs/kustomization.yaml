# With Docker the pod logs are links into its own directory, which is root's.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../root
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value:
          name: docker-logs
          mountPath: /var/lib/docker/containers
          readOnly: true
      - op: add
        path: /spec/template/spec/volumes/-
        value:
          name: docker-logs
          hostPath:
            path: /var/lib/docker/containers
            type: Directory
