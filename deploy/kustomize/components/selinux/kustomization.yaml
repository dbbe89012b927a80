# The SELinux type that may read a node's logs. On OpenShift, use the openshift component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/securityContext/seLinuxOptions
        value:
          type: container_logreader_t
