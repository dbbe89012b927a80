# What the apiserver logs about its calls and connections to etcd.
rules:
  - name: etcd_client_errors
    component: kube-apiserver
    starts_with: retrying of unary invoker failed
    quote: error
    also:
      # The APIServerTracing gate silences the etcd client from Kubernetes 1.27 to 1.33: with it
      # off, 1.30.3 and 1.33.4 log again. Until a process has logged that line, these count instead.
      - starts_with: &not_a_status apiserver received an error that is not an metav1.Status
        contains: ': rpctypes.EtcdError{'
        echo: stand_in
      - starts_with: *not_a_status
        contains: ': &status.Error{'
        mentions: [code = Unavailable, missing HTTP content-type]
        echo: stand_in
    yields_to: etcd_member_status_failed
    signal: etcd_client_error
    title: "{count} call(s) to etcd failed"
    advice: Compare with etcd's log of the same time.
    gap: 2m
    reasons:
      - name: no_space
        error: over_quota
        condition: etcd_out_of_space
      - name: no_leader
        contains: 'etcdserver: no leader'
        condition: etcd_calls_failing
        means: etcd_call_failed
      - name: leader_changed
        contains: 'etcdserver: leader changed'
        title: the leader changed
        advice: The apiserver retries reads that an election interrupts. Look into it if elections are frequent.
      - name: timeout
        contains: 'etcdserver: request timed out'
        condition: etcd_calls_failing
        means: etcd_call_failed
      - name: too_many_requests
        contains: 'etcdserver: too many requests'
        severity: warning
        title: etcd was overloaded
        advice: etcd's applies fell behind its commits. Look for the client that writes most, and for slow applies.
      - name: too_large
        contains: [request is too large, larger than max]
        title: the request was too large
        advice: An object is above etcd's size limit, 1.5 MiB by default. Find the client that writes it.
      - name: compacted
        contains: has been compacted
        severity: routine
        why: A client asked for a revision that is too old, and lists again.
      - name: canceled
        contains: [code = Canceled, context canceled]
        severity: routine
        why: The client of the request went away.
      # A deadline that passes while the client cannot connect names both, so this comes before deadline_exceeded.
      - name: unavailable
        # An etcd that is stopping answers with no content type.
        contains: [code = Unavailable, connection error, connection refused, waiting for connections to become ready, missing HTTP content-type]
        means: etcd_call_failed
        title: etcd could not be reached
        advice: Check that etcd runs and answers, then the apiserver's `--etcd-servers` and client certificate.
      - name: deadline_exceeded
        contains: [code = DeadlineExceeded, deadline exceeded]
        means: etcd_deadline_passed
        title: the caller's deadline passed
        advice: Either etcd was slow or a client's timeout is short. Compare with etcd's log of the same time.
      - name: other
        title: of another error
        advice: Read the error at that line, and etcd's log of the same time.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","method":"/etcdserverpb.KV/Txn","attempt":0,"error":"rpc error: code = Unavailable desc = etcdserver: request timed out"}'
        reason: timeout
      - line: 'E0310 09:00:00.000000       1 status.go:71] apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}: etcdserver: no leader'
        reason: no_leader

  # The apiserver renews a lease of its own every 10 s, so even an idle one with a silent etcd client logs this.
  - name: etcd_not_answering
    component: kube-apiserver
    starts_with: [retrying of unary invoker failed, *not_a_status, Failed to update lease, failed to update lease, 'etcd: endpoint (']
    mentions: keepalive ping failed
    also:
      - starts_with: [Failed to update lease, failed to update lease, Failed to ensure lease exists, failed to ensure lease exists]
        mentions: ['Timeout: request did not complete within']
    yields_to: etcd_member_status_failed
    means: etcd_silent
    title: Calls to etcd hung until the apiserver gave up on them
    advice: >-
      Check whether etcd's process runs or is frozen, whether its disk or node hangs, and whether the network to it drops packets.
    examples:
      - line: 'E0310 09:00:00.000000       1 controller.go:195] "Failed to update lease" err="rpc error: code = Unavailable desc = keepalive ping failed to receive ACK within timeout"'
      - line: 'E0310 09:00:00.000000       1 controller.go:195] "Failed to update lease" err="Timeout: request did not complete within requested timeout - context deadline exceeded"'

  - name: etcd_call_without_connection
    component: kube-apiserver
    starts_with: retrying of unary invoker failed
    mentions: [latest balancer error, waiting for connections to become ready, all SubConns are in TransientFailure]
    yields_to: etcd_member_status_failed
    severity: routine
    means: etcd_not_connected
    why: The call counts under etcd_client_errors. This rule only tells that no address of etcd worked.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","error":"rpc error: code = Canceled desc = context canceled while waiting for connections to become ready"}'

  - name: etcd_member_status_failed
    component: kube-apiserver
    starts_with: retrying of unary invoker failed
    attributes: {method: Maintenance/Status}
    mentions: [latest balancer error, waiting for connections to become ready, context canceled]
    also:
      - starts_with: Failed to check if RequestWatchProgress is supported by etcd
        mentions: context canceled
    severity: routine
    why: This call asks one member for its version or size, so it fails while the others serve. The failed dials to that member count.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","logger":"etcd-client","caller":"v3@v3.7.0/retry_interceptor.go:68","msg":"retrying of unary invoker failed","method":"/etcdserverpb.Maintenance/Status","error":"rpc error: code = DeadlineExceeded desc = latest balancer error: connection refused"}'

  # Every watch fails and is retried at once, which makes thousands of lines a second.
  - name: etcd_watch_without_leader
    component: kube-apiserver
    starts_with: 'watch chan error: etcdserver: no leader'
    echo: repeating
    also:
      - starts_with: storage/cacher.go
        contains: 'ended with: Internal error occurred: etcdserver: no leader'
        echo: repeating
    means: etcd_call_failed
    title: Watches of etcd failed because it had no leader
    advice: Check that a majority of etcd members are up and can reach each other.
    examples:
      - line: 'E0310 09:00:00.000000       1 watcher.go:335] watch chan error: etcdserver: no leader'

  # gRPC logs a failed dial on every version. With several addresses the others may
  # work, so only failed calls make an outage of it.
  - name: etcd_connection_refused
    component: kube-apiserver
    starts_with: &grpc ['[core] ', 'grpc: addrConn.createTransport']
    contains: &dial addrConn.createTransport failed to connect
    mentions: [connection refused, no such file or directory]
    # gRPC has printed the address in three ways.
    subject: &address {after: 'Addr: "', before: '"', or: {after: '"Addr": "', before: '"', or: {after: 'connect to {', before: ' '}}}
    yields_to: [socket_dial_failed, node_socket_dial_failed, temporary_etcd_dial_failed]
    means: etcd_dial_failed
    escalate: &three_minutes [{after: 3m, to: warning}]
    gap: &dial_gap 150s
    cause: process_stopped
    causes: {program: [etcd_unavailable, etcd_unreachable_at_start]}
    title: The apiserver's connections to etcd at {subject} were refused
    advice: Nothing listens there. Check that this etcd member runs and why it stopped, and that `--etcd-servers` has its address.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 10.0.0.1:2379: connect: connection refused"'
        subject: 10.0.0.1:2379
      - line: 'W0310 09:00:00.000000       1 clientconn.go:1223] grpc: addrConn.createTransport failed to connect to {https://10.0.0.1:2379  <nil> 0 <nil>}. Err :connection error: desc = "transport: Error while dialing dial tcp 10.0.0.1:2379: connect: connection refused". Reconnecting...'
        subject: https://10.0.0.1:2379

  - name: etcd_connection_timeout
    component: kube-apiserver
    starts_with: *grpc
    contains: *dial
    mentions: [i/o timeout, deadline exceeded, connection timed out, preface within timeout, no route to host, network is unreachable]
    subject: *address
    yields_to: [socket_dial_failed, node_socket_dial_failed, etcd_connection_dns]
    means: etcd_dial_failed
    escalate: *three_minutes
    gap: *dial_gap
    causes: {node: etcd_unavailable}
    title: The apiserver's connections to etcd at {subject} timed out or found no route
    advice: Check that this member's node is up and its etcd is not frozen, then the routes and firewalls on the way to its client port.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 10.0.0.1:2379: i/o timeout"'

  - name: etcd_connection_dns
    component: kube-apiserver
    starts_with: *grpc
    contains: *dial
    mentions: ['dial tcp: lookup ']
    unless: operation was canceled
    subject: *address
    means: etcd_dial_failed
    escalate: *three_minutes
    gap: *dial_gap
    cause: configuration
    causes: {program: [etcd_unavailable, etcd_unreachable_at_start]}
    title: The name of etcd at {subject} did not resolve
    advice: The apiserver resolves names through its node. Check the name in `--etcd-servers`, and the node's resolver.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "etcd.example.com:2379", ServerName: "etcd.example.com:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp: lookup etcd.example.com on 10.0.0.2:53: no such host"'

  - name: etcd_connection_tls
    component: kube-apiserver
    starts_with: *grpc
    contains: *dial
    mentions: ['x509: ', 'tls: ']
    subject: *address
    means: etcd_dial_failed
    severity: warning
    gap: *dial_gap
    cause: certificate
    causes: {node: etcd_unavailable}
    title: The apiserver's TLS handshake with etcd at {subject} failed
    advice: >-
      The error names the certificate's fault. Check the dates with `kubeadm certs check-expiration`,
      and that `--etcd-cafile`, `--etcd-certfile` and etcd's own certificate come from the same CA.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "transport: authentication handshake failed: tls: failed to verify certificate: x509: certificate has expired or is not yet valid"'

  - name: etcd_connection_dropped
    component: kube-apiserver
    starts_with: *grpc
    contains: *dial
    mentions: [connection reset, EOF, broken pipe]
    subject: *address
    yields_to: [socket_dial_failed, node_socket_dial_failed, etcd_connection_tls]
    means: etcd_dial_failed
    escalate: *three_minutes
    gap: *dial_gap
    causes: {node: etcd_unavailable}
    title: etcd at {subject} closed the apiserver's connections as they were set up
    advice: >-
      Look for "rejected connection" in that member's log. Check that both sides use TLS or neither does, and any proxy between them.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "error reading server preface: EOF"'

  - name: dial_canceled
    starts_with: *grpc
    contains: *dial
    mentions: [operation was canceled, context canceled]
    severity: routine
    why: The apiserver dropped a dial that it no longer needed. Kubernetes 1.34 does so at start, and at each scrape of its metrics.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 10.0.0.1:2379: operation was canceled"'

  - name: temporary_etcd_dial_failed
    starts_with: *grpc
    contains: *dial
    mentions: 'dial tcp 127.0.0.1:2399: connect: connection refused'
    severity: routine
    why: k3s and RKE2 run a temporary etcd on that port as they start. Some old releases leave its client dialing for ever.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000Z","caller":"grpclog/grpclog.go:60","msg":"grpc: addrConn.createTransport failed to connect to {http://127.0.0.1:2399  <nil> 0 <nil>}. Err :connection error: desc = \"transport: Error while dialing dial tcp 127.0.0.1:2399: connect: connection refused\". Reconnecting..."}'

  - name: dial_closed
    starts_with: *grpc
    contains: *dial
    mentions: use of closed network connection
    severity: routine
    means: abandoned
    why: The apiserver closed a new connection itself. It also does so when etcd is frozen, but then calls fail too.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "10.0.0.1:2379", ServerName: "10.0.0.1:2379", }. Err: connection error: desc = "error reading server preface: read tcp 10.0.0.1:45540->10.0.0.1:2379: use of closed network connection"'

  # kine's socket is the only one that stands for etcd.
  - name: socket_dial_failed
    component: kube-apiserver
    starts_with: *grpc
    contains: *dial
    mentions: 'dial unix '
    unless: [kine.sock, etcd, operation was canceled]
    subject: *address
    also:
      - starts_with: failed to create connection to unix socket
        subject: {attribute: addr}
    yields_to: [node_socket_dial_failed, dial_closed]
    escalate: *three_minutes
    gap: *dial_gap
    causes: {node: kms_failed}
    title: The apiserver could not connect to the KMS plugin or other service at {subject}
    advice: Check that the program behind that socket runs, and that the socket is mounted into the apiserver's pod.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "/run/kms/kms.sock", ServerName: "localhost", }. Err: connection error: desc = "transport: Error while dialing: dial unix /run/kms/kms.sock: connect: no such file or directory"'
        subject: /run/kms/kms.sock

  - name: node_socket_dial_failed
    starts_with: *grpc
    contains: *dial
    mentions: [containerd.sock, dockerd.sock, crio.sock, csi.sock, kubelet/plugins, kubelet/device-plugins]
    severity: routine
    why: The kubelet in a combined log could not reach its container runtime or one of its plugins.
    examples:
      - line: 'W0310 09:00:00.000000       1 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "/run/containerd/containerd.sock", }. Err: connection error: desc = "transport: Error while dialing: dial unix /run/containerd/containerd.sock: connect: connection refused"'

