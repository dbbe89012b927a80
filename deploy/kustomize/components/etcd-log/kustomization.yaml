# Reads etcd's log where etcd is not a pod. The path is that of Talos.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../from-end
patches:
  - target:
      kind: DaemonSet
      name: kubelog-exporter
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --source.file=etcd=/host/etcd/etcd.log
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value:
          name: etcd-log
          mountPath: /host/etcd
          readOnly: true
      - op: add
        path: /spec/template/spec/volumes/-
        value:
          name: etcd-log
          hostPath:
            path: /var/log
            type: Directory
