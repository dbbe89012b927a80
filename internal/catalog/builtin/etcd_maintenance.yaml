# Compactions, backups and upgrades of etcd.
rules:
  - name: etcd_compacted
    component: etcd
    starts_with: finished scheduled compaction
    took: took
    severity: routine
    condition: etcd_slow_compaction
    why: etcd drops its old revisions every five minutes. Only a long compaction is reported.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"mvcc/kvstore_compaction.go:71","msg":"finished scheduled compaction","compact-revision":912,"took":"41.5s"}'

  - name: etcd_backed_up
    component: etcd
    starts_with: successfully sent database snapshot to client
    took: took
    severity: routine
    condition: etcd_slow_backup
    why: A client took a backup. Only a long one is reported.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"v3rpc/maintenance.go:225","msg":"successfully sent database snapshot to client","size":"2.1 GB","took":"48.2s"}'

  # The apiserver and kine each try every five minutes.
  - name: compaction_failed
    component: kube-apiserver
    starts_with: ['etcd: endpoint (', Compact failed]
    unless: [context canceled, has been compact]
    yields_to: datastore_damaged
    goes_on: warning
    gap: 11m
    caused_by: {node: etcd_unavailable}
    title: 'The datastore could not be compacted: {error}'
    advice: Its history grows meanwhile, until etcd reaches its quota or SQL queries slow down. Check its size and its disk.
    examples:
      - line: 'E0310 09:00:00.000000       1 compact.go:124] etcd: endpoint ([https://127.0.0.1:2379]) compact failed: etcdserver: request timed out'
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="Compact failed: failed to record compact revision: sql: transaction has already been committed or rolled back"'

  # A member that joins, or was away for long, needs one.
  - name: etcd_follower_behind
    component: etcd
    starts_with: [sending database snapshot, failed to send database snapshot]
    caller: snapshot_sender.go
    subject: {attribute: remote-peer-id}
    subject_is: peer
    escalate: [{count: 5, within: 15m, to: warning}]
    gap: 15m
    caused_by: {any: etcd_peer_unreachable}
    title: etcd member {subject} was so far behind that the leader had to send it the whole database
    advice: If that repeats, the member cannot catch up before it is too far behind again. Check its disk and its link to the leader.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/snapshot_sender.go:82","msg":"sending database snapshot","remote-peer-id":"b3088cf0dbc75076","size":"2.1 GB"}'
        subject: b3088cf0dbc75076

  - name: etcd_snapshot_corrupt
    component: etcd
    starts_with: [snap file is corrupt, corrupted snapshot file]
    severity: warning
    cause: etcd_damaged
    title: etcd found one of its snapshot files corrupt
    advice: It falls back to an older one if it can. Check the disk, take a backup from another member, and replace this one.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"snap/snapshotter.go:199","msg":"snap file is corrupt","path":"member/snap/4-9.snap"}'

  - name: etcd_versions_incompatible
    component: etcd
    starts_with:
      - request sent was ignored by remote peer due to server version incompatibility
      - failed to check version compatibility
      - cluster version of remote member is not compatible
    severity: warning
    cause: configuration
    causes: {any: etcd_peer_unreachable}
    title: etcd members refused each other because their versions are too far apart
    advice: Compare them with `etcdctl endpoint status`. Upgrade all members to one minor version before any goes to the next.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/stream.go:624","msg":"request sent was ignored by remote peer due to server version incompatibility","remote-peer-id":"b3088cf0dbc75076"}'

  # The leader logs this every four seconds during an upgrade.
  - name: etcd_versions_mixed
    component: etcd
    starts_with: [leader found higher-versioned member, the local etcd version]
    escalate: [{after: 1h, to: warning}]
    title: etcd's members ran different versions
    advice: That is normal during an upgrade. Find those that are left with `etcdctl endpoint status --cluster`, and finish it.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/cluster_util.go:197","msg":"leader found higher-versioned member","local-member-version":"3.5.21","remote-member-version":"3.6.4"}'

conditions:
  - name: etcd_slow_compaction
    at_least: 2s
    escalate: [{longest: 30s, to: warning}]
    gap: 1m
    cause: etcd_maintenance
    caused_by: {node: etcd_slow_disk}
    causes: {program: &held_up [etcd_write_stall, etcd_slow_operations]}
    title: etcd took {longest} to compact its history
    advice: Requests wait for each of its batches. Find the client that writes most, and check the disk's latency.

  # A slow client makes a backup long too, so by itself it is only a note.
  - name: etcd_slow_backup
    at_least: 10s
    gap: 1m
    cause: etcd_maintenance
    caused_by: {node: etcd_slow_disk}
    causes: {program: *held_up}
    title: etcd took {longest} to send a backup
    advice: Take backups from a follower, and write them to another disk than etcd's.
