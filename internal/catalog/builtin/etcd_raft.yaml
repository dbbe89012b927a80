# etcd's leader and peers, from a member's own log.
rules:
  - name: etcd_leader_elected
    component: etcd
    starts_with: 'raft.node: '
    contains: ' elected leader '
    subject: &term {after: ' at term '}
    signal: etcd_server_event
    value: leader_elected
    condition: etcd_elections
    ends: [etcd_leader, starting]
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
    condition: etcd_elections
    ends: [etcd_leader, starting]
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
    condition: etcd_leader
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"v3@v3.6.0/node.go:376","msg":"raft.node: 7cc7a735c4130f8e lost leader b3088cf0dbc75076 at term 3"}'

  - name: etcd_late_heartbeats
    component: etcd
    starts_with: [leader failed to send out heartbeat on time, failed to send out heartbeat on time]
    signal: etcd_server_event
    value: late_heartbeat
    # A leader whose fsyncs take under a second logs nothing else.
    escalate: [{count: 20, within: 2m, to: warning}]
    goes_on: warning
    gap: 90s
    cause: disk_slow
    causes: {node: [etcd_member_cut_off, etcd_paused]}
    title: etcd's leader sent {count} heartbeat(s) late, as it does when its disk is slow
    advice: >-
      Check `etcd_disk_wal_fsync_duration_seconds` and the disk's IOPS limit on that node. If the disk is fast, its CPU is starved.
      Meanwhile, run `etcdctl move-leader ID` there, with the ID of a healthy member.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/raft.go:387","msg":"leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk","to":"b3088cf0dbc75076","exceeded-duration":"310ms"}'
      - line: '2026-03-10 09:00:00.000000 W | etcdserver: failed to send out heartbeat on time (exceeded the 100ms timeout for 310ms, to b3088cf0dbc75076)'

  # A leader that was paused sends its next heartbeat late by the length of the pause.
  - name: etcd_leader_stood_still
    component: etcd
    starts_with: leader failed to send out heartbeat on time
    took: exceeded-duration
    also:
      - starts_with: failed to send out heartbeat on time
        pattern: 'timeout for (?P<late>[^,)]+)'
        took: late
    severity: routine
    condition: etcd_paused
    why: The line counts under etcd_late_heartbeats. This rule only tells how late it was.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/raft.go:387","msg":"leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk","exceeded-duration":"10.8s"}'

  - name: etcd_slow_read_index
    component: etcd
    starts_with: [waiting for ReadIndex response took too long, timed out waiting for read index response]
    signal: etcd_server_event
    value: slow_read_index
    reported_as: etcd_slow_operations
    gap: 30s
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
    condition: etcd_leader
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"v3@v3.6.0/raft.go:988","msg":"7cc7a735c4130f8e is starting a new election at term 7"}'
      - line: '2026-03-10 09:00:00.000000 E | etcdserver: publish error: etcdserver: request timed out'

  - name: etcd_raft_blocked
    component: etcd
    starts_with: *member_id
    contains: ' A tick missed to fire'
    echo: repeating
    escalate: [{count: 10, within: 1m, to: warning}]
    gap: 1m
    caused_by: {node: etcd_slow_disk}
    title: etcd's raft loop was blocked for so long that it missed its ticks
    advice: The member takes no part in the cluster meanwhile. Check its disk's latency, and whether it was starved of CPU or was swapping.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","logger":"raft","caller":"etcdserver/zap_raft.go:85","msg":"b3088cf0dbc75076 A tick missed to fire. Node blocks too long!"}'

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
    subject_is: peer
    escalate: [{after: 2m, to: warning}]
    gap: 90s
    noticed_after: 35s
    cause_from_error: true
    causes: {node: [etcd_messages_dropped, etcd_peer_connection_lost], any: etcd_leader}
    title: etcd could not reach its peer(s) {subject}
    advice: >-
      Each lost member brings the cluster closer to losing its quorum. Check that the peer's node and etcd run, and that its peer port is open.
      If it is gone for good, remove it with `etcdctl member remove`, which needs a quorum.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/probing_status.go:68","msg":"prober detected unhealthy status","remote-peer-id":"b3088cf0dbc75076","rtt":"0s","error":"dial tcp 10.0.0.2:2380: connect: connection refused"}'
        subject: b3088cf0dbc75076
      - line: '2026-03-10 09:00:00.000000 W | rafthttp: health check for peer b3088cf0dbc75076 could not connect: dial tcp 10.0.0.2:2380: i/o timeout'
        subject: b3088cf0dbc75076

  - name: etcd_peer_back
    component: etcd
    starts_with: peer became active
    subject: {attribute: peer-id}
    also:
      - starts_with: 'peer '
        contains: ' became active'
        subject: {after: 'peer ', before: ' '}
    severity: routine
    ends: etcd_peer_unreachable
    why: The member has a connection to that peer again.
    examples:
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/peer_status.go:53","msg":"peer became active","peer-id":"b3088cf0dbc75076"}'
        subject: b3088cf0dbc75076

  - name: etcd_messages_dropped
    component: etcd
    starts_with: [dropped internal Raft message, dropped Raft message, dropped internal raft message]
    echo: repeating
    escalate: [{after: 3m, to: warning}]
    gap: 1m
    title: 'etcd dropped raft messages because a peer or the network did not keep up'
    advice: That is normal while a peer is away. If all are up, check the bandwidth and packet loss between them, and the peer's disk.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/peer.go:267","msg":"dropped internal Raft message since sending buffer is full (overloaded network)","message-type":"MsgHeartbeat"}'

  - name: etcd_health_check_failed
    component: etcd
    starts_with: [serving /health false, /health error, Health check error]
    yields_to: [etcd_no_leader, etcd_out_of_space, etcd_corrupt]
    escalate: [{after: 1m, to: warning}]
    gap: 30s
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
    subject_is: peer
    gap: 2m
    title: The clocks of etcd and its peer(s) {subject} were more than a second apart
    advice: Check time synchronization on both nodes. A very slow network looks the same.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/probing_status.go:82","msg":"prober found high clock drift","remote-peer-id":"b3088cf0dbc75076","clock-drift":"4.2s"}'

  - name: etcd_cluster_mismatch
    component: etcd
    starts_with: [request cluster ID mismatch, request sent was ignored]
    contains: cluster ID mismatch
    severity: warning
    cause: configuration
    causes: {any: etcd_member_cut_off}
    advice: >-
      The healthy members log this too: the odd one is the member whose `cluster_id` differs in `etcdctl endpoint status -w json`. Copy its data
      directory aside, remove it from the cluster, clear that directory, and add it again with `--initial-cluster-state=existing`.
    title: '{component} and one of its peers belong to different clusters'
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/http.go:500","msg":"request cluster ID mismatch","local-member-id":"7cc7a735c4130f8e"}'

  - name: etcd_member_removed
    component: etcd
    starts_with: server error
    mentions: permanently removed from the cluster
    also:
      - starts_with: the member has been permanently removed from the cluster
    severity: warning
    means: exit
    cause: configuration
    causes: {program: etcd_stopped}
    title: '{component} was removed from its cluster, and stops'
    advice: If it should come back, copy its data directory aside, clear it, and add the member with `etcdctl member add`.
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
    subject_is: peer
    title: etcd lost its connection to its peer(s) {subject}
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

