# A start for your own overlay, for a cluster with kube-prometheus-stack.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/prometheus-operator
  - ../../components/grafana
labels:
  # The stack reads only the PodMonitors and rules that name its Helm release.
  - pairs:
      release: kube-prometheus-stack
images:
  - name: localhost/kubelog_exporter
    newName: registry.example.com/kubelog_exporter
