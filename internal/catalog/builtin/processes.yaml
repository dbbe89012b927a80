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
    yields_to: [asked_to_stop, etcd_unreachable_at_start, apiserver_unreachable_at_start, supervisor_failed, supervisor_found_etcd_damaged]
    severity: warning
    means: exit
    cause: process_stopped
    cause_from_error: true
    causes: {program: &stopped [etcd_stopped, apiserver_stopped, controller_stopped]}
    title: '{component} failed to start or exited with an error: {error}'
    advice: The error names the cause, often a flag, a file or a port. After an upgrade, look for flags and feature gates that were removed.
    examples:
      - line: 'E0310 09:00:00.000000       1 run.go:72] "command failed" err="unrecognized feature gate: NoSuchGate"'
      - line: 'Error: unknown flag: --cloud-provider'
      - line: 'E0310 09:00:00.000000       1 controllermanager.go:250] "Error building controller context" err="no cloud provider is named gadget"'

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
    causes: {node: apiserver_stopped}
    title: '{component} could not start, because it did not reach etcd: {error}'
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
    causes: {program: apiserver_stopped}
    title: '{component} exited because its start-up step {subject} failed: {error}'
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
    cause: process_stopped
    cause_from_error: true
    causes: {node: [etcd_stopped, etcd_silent]}
    title: '{component} failed to start or exited with an error: {error}'
    advice: >-
      etcd calls most failures to start "discovery failed", so go by the error: often a port in use, a flag, a certificate file or the member list.
    examples:
      - line: '{"level":"fatal","ts":"2026-03-10T09:00:00.000000Z","caller":"etcdmain/etcd.go:183","msg":"discovery failed","error":"listen tcp 10.0.0.1:2380: bind: address already in use"}'

  - name: leader_election_lost
    component: [kube-controller-manager, kube-scheduler]
    starts_with: [leaderelection lost, Leaderelection lost, migration leaderelection lost]
    severity: warning
    means: exit
    gap: 2m
    causes: {program: controller_stopped}
    noticed_after: 15s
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

conditions:
  # Each banner begins this. What it can cause is part of a start, and is not reported.
  - name: starting
    severity: routine
    holds: true
    gap: 30s
    excuses: true
    title: '{component} was starting'

  # These three are the time from a program's end to its next start. The longest that it may be down is also when a planned stop is overdue.
  - name: etcd_stopped
    reported_as: restarts
    escalate: [{longest: 2m, to: warning}, &frequent {count: 3, within: 15m, to: warning}]
    gap: 15m
    cause: process_stopped
    causes:
      node: etcd_silent
      any: [etcd_peer_connection_lost, etcd_messages_dropped, etcd_peer_unreachable, etcd_elections, etcd_connection_refused, etcd_connection_dropped]
    title: '{component} was down'
    advice: &down Start with the error with which the earlier run ended.
    reasons:
      - &planned
        name: planned
        cause: planned_restart
        title: it was asked to stop
        advice: That is how an upgrade or a change of flags looks. If there was none, look for failed liveness probes in the kubelet's log.
      - &overdue
        name: overdue
        title: it was asked to stop, and was overdue
        advice: Check its manifest, and with `crictl ps -a` and the kubelet's log why it did not start.
      - &failed {name: failed, title: it failed or was killed}
      - &silent
        name: silent
        severity: warning
        title: it ended with no word of why, as after a crash or a kill
        advice: Look for an out-of-memory kill or a reboot in the kubelet's and the kernel's logs.

  - name: apiserver_stopped
    reported_as: restarts
    escalate: [{longest: 3m, to: warning}, {longest: 5m, to: critical}, *frequent]
    gap: 15m
    cause: process_stopped
    causes:
      node: [apiserver_forbidden, apiserver_unauthorized, apiserver_not_ready, watch_cache_reset, request_timeout, etcd_client_errors]
      any: apiserver_unreachable
      # A node that shuts down stops etcd while the apiserver still drains its requests.
      program: etcd_unavailable
    title: '{component} was down'
    advice: *down
    reasons: [*planned, *overdue, *failed, *silent]

  - name: controller_stopped
    reported_as: restarts
    escalate: [{longest: 5m, to: warning}, *frequent]
    gap: 15m
    cause: process_stopped
    title: '{component} was down'
    advice: *down
    reasons:
      - *planned
      - *overdue
      - *failed
      - *silent
      - name: unsaid
        title: it ended with no word of why, as it does even when it is asked to stop
        advice: Nothing needs doing if that was planned. Otherwise look for an out-of-memory kill in the kubelet's and the kernel's logs.

  # Its node's other programs timed out while it logged nothing, and it then logged the requests that it had missed.
  - name: apiserver_silent
    severity: warning
    noticed_after: 10s
    cause: process_stopped
    caused_by: {node: node_silent}
    causes: {node: request_timeout}
    title: '{component} neither answered nor logged for {time}'
    advice: Its process was frozen or starved. Look at its memory and CPU, and for swapping in the kernel's log.

  # A fatal record that no rule explains.
  - name: fatal_records
    severity: warning
    cause: process_stopped
    cause_from_error: true
    causes: {program: *stopped}
    caused_by: {node: [etcd_unavailable, apiserver_unreachable]}
    title: '{component} logged a fatal error: {error}'
    advice: A process exits after a fatal error. Read that line, and those before it.

  # Other warnings and errors that no rule explains, by the source file that logged them.
  - name: unexplained_records
    goes_on: warning
    title: '{component} kept logging what no rule explains, from {subject}: {error}'
    advice: >-
      Read the log around that line. If the message is harmless on your cluster, add a rule with `severity: routine`
      to `--rules.file`; if not, give it a rule with its own title and advice.
    reasons: [{name: failure}]
