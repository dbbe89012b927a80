# The SELinux type that may read a node's logs, and the right to use it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - openshift.yaml
components:
  - ../root
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/securityContext/seLinuxOptions
        value:
          type: spc_t
