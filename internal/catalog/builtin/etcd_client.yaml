# What the apiserver logs about its calls and connections to etcd.
rules:
  - name: etcd_client_errors
    component: kube-apiserver
    starts_with: retrying of unary invoker failed
    quote: error
    also:
      # The APIServerTracing gate silences the etcd client from Kubernetes 1.27 to 1.33.
      - starts_with: apiserver received an error that is not an metav1.Status
        contains: ': rpctypes.EtcdError{'
        echo: stand_in
    signal: etcd_client_error
    title: call(s) to etcd failed
    advice: Compare with etcd's log of the same time.
    rank: storage
    gap: 2m
    reasons:
      - name: no_space
        contains: [database space exceeded, 'etcdserver: no space']
        severity: critical
        finding: etcd_out_of_space
        rank: root
        title: etcd's database was over its quota
        advice: >-
          Compact, run `etcdctl defrag` on one member at a time, then `etcdctl alarm disarm`.
          Find which resource grew with `apiserver_storage_objects`.
      - name: no_leader
        contains: 'etcdserver: no leader'
        escalate: &five_errors [{count: 5, to: critical}]
        means: etcd_call_failed
        title: etcd had no leader
        advice: Check that a majority of etcd members are up and can reach each other.
      - name: leader_changed
        contains: 'etcdserver: leader changed'
        title: the leader changed
        advice: The apiserver retries reads that an election interrupts. Look into it if elections are frequent.
      - name: timeout
        contains: 'etcdserver: request timed out'
        escalate: *five_errors
        means: etcd_call_failed
        title: etcd timed out
        advice: etcd times out when it has no quorum or its disk stalls. Check every member's health and log.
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
        contains: [code = Unavailable, connection error, connection refused, waiting for connections to become ready]
        escalate: [{after: 1m, to: critical}]
        means: etcd_call_failed
        title: etcd could not be reached
        advice: Check that etcd runs and answers, then the apiserver's `--etcd-servers` and client certificate.
      - name: deadline_exceeded
        contains: [code = DeadlineExceeded, deadline exceeded]
        means: etcd_call_failed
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
