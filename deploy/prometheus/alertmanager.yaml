# Merge this into alertmanager.yml, so that one fault pages once.
route:
  receiver: default # yours
  routes:
    # An outage of etcd raises several alerts on several nodes, in no fixed order.
    # In one group they are one page, to which the later ones are added.
    - matchers: ['alertname =~ "Kubelog(Etcd|Problem).*"', 'severity = critical']
      group_by: [cluster]
      receiver: default # the one that pages

receivers:
  - name: default

# A cause mutes its symptoms. A critical alert is muted only from its own node,
# so that a member that has long been broken cannot hide the failure of a second one.
# The label rank orders problems from cause to symptom: root, etcd, storage, dependency, apiserver, client.
inhibit_rules:
  # A known cause says more than the alerts that measure its effect.
  - source_matchers: ['alertname =~ "KubelogProblem.*"', 'severity = critical', 'rank =~ "root|etcd"']
    target_matchers: ['alertname =~ "KubelogEtcd(Down|Unreachable|Unavailable|WriteStall.*|TxnVerySlow)|KubelogCrashLoop"']
    equal: [cluster, instance]
  - source_matchers: ['alertname =~ "KubelogProblem.*"', 'severity = critical', 'rank =~ "root|etcd"']
    target_matchers: ['alertname =~ "KubelogProblem.*"', 'rank =~ "storage|apiserver|client"']
    equal: [cluster, instance]

  # Each of these measures of etcd mutes those after it.
  - source_matchers: ['alertname = KubelogEtcdDown']
    target_matchers: ['alertname =~ "KubelogEtcd(Unreachable|Unavailable|WriteStall.*|TxnVerySlow)"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogEtcdUnavailable']
    target_matchers: ['alertname =~ "KubelogEtcd(Unreachable|WriteStall.*|TxnVerySlow)"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogEtcdWriteStallSevere']
    target_matchers: ['alertname =~ "KubelogEtcd(WriteStall|TxnVerySlow)"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogEtcdWriteStall']
    target_matchers: ['alertname = KubelogEstimatedWriteStall']
    equal: [cluster, instance]

  # Without etcd the apiserver fails, and so do its clients on every node.
  - source_matchers: [&etcd_outage 'alertname =~ "KubelogEtcd(Down|Unreachable|Unavailable|OutOfSpace|WriteStallSevere)"']
    target_matchers: ['alertname =~ "KubelogProblem.*"', 'rank =~ "storage|apiserver|client"']
    equal: [cluster, instance]
  - source_matchers: [*etcd_outage]
    target_matchers: ['alertname =~ "KubelogProblem.*"', 'rank = client', 'severity = warning']
    equal: [cluster]
  - source_matchers: [*etcd_outage]
    target_matchers:
      - alertname =~ "Kubelog(LeaseLost|CrashLoop|UnexplainedErrors|RequestsFailing|ClientThrottled|EstimatedWriteStall)"
    equal: [cluster]

  # The worse form of one trouble mutes the milder.
  - source_matchers: ['alertname =~ "KubelogProblem.*"', 'severity = critical']
    target_matchers: ['alertname =~ "KubelogProblem.*"', 'severity = warning']
    equal: [cluster, instance, problem]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingClosed']
    target_matchers: ['alertname = KubelogWebhookFailedClosed']
    equal: [cluster, webhook]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingOpen']
    target_matchers: ['alertname = KubelogWebhookFailedOpen']
    equal: [cluster, webhook]
