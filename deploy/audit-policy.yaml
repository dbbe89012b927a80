# An audit policy that gives kubelog_exporter what it needs, and no bodies.
# Pass it to kube-apiserver as --audit-policy-file. See docs/audit.md.
apiVersion: audit.k8s.io/v1
kind: Policy
# The last stage of a request says all that this one does.
omitStages: [RequestReceived]
rules:
  # Probes are frequent, and say nothing about who is slow.
  - level: None
    nonResourceURLs: [/healthz*, /livez*, /readyz*, /version]
  # A watch counts when it starts.
  - level: Metadata
    verbs: [watch]
    omitStages: [ResponseComplete]
  # Keep the updates of leases. On a quiet cluster they are the writes that show a stall of etcd.
  - level: Metadata
