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
        mentions: ['etcdserver: no space', database space exceeded]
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
    rank: root
    title: etcd's database was over its quota
    advice: >-
      Compact, run `etcdctl defrag` on one member at a time, then `etcdctl alarm disarm`.
      Find which resource grew with `apiserver_storage_objects`.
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
    rank: root
    title: "{component} found the cluster's data corrupt, which stops writes"
    advice: >-
      Find the member that differs with `etcdctl endpoint hashkv --cluster` and replace it, or restore all from a snapshot.
      Then run `etcdctl alarm disarm`.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"txn/util.go:46","msg":"failed to apply request","took":"9µs","error":"etcdserver: corrupt cluster"}'

  # etcd reports most failures to start as "discovery failed", so the error decides.
  - name: etcd_data_damaged
    component: etcd
    starts_with: discovery failed
    mentions:
      - crc mismatch
      - 'wal: '
      - 'walpb: '
      - 'snap: '
      - invalid database
      - unexpected EOF
      - failed to find database snapshot file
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
    rank: root
    title: '{component} cannot run because its write-ahead log, snapshot or database is damaged'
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
    mentions: [no space left on device, read-only file system, input/output error, disk quota exceeded]
    level: [error, fatal]
    yields_to: etcd_data_damaged
    severity: critical
    rank: root
    title: '{component} could not write to its disk'
    advice: Check the free space and inodes of the data directory's file system, and the kernel's log for disk errors.
    examples:
      - line: '{"level":"fatal","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/raft.go:256","msg":"failed to save Raft hard state and entries","error":"write /var/lib/etcd/member/wal/0.tmp: no space left on device"}'
