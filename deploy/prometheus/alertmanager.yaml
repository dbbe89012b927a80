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
  # These problems stop a member of etcd, and say more than the alerts that measure the effect.
  - source_matchers: &member_stopped ['problem =~ "etcd_no_leader|etcd_corrupt|etcd_data_damaged|etcd_disk_failed"']
    target_matchers: ['alertname =~ "KubelogEtcd(Down|Unreachable|Unavailable|WriteStall.*|TxnVerySlow)|KubelogCrashLoop"']
    equal: [cluster, instance]
  - source_matchers: *member_stopped
    target_matchers: ['alertname =~ "KubelogProblem.*"', 'rank =~ "storage|apiserver|client"']
    equal: [cluster, instance]
  - source_matchers: ['problem = etcd_no_leader']
    target_matchers: ['problem = etcd_peer_unreachable']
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

  # An outage that has a name also fills its log with errors that have none.
  - source_matchers: ['alertname =~ "KubelogProblem.*"', 'severity = critical']
    target_matchers: ['alertname = KubelogUnexplainedErrors']
    equal: [cluster, instance, component]

  # A lost lease is logged twice.
  - source_matchers: ['alertname = KubelogLeaseLost']
    target_matchers: ['problem = leader_election_lost']
    equal: [cluster, instance]

  # So is a webhook that rejects a controller's requests.
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingClosed']
    target_matchers: ['problem = controller_blocked_by_webhook']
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
