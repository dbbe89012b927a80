# These defaults are also the kustomize base and install.yaml: after a change,
# run `make generate-deploy`.

# The objects are named kubelog-exporter, or RELEASE-kubelog-exporter if another
# release in the namespace has that name. nameOverride makes it RELEASE-NAME, and
# fullnameOverride sets all of it.
nameOverride: ""
fullnameOverride: ""
# Added to every object and to the pods.
commonLabels: {}

global:
  # Takes the place of the registry in image.repository.
  imageRegistry: ""

image:
  # No image is published. This is the name that `make image` gives its tarball;
  # after `make image REGISTRY=R`, set R/kubelog_exporter.
  repository: localhost/kubelog_exporter
  tag: "" # the chart's appVersion
  digest: "" # sha256:...
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The account needs no rights, and its token is not mounted.
serviceAccount:
  create: true
  name: "" # that of the other objects, or "default" if create is false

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
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
updateStrategy: {}

# Your own rules, as under "rules:" in a rules file; see docs/rules.md. The pods
# reload them without a restart.
rules: []
#  - name: kms_check_failed
#    starts_with: KMS check failed
#    severity: warning

report:
  # Serves the report at /report. It quotes the logs to whoever can reach the port.
  enabled: false
  # Where a browser reaches a node's exporter. Alerts then link to the report.
  # With hostNetwork it may be "http://{{ $labels.instance }}:10142".
  url: ""

auditLog:
  # The audit log on the node, such as /var/log/kubernetes/audit/audit.log. Its
  # directory is mounted.
  path: ""
  # The log has mode 0600, so the pod runs as its owner: 0 on most distributions,
  # and 65534 on Talos. If another option needs user 0, the pod gets the
  # capability DAC_OVERRIDE instead.
  runAsUser: 0
  # Puts people's names in the metrics, in place of "external".
  userNames: false

# User 0, still with no capabilities, for a runtime that writes logs with mode
# 0600. logs.dockerDir, state.hostPath and openshift each imply it.
runAsRoot: false
# Adds the SELinux type spc_t and a SecurityContextConstraints that allows it.
openshift: false
# Adds the SELinux type container_logreader_t, for any other distribution that enforces SELinux.
selinux: false
# Merged over the security contexts that the options above give.
podSecurityContext: {}
securityContext: {}

logs:
  podsDir: /var/log/pods
  # With Docker the pod logs are links into this directory, usually
  # /var/lib/docker/containers.
  dockerDir: ""
  # etcd's log where etcd is not a pod: /var/log/etcd.log on Talos. Its directory is mounted.
  etcdFile: ""

state:
  # A directory on the node, such as /var/lib/kubelog_exporter, keeps counts and
  # positions when the pod is replaced. Empty means an emptyDir, which keeps them
  # when the container restarts.
  hostPath: ""

priorityClassName: system-node-critical
# A node must match both nodeSelector and affinity. Set affinity to null to use nodeSelector alone.
nodeSelector: {}
# The role labels have different values in different distributions. The last four
# are those of nodes that run one component, as kOps can make them.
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
        - matchExpressions:
            - key: node-role.kubernetes.io/api-server
              operator: Exists
        - matchExpressions:
            - key: node-role.kubernetes.io/etcd
              operator: Exists
        - matchExpressions:
            - key: node-role.kubernetes.io/scheduler
              operator: Exists
        - matchExpressions:
            - key: node-role.kubernetes.io/kube-controller-manager
              operator: Exists
tolerations:
  - operator: Exists
podLabels: {}
podAnnotations: {}

# Lets connections in to the metrics port only, and none out. It has no effect with hostNetwork.
networkPolicy:
  enabled: false
  # The NetworkPolicy peers that may connect, such as Prometheus. Empty means any.
  from: []

# Needs the Prometheus Operator 0.78 or later. kube-prometheus-stack reads a PodMonitor
# or a PrometheusRule only if it has the label release: <the stack's release name>.
podMonitor:
  enabled: false
  namespace: "" # the release's
  labels: {}
  # At most half of --web.zero-first-hold (60s), so that one lost scrape does not
  # hide the first failure of a webhook.
  interval: 15s
  # More fields of the endpoint, such as scheme, tlsConfig and basicAuth.
  endpoint: {}
  # Run after the chart's own, for instance to add a cluster label.
  relabelings: []

# The same through a headless Service. Enable only one of the two.
serviceMonitor:
  enabled: false
  namespace: "" # the release's
  labels: {}
  interval: 15s
  endpoint: {}
  relabelings: []

prometheusRule:
  enabled: false
  namespace: "" # the release's
  labels: {}
  # Added to every alert, for instance to route it. An alert's own labels, such as severity, stay.
  additionalRuleLabels: {}
  # Names of alerts to leave out.
  disabled: []
  # Where your copy of docs/runbook.md is served.
  runbookURL: ""
  thresholds:
    stallWarningSeconds: 5 # of stalled writes in 5 minutes
    stallCriticalSeconds: 20 # of stalled writes in 5 minutes
    txnCriticalSeconds: 5 # or 1, 2.5, 10, 30 or 60, for any one txn in 5 minutes
    etcdUnavailableErrors: 5 # calls that etcd failed in 5 minutes
    etcdDownSeconds: 20 # without an answer from etcd in 5 minutes
    throttledRequests: 30 # of one user in 2 minutes
    failedShare: 0.05 # of audited requests in 2 minutes
    lagBytes: 1048576 # unread at every scrape in 5 minutes
    parseErrors: 10 # of one reason in 15 minutes

# The inhibitions of deploy/prometheus/alertmanager.yaml, for the operator's Alertmanager.
alertmanagerConfig:
  enabled: false
  labels: {}

# One ConfigMap for each dashboard, for Grafana's sidecar.
dashboards:
  enabled: false
  namespace: "" # the release's
  labels:
    grafana_dashboard: "1"
  annotations: {}
