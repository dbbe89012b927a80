# Listens on the node's address, so that a broken pod network cannot hide the
# webhook failures that it causes.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/hostNetwork
        value: true
      - op: test
        path: /spec/template/spec/containers/0/args/1
        value: --web.listen-address=:10142
      - op: replace
        path: /spec/template/spec/containers/0/args/1
        value: --web.listen-address=[$(NODE_IP)]:10142
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: NODE_IP
            valueFrom:
              fieldRef:
                fieldPath: status.hostIP
