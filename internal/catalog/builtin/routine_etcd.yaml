# Warnings and errors of a healthy etcd.
rules:
  - name: etcd_starting
    component: etcd
    starts_with:
      - Running http and grpc server on single port
      - simple token is not cryptographically signed
      - it isn't recommended to use default name
      - unrecognized environment variable
      - found invalid file
      - ignored file
      - found unexpected non-snap file
      - check file permission
      - quota exceeds the maximum value
      - exceeded recommended request limit
      - ignoring client auto TLS
      - ignoring peer auto TLS
      - Failed to detect schema version
      - Failed to detect storage schema version
      - consistent index was never saved
      - "'data-dir' was empty"
      - 'etcdserver: failed to register grpc metrics'
    also:
      - starts_with: [scheme is HTTP while, scheme is http or unix while, 'The scheme of ']
        contains: [key and cert files, key/cert files]
      - starts_with: --
        contains: deprecated
      - starts_with: failed to update storage version
        mentions: cannot detect storage schema version
    severity: routine
    why: etcd comments on its configuration and its data directory as it starts.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"auth/store.go:1137","msg":"simple token is not cryptographically signed"}'

  - name: etcd_stopping
    component: etcd
    starts_with:
      - setting up serving from embedded etcd failed
      - stopping secure grpc server
      - stopped secure grpc server
      - stopping insecure grpc server
      - stopped insecure grpc server
    mentions: [use of closed network connection, 'mux: server closed', 'mux: listener closed', 'http: Server closed', server has been stopped]
    also:
      - starts_with: [server has stopped, stopped publish because server is stopping, leadership transfer failed]
    severity: routine
    why: A clean stop closes the listeners, which their servers report as errors.
    examples:
      - line: '{"level":"error","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/etcd.go:912","msg":"setting up serving from embedded etcd failed.","error":"mux: server closed"}'

  - name: etcd_slowness_repeated
    component: etcd
    starts_with: [ignored out-of-date read index response, server is likely overloaded]
    severity: routine
    why: The line before it counts, under etcd_slow_read_index or etcd_late_heartbeats.
    examples:
      - line: '2026-03-10 09:00:00.000000 W | etcdserver: server is likely overloaded'

  - name: etcd_failure_repeated
    component: etcd
    starts_with: [bootstrap failed, 'panic: failed to open database', 'panic: failed to recover']
    also:
      - starts_with: [both meta pages are invalid, failed to map db file, Opening bbolt db]
        contains: invalid database
    severity: routine
    why: A fatal record with the same error comes right beside it.
    examples:
      - line: '{"level":"error","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/server.go:309","msg":"bootstrap failed","error":"walpb: crc mismatch"}'

  - name: etcd_client_left
    component: etcd
    starts_with: [failed to send watch, failed to receive watch request, failed to send pending watch, failed to receive lease keepalive]
    mentions: [context canceled, transport is closing, client disconnected, CANCEL]
    also:
      - starts_with: [failed to apply request, failed to revoke]
        mentions: [lease not found, has been compacted]
      - starts_with: 'grpc: Server.processUnaryRPC failed to write status'
    severity: routine
    why: A client closed its stream, or asked for a lease or a revision that had just gone.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"v3rpc/watch.go:457","msg":"failed to send watch response to gRPC stream","error":"rpc error: code = Unavailable desc = transport is closing"}'

  - name: etcd_members_changing
    component: etcd
    starts_with:
      - 'rejecting promote learner: learner is not ready'
      - skipped attributes update of removed member
      - skipped removing already removed
      - Ignore the lease revoking request
      - Ignore the checkpoint request
      - failed to find remote peer in cluster
      - rejected stream from remote peer because it was removed
      # etcd 3.4 logs these two as warnings.
      - established TCP streaming connection with remote peer
      - stopped TCP streaming connection with remote peer
    also:
      - starts_with: Validation on configuration change failed
        mentions: too many learner members
      - starts_with: 'member '
        contains: ' has a higher version '
    severity: routine
    why: The members are being upgraded, added or removed one at a time, or the leader has just changed.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"rafthttp/http.go:413","msg":"failed to find remote peer in cluster","remote-peer-id-from":"b3088cf0dbc75076"}'

  - name: etcd_hash_not_compared
    component: etcd
    starts_with: [failed to get hashKV, failed hash kv request]
    mentions: [required revision is a future revision, required revision has been compacted]
    also:
      - starts_with:
          - skipped revision in compaction hash check
          - cannot fetch hash from slow remote peer
          - cannot fetch hash from remote peer; local member is behind
          - found different compact revision values from remote peer
    severity: routine
    why: Two members were at different revisions, so a check for corruption could not compare them this time.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/corrupt.go:507","msg":"failed to get hashKV","error":"mvcc: required revision is a future revision"}'
