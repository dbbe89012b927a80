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