conditions:
  # The time between an apiserver's failures to reach etcd. A planned restart of ten seconds stays below
  # the threshold: with the longest pauses that gRPC takes between dials, it lasts 18.8 s.
  - name: etcd_unavailable
    escalate: [{time: 20s, to: critical}]
    gap: 2m
    cause_from_error: true
    causes:
      node:
        - etcd_write_stall
        - etcd_not_answering
        - etcd_watch_without_leader
        - etcd_unreachable_at_start
        - watch_cache_reset
        - apiserver_not_ready
        - apiserver_stopped
    title: etcd did not answer the apiserver for {time}
    advice: >-
      Check that etcd runs and answers, with `etcdctl endpoint status` on each member. If its own log is silent for that time,
      it was frozen or cut off: look at its node's disk, memory and network.

  # The time in which a write of 500 ms or more was waiting.
  - name: etcd_write_stall
    escalate: [{time: 5s, to: warning}, {time: 20s, to: critical}, {longest: 5s, to: critical}]
    gap: 2m
    causes: {node: [etcd_calls_failing, etcd_slow_operations, audit_write_stall, post_start_hook_failed]}
    title: etcd writes stalled for {time}
    advice: >-
      etcd logs only fsyncs above 1 s, so check `etcd_disk_wal_fsync_duration_seconds` on every member, then their CPU, and the
      network among them and to the apiserver.
    reasons:
      - name: datastore
        title: the SQL datastore that stands in for it was slow
        advice: Check the latency of the datastore's disk or server, and the size of the `kine` table, which grows when compaction fails.

  - name: etcd_calls_failing
    reported_as: etcd_client_errors
    escalate: [{count: 5, to: critical}]
    gap: 2m
    causes: {node: [etcd_client_errors, request_timeout]}
    title: '{count} call(s) to etcd failed'
    advice: Check that a majority of etcd's members are up and can reach each other, and their disks.
    reasons:
      - {name: no_leader, title: etcd had no leader}
      - {name: timeout, title: etcd timed out}
