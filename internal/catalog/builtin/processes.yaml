# Components that fail to start, exit, or are asked to stop.
rules:
  - name: component_failed
    component: [kube-apiserver, kube-controller-manager, kube-scheduler, etcd]
    starts_with: command failed
    also:
      # A bad flag is printed before logging is set up.
      - starts_with: ['Error: ', 'error: ']
        level: fatal
      # A controller manager exits after these, and logs some of them only as errors.
      - starts_with:
          - Error building controller context
          - error building controller context
          - Error starting controllers
          - error starting controllers
          - Error creating lock
        caller: controllermanager.go
    yields_to: [asked_to_stop, etcd_unreachable_at_start, supervisor_failed]
    severity: warning
    means: exit
    rank: apiserver
    title: '{component} failed to start or exited with an error'
    advice: The error names the cause, often a flag, a file or a port. After an upgrade, look for flags and feature gates that were removed.
    examples:
      - line: 'E0310 09:00:00.000000       1 run.go:72] "command failed" err="unrecognized feature gate: NoSuchGate"'
      - line: 'Error: unknown flag: --cloud-provider'
      - line: 'E0310 09:00:00.000000       1 controllermanager.go:250] "Error building controller context" err="failed to wait for apiserver being healthy: timed out waiting for the condition"'

  # An apiserver waits 20 s for its first connection to etcd, and then gives only this error.
  - name: etcd_unreachable_at_start
    component: kube-apiserver
    starts_with: [Error creating leases, Unable to create storage backend]
    also:
      - starts_with: [command failed, apiserver panic, apiserver exited]
        mentions: [error creating storage factory]
      - starts_with: command failed
        attributes: {err: context deadline exceeded}
        unless: [': context deadline exceeded']
      - starts_with: 'Error: context deadline exceeded'
        level: fatal
    severity: critical
    means: exit
    rank: storage
    title: '{component} could not start, because it did not reach etcd'
    advice: The failed connections before that line give the cause. Check that etcd runs, then `--etcd-servers` and the certificates.
    examples:
      - line: 'E0310 09:00:00.000000       1 run.go:72] "command failed" err="context deadline exceeded"'
      - line: 'F0310 09:00:00.000000       1 instance.go:226] Error creating leases: error creating storage factory: context deadline exceeded'

  - name: post_start_hook_failed
    component: kube-apiserver
    starts_with: PostStartHook "
    contains: '" failed'
    subject: {after: '"', before: '"'}
    severity: warning
    means: exit
    rank: apiserver
    title: '{component} exited because its start-up step {subject} failed'
    advice: These steps write the first objects, so look for a slow or failing etcd, or a webhook that rejects them, in the minute before.
    examples:
      - line: 'F0310 09:00:00.000000       1 hooks.go:204] PostStartHook "rbac/bootstrap-roles" failed: unable to initialize roles: timed out waiting for the condition'
        subject: rbac/bootstrap-roles

  - name: etcd_failed
    component: etcd
    starts_with: [discovery failed, listener failed]
    also:
      - starts_with: [failed to verify flags, error verifying flags, 'flag provided but not defined: ', Refusing to run etcd]
      - starts_with: failed to start
        caller: etcd.go
    yields_to: [etcd_data_damaged, etcd_disk_failed]
    severity: warning
    means: exit
    rank: root
    title: '{component} failed to start or exited with an error'
    advice: >-
      etcd calls most failures to start "discovery failed", so go by the error: often a port in use, a flag, a certificate file or the member list.
    examples:
      - line: '{"level":"fatal","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdmain/etcd.go:183","msg":"discovery failed","error":"listen tcp 10.0.0.1:2380: bind: address already in use"}'

  - name: leader_election_lost
    component: [kube-controller-manager, kube-scheduler]
    starts_with: [leaderelection lost, Leaderelection lost, migration leaderelection lost]
    severity: warning
    means: exit
    rank: client
    title: '{component} exited because it lost its leader lease'
    advice: Check that it runs again, and why the apiserver or etcd did not answer it in the seconds before.
    examples:
      - line: 'F0310 09:00:00.000000       1 controllermanager.go:287] leaderelection lost'

  - name: out_of_file_descriptors
    component: [kube-apiserver, etcd]
    starts_with: [80% of file descriptors are used, 80% of the file descriptor limit is used]
    also:
      - starts_with: 'http: Accept error: '
        contains: too many open files
    severity: warning
    rank: root
    title: '{component} was running out of file descriptors'
    advice: Count its connections by peer with `ss -tnp` to find a client that leaks them, or raise the process's limit.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdserver/metrics.go:212","msg":"80% of file descriptors are used","used":900,"limit":1024}'
      - line: 'I0310 09:00:00.000000       1 log.go:245] http: Accept error: accept tcp [::]:6443: accept4: too many open files; retrying in 1s'

  - name: asked_to_stop
    starts_with:
      - Shutting down kubernetes service endpoint reconciler
      - Requested to terminate, exiting
      - received signal; shutting down
      - received terminated signal
      - received interrupt signal
      - finished without leader elect
    also:
      - starts_with: [command failed, 'Error: ', 'error: ']
        mentions: finished without leader elect
      - starts_with: Shutdown request received
        level: info
      - starts_with: [Shutdown request received, apiserver exited, controller-manager exited, scheduler exited]
        mentions: [context canceled, finished without leader elect]
    severity: routine
    means: stopping
    why: The process got a signal to stop. A scheduler reports even that as a failed command.
    examples:
      - line: 'E0310 09:00:00.000000       1 run.go:72] "command failed" err="finished without leader elect"'
      - line: '{"level":"info","ts":"2026-03-10T09:00:00.000000Z","caller":"osutil/interrupt_unix.go:65","msg":"received signal; shutting down","signal":"terminated"}'
