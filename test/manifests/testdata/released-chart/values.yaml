# These defaults are also the kustomize base and install.yaml: after a change,
# run `make generate-deploy`.

image:
  # No image is published. This is the name that `make image` gives its tarball;
  # after `make image REGISTRY=R`, set R/kubelog_exporter.
  repository: localhost/kubelog_exporter
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# No CPU limit: the logs flood just when the numbers matter most.
resources:
  requests:
    cpu: 10m
    memory: 32Mi
  limits:
    memory: 128Mi

port: 10142
# Listen on the node's address, so that a broken pod network cannot hide the
# webhook failures that it causes.
hostNetwork: false
# A Secret whose key web-config.yaml is an exporter-toolkit file (TLS, basic
# auth). It is mounted at /etc/kubelog_exporter, and the probes become TCP.
webConfigSecret: ""
extraArgs: []

# User 0, still with no capabilities, for a runtime that writes logs with mode
# 0600. logs.dockerDir, state.hostPath and openshift each imply it.
runAsRoot: false
# Adds the SELinux type spc_t and a SecurityContextConstraints that allows it.
openshift: false

logs:
  podsDir: /var/log/pods
  # With Docker the pod logs are links into this directory, usually
  # /var/lib/docker/containers.
  dockerDir: ""

state:
  # A directory on the node, such as /var/lib/kubelog_exporter, keeps counts and
  # positions when the pod is replaced. Empty means an emptyDir, which keeps them
  # when the container restarts.
  hostPath: ""

priorityClassName: system-node-critical
# The role labels have different values in different distributions.
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - key: node-role.kubernetes.io/control-plane
              operator: Exists
        - matchExpressions:
            - key: node-role.kubernetes.io/master
              operator: Exists
tolerations:
  - operator: Exists
podLabels: {}
podAnnotations: {}

# Needs the Prometheus Operator. kube-prometheus-stack reads a PodMonitor or a
# PrometheusRule only if it has the label release: <the stack's release name>.
podMonitor:
  enabled: false
  labels: {}
  # At most half of --web.zero-first-hold (60s), so that one lost scrape does not
  # hide the first failure of a webhook.
  interval: 15s
  # More fields of the endpoint, such as scheme, tlsConfig and basicAuth.
  endpoint: {}
  # Run after the chart's own, for instance to add a cluster label.
  relabelings: []

prometheusRule:
  enabled: false
  labels: {}
  # Names of alerts to leave out.
  disabled: []
  # Where your copy of docs/runbook.md is served.
  runbookURL: ""
  thresholds:
    stallWarningSeconds: 5 # of stalled writes in 5 minutes
    stallCriticalSeconds: 20
    txnCriticalSeconds: 5 # one txn; a bucket bound: 1, 2.5, 5, 10, 30 or 60
    etcdUnavailableErrors: 5 # in 5 minutes
    lagBytes: 1048576 # unread for 5 minutes
    parseErrors: 10 # of one reason in 15 minutes

# One ConfigMap for each dashboard, for Grafana's sidecar.
dashboards:
  enabled: false
  namespace: "" # the release's
  labels:
    grafana_dashboard: "1"
  annotations: {}
