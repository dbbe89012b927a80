# Generated from the catalog by `make generate-deploy`. DO NOT EDIT.
# Merge this into alertmanager.yml, so that one fault notifies once.
route:
  receiver: default # yours
  routes:
    - matchers: ['alertname =~ "KubelogWebhook.*"']
      group_by: [cluster, webhook, severity]
      group_wait: 10s
    # An outage raises alerts on several nodes. In one group they are one page, to which the later ones are added.
    - matchers: ['alertname =~ "Kubelog.*"', 'severity = critical']
      group_by: [cluster]
      group_wait: 10s
      group_interval: 1m
      receiver: default # the one that pages
    # Warnings wait for a page that would mute them.
    - matchers: ['alertname =~ "Kubelog.*"']
      group_by: [cluster, severity]
      group_wait: 1m

receivers:
  - name: default

# A page is muted only from its own node, so that a member that has long been broken cannot hide the failure of a second one.
inhibit_rules:
  # Of the rules of one page, each mutes those after it.
  - source_matchers: ['alertname = KubelogEtcdUnavailable', 'condition =~ "datastore_damaged|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|supervisor_found_etcd_damaged|etcd_leader"']
    target_matchers: ['alertname = KubelogEtcdUnavailable', 'condition =~ "etcd_unavailable|etcd_write_stall|etcd_calls_failing"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = etcdDownSeconds']
    target_matchers: ['threshold =~ "stallCriticalSeconds|txnCriticalSeconds|etcdUnavailableErrors"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = stallCriticalSeconds']
    target_matchers: ['threshold =~ "txnCriticalSeconds|etcdUnavailableErrors"']
    equal: [cluster, instance]
  - source_matchers: ['threshold = txnCriticalSeconds']
    target_matchers: ['threshold = etcdUnavailableErrors']
    equal: [cluster, instance]

  # The worse form of one trouble mutes the milder.
  - source_matchers: ['alertname = KubelogProblemSevere']
    target_matchers: ['alertname = KubelogProblem']
    equal: [cluster, instance, condition, subject]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingClosed']
    target_matchers: ['alertname = KubelogWebhookFailedClosed']
    equal: [cluster, webhook]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingOpen']
    target_matchers: ['alertname = KubelogWebhookFailedOpen']
    equal: [cluster, webhook]

  # An outage also fills the logs with errors that have no name.
  - source_matchers: ['alertname =~ "Kubelog.*"', 'severity = critical']
    target_matchers: ['alertname = KubelogUnexplainedErrors']
    equal: [cluster, instance]

  # An alert mutes the warnings that it can lead to, and a page those that it names as its cause.
  - source_matchers: ['alertname = KubelogEtcdOutOfSpace']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_write_stall|audit_server_errors|etcd_write_stall|etcd_slow_operations|request_timeout|apiserver_upkeep_failed|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|etcd_client_errors|etcd_health_check_failed|post_start_hook_failed|leader_election_lost|garbage_collector_not_synced"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogEtcdUnavailable']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_write_stall|audit_throttled|audit_server_errors|etcd_write_stall|etcd_elections|etcd_slow_operations|request_timeout|write_still_hanging|apiserver_endpoints_rewritten|watch_cache_reset|apiserver_not_ready|apiserver_upkeep_failed|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|client_throttled|etcd_client_errors|etcd_connection_timeout|etcd_connection_dropped|compaction_failed|etcd_follower_behind|etcd_peer_unreachable|etcd_messages_dropped|etcd_health_check_failed|etcd_peer_connection_lost|start_timed_out|post_start_hook_failed|leader_election_lost|datastore_unreachable|supervisor_waiting|watch_cache_stalled|garbage_collector_not_synced"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogEtcdUnavailable']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "client_load|etcd_slow_compaction|etcd_leader|etcd_paused|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|apiserver_stopped|fatal_records|datastore_slow_write|datastore_locked|datastore_failed|etcd_connection_refused|etcd_connection_dns|etcd_connection_tls|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_raft_blocked|etcd_cluster_mismatch|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_failed"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogWebhookKeepsFailingClosed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "audit_server_errors|lease_lost|apiserver_failing|controller_blocked_by_webhook|post_start_hook_failed|leader_election_lost"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = apiserver_stopped']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "apiserver_endpoints_rewritten|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|client_throttled|leader_election_lost|garbage_collector_not_synced"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = apiserver_stopped']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_throttled|audit_server_errors|request_timeout|watch_cache_reset|apiserver_not_ready|apiserver_unauthorized|apiserver_forbidden|etcd_client_errors|watch_cache_stalled"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = decryption_failed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "lease_lost|client_throttled|leader_election_lost"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = decryption_failed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "audit_throttled|audit_server_errors|watch_cache_reset|apiserver_not_ready|watch_cache_stalled"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = kms_failed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "lease_lost|client_throttled|leader_election_lost"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = kms_failed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "audit_throttled|audit_server_errors|watch_cache_reset|apiserver_not_ready|watch_cache_stalled"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = etcd_certificate_expired']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_write_stall|audit_throttled|audit_server_errors|etcd_write_stall|etcd_leader|etcd_elections|etcd_slow_operations|request_timeout|write_still_hanging|apiserver_endpoints_rewritten|watch_cache_reset|apiserver_not_ready|apiserver_upkeep_failed|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|client_throttled|etcd_client_errors|etcd_connection_dropped|compaction_failed|etcd_follower_behind|etcd_peer_unreachable|etcd_messages_dropped|etcd_health_check_failed|etcd_peer_connection_lost|start_timed_out|post_start_hook_failed|leader_election_lost|datastore_unreachable|supervisor_waiting|watch_cache_stalled|garbage_collector_not_synced"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = etcd_certificate_expired']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "etcd_member_cut_off|etcd_connection_tls"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = start_timed_out']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "etcd_stopped|apiserver_stopped|controller_stopped"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = etcd_unreachable_at_start']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "apiserver_stopped"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogProblemSevere', 'condition = loopback_certificate_expired']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "serving_certificate_refused"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogWebhookFailedClosed']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "audit_server_errors|lease_lost|apiserver_failing|controller_blocked_by_webhook|post_start_hook_failed|leader_election_lost"']
    equal: [cluster]
  - source_matchers: ['alertname = KubelogEtcdSlowFsync']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_write_stall|audit_throttled|audit_server_errors|etcd_write_stall|etcd_slow_compaction|etcd_leader|etcd_elections|etcd_paused|etcd_member_cut_off|etcd_slow_operations|request_timeout|write_still_hanging|apiserver_endpoints_rewritten|watch_cache_reset|apiserver_not_ready|apiserver_upkeep_failed|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|client_throttled|etcd_client_errors|compaction_failed|etcd_follower_behind|etcd_raft_blocked|etcd_peer_unreachable|etcd_messages_dropped|etcd_health_check_failed|etcd_peer_connection_lost|start_timed_out|post_start_hook_failed|leader_election_lost|datastore_unreachable|supervisor_waiting|watch_cache_stalled|garbage_collector_not_synced"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogEtcdWriteStall']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "slow_requests|audit_slow_requests|audit_write_stall|audit_server_errors|etcd_slow_operations|request_timeout|apiserver_upkeep_failed|lease_lost|apiserver_unreachable|apiserver_unreachable_at_start|apiserver_failing|etcd_client_errors|post_start_hook_failed|leader_election_lost|garbage_collector_not_synced"']
    equal: [cluster, instance]
  - source_matchers: ['alertname = KubelogLeaseLost']
    target_matchers: ['alertname =~ "Kubelog.*"', 'severity = warning', 'condition =~ "controller_stopped|supervisor_failed"']
    equal: [cluster, instance]
