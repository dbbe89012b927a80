# What uses up the apiserver's time and etcd's space.
conditions:
  - name: client_load
    subject_is: user
    severity: warning
    gap: 1m
    # A storm is found to within a step of ten seconds.
    noticed_after: 10s
    cause: client_load
    causes: {any: [etcd_write_stall, audit_throttled]}
    title: 'User {subject} starved the other clients with {count} request(s)'
    advice: >-
      Stop that client or roll it back, or give it a FlowSchema with a small priority level of its own.
      Then have it use an informer, or list with a limit and selectors.

  # Only a note, since a rollout looks the same, and the deletes may go through an apiserver whose log was not read.
  - name: object_growth
    subject_is: user
    title: 'User {subject} created {count} object(s), far more than were deleted'
    advice: >-
      Nothing needs doing if that was meant. Otherwise stop that client, delete what it made, and cap it with a ResourceQuota.

  # etcd logs its size when it compacts, which the apiserver has it do every five minutes.
  - name: etcd_nearly_full
    severity: warning
    holds: true
    gap: 11m
    cause: etcd_quota
    title: "etcd's database was past 80% of its quota"
    advice: >-
      At the quota etcd refuses writes. If much less than its size is in use, defragment one member at a time. Otherwise find what
      grew with `apiserver_resource_objects` (before 1.34, `apiserver_storage_objects`) and delete it, or raise `--quota-backend-bytes`.

  - name: etcd_near_default_quota
    holds: true
    gap: 11m
    title: "etcd's database was near the default quota of 2 GiB, and its log does not say whether it has a larger one"
    advice: Look for `--quota-backend-bytes` in etcd's flags. Without it, defragment or delete what grew before etcd refuses writes.
