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

  # A member with no majority campaigns every second or two. Its messages start with its id.
  - name: etcd_no_leader
    component: etcd
    starts_with: &member_id ['1', '2', '3', '4', '5', '6', '7', '8', '9', a, b, c, d, e, f]
    contains: ' is starting a new election at term '
    also:
      - starts_with: [serving /health false; no leader, /health error; no leader]
      - starts_with: [failed to publish local member to cluster through raft, 'publish error: ']
    means: etcd_has_no_leader
    escalate: [{after: 1m, to: critical}]
    gap: 30s
    finding: etcd_leader
    rank: etcd
    title: '{component} had no leader, and found no quorum to elect one'
    advice: >-
      Check that a majority of the members run and reach each other on the peer port. If a majority is lost for good, restore from a snapshot.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"v3@v3.6.0/raft.go:988","msg":"7cc7a735c4130f8e is starting a new election at term 7"}'
      - line: '2026-03-10 09:00:00.000000 E | etcdserver: publish error: etcdserver: request timed out'

  - name: etcd_peer_unreachable
    component: etcd
    starts_with: [prober detected unhealthy status, failed to reach the peer URL]
    subject: {attribute: [remote-peer-id, remote-member-id]}
    also:
      - starts_with: 'health check for peer '
        subject: {after: 'peer ', before: ' '}
      - starts_with: failed to reach the peerURL
        subject: {after: ' of member ', before: ' '}
    yields_to: etcd_certificate_expired
    escalate: [{after: 3m, to: warning}]
    rank: root
    title: '{component} could not reach its peer(s) {subject}'
    advice: >-
      The cluster is one member closer to losing its quorum. Check that the peer's node and etcd run, and that its peer port is open.
      If it is gone for good, remove it with `etcdctl member remove`.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/probing_status.go:68","msg":"prober detected unhealthy status","remote-peer-id":"b3088cf0dbc75076","rtt":"0s","error":"dial tcp 10.0.0.2:2380: connect: connection refused"}'
        subject: b3088cf0dbc75076
      - line: '2026-03-10 09:00:00.000000 W | rafthttp: health check for peer b3088cf0dbc75076 could not connect: dial tcp 10.0.0.2:2380: i/o timeout'
        subject: b3088cf0dbc75076

  - name: etcd_messages_dropped
    component: etcd
    starts_with: [dropped internal Raft message, dropped Raft message, dropped internal raft message]
    echo: repeating
    escalate: [{after: 3m, to: warning}]
    gap: 1m
    rank: etcd
    title: '{component} dropped raft messages because a peer or the network did not keep up'
    advice: That is normal while a peer is away. If all are up, check the bandwidth and packet loss between them, and the peer's disk.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/peer.go:267","msg":"dropped internal Raft message since sending buffer is full (overloaded network)","message-type":"MsgHeartbeat"}'

  - name: etcd_health_check_failed
    component: etcd
    starts_with: [serving /health false, /health error, Health check error]
    yields_to: [etcd_no_leader, etcd_out_of_space, etcd_corrupt]
    escalate: [{after: 1m, to: warning}]
    gap: 30s
    rank: storage
    title: '{component} failed its own health check'
    advice: The kubelet restarts a member that keeps failing it. Check whether it has a leader, and its disk.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdhttp/health.go:194","msg":"serving /health false; Range fails","error":"etcdserver: request timed out"}'

  - name: etcd_clock_drift
    component: etcd
    starts_with: prober found high clock drift
    subject: {attribute: remote-peer-id}
    also:
      - starts_with: the clock difference against peer
        subject: {after: 'peer ', before: ' '}
    goes_on: warning
    rank: root
    title: The clocks of {component} and its peer(s) {subject} were more than a second apart
    advice: Check time synchronization on both nodes. A very slow network looks the same.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/probing_status.go:82","msg":"prober found high clock drift","remote-peer-id":"b3088cf0dbc75076","clock-drift":"4.2s"}'

  - name: etcd_cluster_mismatch
    component: etcd
    starts_with: [request cluster ID mismatch, request sent was ignored]
    contains: cluster ID mismatch
    severity: warning
    rank: root
    title: '{component} and one of its peers belong to different clusters'
    advice: >-
      A member was started with an empty or foreign data directory. Remove it from the cluster, clear that directory,
      and add it again with `--initial-cluster-state=existing`.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/http.go:500","msg":"request cluster ID mismatch","local-member-id":"7cc7a735c4130f8e"}'

  - name: etcd_member_removed
    component: etcd
    starts_with: server error
    mentions: permanently removed from the cluster
    also:
      - starts_with: the member has been permanently removed from the cluster
    severity: warning
    rank: root
    title: '{component} was removed from its cluster, and stops'
    advice: If it should come back, clear its data directory and add it with `etcdctl member add`.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/server.go:860","msg":"server error","error":"the member has been permanently removed from the cluster"}'

  - name: etcd_peer_connection_lost
    component: etcd
    starts_with: peer became inactive
    subject: {attribute: peer-id}
    unless: &own_stop [context canceled]
    also:
      - starts_with: 'peer '
        contains: ' became inactive'
        unless: peer became
        subject: {after: 'peer ', before: ' '}
    goes_on: warning
    gap: 90s
    rank: etcd
    title: '{component} lost its connection to its peer(s) {subject}'
    advice: That is normal when the peer restarts. If it did not, look for packet loss, or a firewall or proxy that cuts connections.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/peer_status.go:66","msg":"peer became inactive (message send to peer failed)","peer-id":"b3088cf0dbc75076","error":"unexpected EOF"}'
        subject: b3088cf0dbc75076

  - name: etcd_peer_trouble_repeated
    component: etcd
    starts_with:
      - lost TCP streaming connection with remote peer
      - lost the TCP streaming connection with peer
      - closed TCP streaming connection with remote peer
      - closed an existing TCP streaming connection with peer
      - failed to get version
      - cannot get the version of member
    also:
      - starts_with: peer became inactive
        mentions: *own_stop
      - starts_with: *member_id
        contains: stepped down to follower since quorum is not active
    severity: routine
    why: The member is stopping, or another line counts the same thing, under etcd_peer_connection_lost, etcd_peer_unreachable or etcd_leader_lost.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/stream.go:420","msg":"lost TCP streaming connection with remote peer","remote-peer-id":"b3088cf0dbc75076","error":"unexpected EOF"}'

  - name: etcd_member_name
    component: etcd
    starts_with: [starting an etcd server, closing etcd server]
    subject: {attribute: name}
    also:
      - starts_with: 'name = '
        subject: {after: 'name = '}
    severity: routine
    means: etcd_member_name
    why: The line tells the report which member this is.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/etcd.go:426","msg":"closing etcd server","name":"cp1"}'
        subject: cp1

  - name: etcd_member_id
    component: etcd
    starts_with: [starting etcd server, starting local member, restarting local member]
    subject: {attribute: local-member-id}
    also:
      - starts_with: ['starting member ', 'restarting member ']
        subject: {after: 'member ', before: ' '}
    severity: routine
    means: etcd_member_id
    why: The line tells the report which member this is.
    examples:
      - line: '2026-03-10 09:00:00.000000 I | etcdserver: restarting member 7cc7a735c4130f8e in cluster c3619ef1effce12d at commit index 9'
        subject: 7cc7a735c4130f8e
