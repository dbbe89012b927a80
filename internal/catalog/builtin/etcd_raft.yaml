# etcd's leader and peers, from a member's own log.
rules:
  - name: etcd_leader_elected
    component: etcd
    starts_with: 'raft.node: '
    contains: ' elected leader '
    subject: &term {after: ' at term '}
    signal: etcd_server_event
    value: leader_elected
    finding: etcd_leader
    rank: etcd
    title: etcd elected a leader
    advice: &election >-
      An election is normal when a member restarts. If none did, look for a slow disk, a starved CPU or packet loss on the old leader's node.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"v3@v3.6.0/node.go:370","msg":"raft.node: 7cc7a735c4130f8e elected leader b3088cf0dbc75076 at term 3"}'
        subject: '3'

  - name: etcd_leader_changed
    component: etcd
    starts_with: 'raft.node: '
    contains: ' changed leader '
    subject: *term
    signal: etcd_server_event
    value: leader_changed
    finding: etcd_leader
    rank: etcd
    title: etcd changed its leader
    advice: *election
    examples:
      - line: 'raft2026/03/10 09:00:00 INFO: raft.node: 7cc7a735c4130f8e changed leader from b3088cf0dbc75076 to a8942925f03f8a6e at term 4'
        subject: '4'

  - name: etcd_leader_lost
    component: etcd
    starts_with: 'raft.node: '
    contains: ' lost leader '
    subject: *term
    signal: etcd_server_event
    value: leader_lost
    finding: etcd_leader
    rank: etcd
    title: An etcd member lost its leader
    advice: >-
      A member has no leader while it cannot reach a majority. Check whether the other members were up and reachable then,
      and run `etcdctl endpoint status --cluster`.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"v3@v3.6.0/node.go:376","msg":"raft.node: 7cc7a735c4130f8e lost leader b3088cf0dbc75076 at term 3"}'

  - name: etcd_late_heartbeats
    component: etcd
    starts_with: [leader failed to send out heartbeat on time, failed to send out heartbeat on time]
    signal: etcd_server_event
    value: late_heartbeat
    goes_on: warning
    rank: etcd
    title: etcd's leader sent a heartbeat late
    advice: Late heartbeats lead to elections. Check the leader's disk and CPU.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/raft.go:387","msg":"leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk","to":"b3088cf0dbc75076","exceeded-duration":"310ms"}'
      - line: '2026-03-10 09:00:00.000000 W | etcdserver: failed to send out heartbeat on time (exceeded the 100ms timeout for 310ms, to b3088cf0dbc75076)'

  - name: etcd_slow_read_index
    component: etcd
    starts_with: [waiting for ReadIndex response took too long, timed out waiting for read index response]
    signal: etcd_server_event
    value: slow_read_index
    finding: etcd_slow_operations
    rank: etcd
    title: A read in etcd was waiting for the leader's confirmation
    advice: Check the leader's disk, and the network between the members.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/v3_server.go:911","msg":"waiting for ReadIndex response took too long, retrying","retry-timeout":"500ms"}'