conditions:
  # An election takes about a second, and clients give up after five.
  - name: etcd_leader
    escalate: [{after: 1s, to: warning}, {after: 5s, to: critical}]
    gap: 4m
    caused_by: {program: starting}
    causes: {node: [etcd_elections, etcd_health_check_failed, etcd_slow_read_index], any: etcd_unavailable}
    title: etcd had no leader for {time}
    advice: >-
      A member has no leader while it cannot reach a majority. Check that the other members run and that their peer port is open,
      with `etcdctl endpoint status` on each. If a majority is lost for good, copy the data directories aside and restore from a snapshot.

  - name: etcd_elections
    reported_as: etcd_leader
    escalate: [{count: 3, within: 15m, to: warning}]
    gap: 15m
    caused_by: {program: starting}
    title: etcd elected a leader
    advice: An election is normal when a member restarts. If none did, look for a slow disk, a starved CPU or packet loss on the old leader's node.

  - name: etcd_paused
    severity: warning
    at_least: 3s
    gap: 1m
    causes: {any: etcd_peer_unreachable}
    title: etcd's leader stood still for up to {longest}
    advice: Its process or its whole machine was paused. Look for swapping, a migration or snapshot of the VM, or a disk that hung.

  # The next three are found by comparing what a member's peers say of it with its own node's logs.
  - name: etcd_member_cut_off
    severity: warning
    noticed_after: 35s
    cause: network
    causes: {any: etcd_peer_unreachable}
    title: etcd was cut off from its peers for {time}, and went on running without a leader while they kept theirs
    advice: Check the links, routes and firewalls between that node and the others, above all on the peer port, 2380.

  - name: etcd_silent
    severity: warning
    noticed_after: 35s
    cause: process_stopped
    causes:
      node: [etcd_slow_disk, etcd_late_heartbeats]
      any: [etcd_connection_refused, etcd_connection_timeout, etcd_connection_dropped]
    title: '{component} neither answered nor logged for {time}'
    advice: Its process was frozen or dead. Look at it with `crictl ps -a`, and for an out-of-memory kill or a hung disk in the kernel's log.
    reasons:
      - name: node_unseen
        cause: unknown
        advice: Either its process or its whole node stopped. The apiserver's log of that node would tell which.

  - name: node_silent
    severity: warning
    noticed_after: 35s
    cause: node_stopped
    causes:
      node: [etcd_silent, etcd_slow_disk, etcd_late_heartbeats, etcd_stopped, apiserver_stopped, controller_stopped]
      any: etcd_connection_refused
    title: All logs went silent for {time}, and the other members of etcd got no answer
    advice: The machine was down, paused or starved. Check it from its console or hypervisor, and its kernel's log once it is back.
