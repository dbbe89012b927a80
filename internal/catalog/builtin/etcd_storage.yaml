# etcd's database, write-ahead log and snapshots.
rules:
  - name: etcd_out_of_space
    component: etcd
    starts_with: [message exceeded backend quota, applying raft message exceeded backend quota]
    echo: leading
    also:
      # A write that is refused before it reaches raft raises the alarm with no other line.
      - starts_with: alarm raised
        attributes: {alarm: NOSPACE}
        echo: trailing
      - starts_with: alarm NOSPACE raised
        echo: trailing
      # From etcd 3.6 the alarm has no line of its own, and these are all that a later log holds.
      - starts_with: [failed to apply request]
        error: over_quota
        echo: trailing
      - starts_with: serving /health false due to an alarm
        attributes: {alarm: NOSPACE}
        echo: trailing
      - starts_with: /health error due to an alarm
        contains: NOSPACE
        echo: trailing
    signal: etcd_server_event
    value: quota_exceeded
    severity: critical
    gap: 2m
    cause: etcd_quota
    causes: {any: [etcd_full_for_client, etcd_write_stall, etcd_health_check_failed]}
    advice: >-
      Find what grew with `apiserver_resource_objects` (before 1.34, `apiserver_storage_objects`), and save a snapshot. Delete the surplus, and compact.
      Run `etcdctl defrag --command-timeout=5m` on one member at a time, and only then `etcdctl alarm disarm`.
    title: etcd's database was over its quota
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/server.go:2243","msg":"message exceeded backend quota; raising alarm","quota-size-bytes":2147483648}'
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"apply/apply.go:251","msg":"alarm raised","alarm":"NOSPACE","from":"7cc7a735c4130f8e"}'
      - line: '2026-03-10 09:00:00.000000 W | etcdserver: alarm NOSPACE raised by peer 7cc7a735c4130f8e'

  - name: etcd_corrupt
    component: etcd
    starts_with: failed to apply request
    mentions: 'etcdserver: corrupt cluster'
    also:
      - starts_with: [alarm raised, serving /health false due to an alarm]
        attributes: {alarm: CORRUPT}
      - starts_with: [alarm CORRUPT raised, /health error due to an alarm]
        contains: CORRUPT
      - starts_with:
          - found different hash values from remote peer
          - found hash mismatch
          - same compact revision then hashes must match
          - Detected compaction hash mismatch
          - checkInitialHashKV failed
          - 'mismatched hashes '
    severity: critical
    cause: etcd_damaged
    causes: {any: [etcd_write_stall, etcd_health_check_failed]}
    advice: >-
      Copy each member's data directory aside. Find the member that differs with `etcdctl endpoint hashkv --rev=REVISION` on each, and replace it,
      or restore all from a snapshot. Then run `etcdctl alarm disarm`.
    title: "{component} found the cluster's data corrupt, which stops writes"
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"txn/util.go:46","msg":"failed to apply request","took":"9µs","error":"etcdserver: corrupt cluster"}'

  # etcd reports most failures to start as "discovery failed", so the error decides.
  - name: etcd_data_damaged
    component: etcd
    starts_with: discovery failed
    error: damaged_etcd
    mentions: unexpected EOF
    also:
      - starts_with:
          - failed to read WAL, cannot be repaired
          - failed to repair WAL
          - failed to open WAL
          - failed to recover v3 backend from snapshot
          - failed to recover from snapshot
          - failed to open snapshot backend
          - failed to restore mvcc store
          - read wal error
          - open wal error
          - recovering backend from snapshot error
        unless: &not_damage [permission denied, no space left on device, read-only file system, timeout]
      - starts_with: [failed to open database, cannot open database at]
        unless: *not_damage
      - starts_with: tocommit(
        contains: Was the raft log corrupted
      - starts_with: ['panic: freepages: ', 'panic: invalid freelist page', 'panic: assertion failed: Page expected', 'panic: invalid page type']
    severity: critical
    means: exit
    cause: etcd_damaged
    causes: {node: [etcd_stopped, etcd_silent, etcd_failed]}
    title: '{component} cannot run because its write-ahead log, snapshot or database is damaged: {error}'
    advice: >-
      Copy the data directory aside first. If the other members have a quorum, remove this one, clear the directory and add it again.
      Otherwise restore from a snapshot. Check the disk too.
    examples:
      - line: '{"level":"fatal","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdmain/etcd.go:183","msg":"discovery failed","error":"walpb: crc mismatch"}'
      - line: '{"level":"panic","ts":"2026-03-10T09:00:00.000000Z","caller":"backend/backend.go:205","msg":"failed to open database","path":"/var/lib/etcd/member/snap/db","error":"invalid database"}'
      - line: '2026-03-10 09:00:00.000000 C | etcdserver: read wal error (walpb: crc mismatch) and cannot be repaired'

  - name: etcd_disk_failed
    component: etcd
    starts_with: [discovery failed, 'failed to ', 'raft save ', 'cannot ']
    error: [disk_full, disk_failed]
    level: [error, fatal]
    yields_to: etcd_data_damaged
    severity: critical
    cause_from_error: true
    causes: {node: [etcd_stopped, etcd_silent, etcd_failed]}
    title: '{component} could not write: {error}'
    advice: Check the free space and inodes of the data directory's file system, and the kernel's log for disk errors.
    examples:
      - line: '{"level":"fatal","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/raft.go:256","msg":"failed to save Raft hard state and entries","error":"write /var/lib/etcd/member/wal/0.tmp: no space left on device"}'

  - name: etcd_defragmenting
    component: etcd
    starts_with: defragmenting
    # A member serves nothing meanwhile.
    escalate: [{after: 5s, to: warning}]
    holds: true
    gap: 5m
    cause: etcd_maintenance
    causes: {node: [etcd_slow_disk, etcd_late_heartbeats, etcd_silent, etcd_member_cut_off]}
    title: etcd was defragmenting its database for {time}, and served nothing meanwhile
    advice: >-
      Wait for it to end. Next time defragment one member at a time, the leader last, and take that node's apiserver out of
      the load balancer first.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"backend/backend.go:522","msg":"defragmenting","path":"/var/lib/etcd/member/snap/db"}'

  - name: etcd_defragmented
    component: etcd
    starts_with: [finished defragment, defragmented]
    severity: routine
    ends: etcd_defragmenting
    why: The member serves again.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"backend/backend.go:592","msg":"finished defragmenting directory","took":"25.2s"}'

  - name: etcd_defragmentation_failed
    component: etcd
    starts_with: failed to defragment
    severity: warning
    ends: etcd_defragmenting
    cause_from_error: true
    title: 'etcd could not defragment its database: {error}'
    advice: Defragmenting needs as much free space as the database has in use.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"v3rpc/maintenance.go:122","msg":"failed to defragment","error":"no space left on device"}'

conditions:
  - name: etcd_slow_disk
    severity: warning
    gap: 2m
    cause: disk_slow
    causes: {node: [etcd_late_heartbeats, etcd_member_cut_off]}
    title: etcd's disk was slow, with {count} fsync(s) of up to {longest}
    advice: >-
      A healthy fsync takes under 10 ms. Check the disk's latency and IOPS limit, and what else wrote to it then (image pulls,
      backups, logs). etcd needs a fast disk of its own.

  # These are etcd's slow requests other than txns, which count as stalls.
  - name: etcd_slow_operations
    escalate: [{longest: 10s, to: warning}]
    gap: 30s
    causes: {any: slow_requests}
    title: etcd logged {count} slow operation(s) of up to {longest}
    advice: >-
      If one resource stands out, look for a client that lists it often or without a limit. If all are slow at once,
      look at etcd's disk, CPU and leader.
