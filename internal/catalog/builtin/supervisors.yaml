# The programs by which k3s, RKE2 and MicroK8s run a control plane.
rules:
  # RKE2 logs this for a minute or two at each start, while it pulls and starts etcd.
  - name: datastore_unreachable
    component: kube-apiserver
    starts_with:
      - Failed to test data store connection
      - Failed to test temporary data store connection
      - Failed to test etcd connection
      - Failed to check local etcd status
      - Failed to get etcd members for learner management
      - Failed to retrieve HTTP bootstrap data from datastore
    also:
      - starts_with: Sending HTTP
        contains: failed to get etcd MemberList
    goes_on: warning
    cause_from_error: true
    caused_by: {node: etcd_leader}
    title: k3s or RKE2 could not reach its etcd
    advice: >-
      Read etcd's own log, which for RKE2 is under /var/log/pods. If the error says that this server is not a member, the node's address has changed.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=info msg="Failed to test data store connection: context deadline exceeded"'

  # A supervisor waits for ever, and says so at level info.
  - name: supervisor_waiting
    component: kube-apiserver
    starts_with:
      - Waiting for API server to become available
      - Waiting for etcd server to become available
      - Waiting for other members to finish joining etcd cluster
      - Waiting to retrieve etcd cluster member list
      - Waiting to retrieve kube-proxy configuration; server is not ready
      - Waiting to retrieve agent configuration; server is not ready
      - Polling for API server readiness
    also:
      - starts_with: [Pod for etcd not synced, Pod for kube-apiserver not synced]
      - starts_with: ['Sending HTTP', Failed to list nodes with etcd role]
        mentions: [runtime core not ready, apiserver not ready]
    goes_on: warning
    gap: 90s
    caused_by: {node: [etcd_unavailable, datastore_unreachable]}
    title: k3s or RKE2 was waiting for its control plane to come up
    advice: >-
      A first start waits some minutes for images. Beyond that, read the logs of etcd and the apiserver, which for RKE2 are under
      /var/log/pods. If there are none, read those of the kubelet and containerd.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=info msg="Waiting for API server to become available"'

  - name: etcd_snapshot_failed
    component: kube-apiserver
    starts_with: [Failed to take etcd snapshot, Failed to take scheduled snapshot, Error received during snapshot upload to S3]
    severity: warning
    title: k3s or RKE2 could not take or upload a snapshot of etcd
    advice: The cluster runs on, with an older backup than you expect. Check the free space of the snapshot directory, and the S3 settings.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="Failed to take scheduled snapshot: no space left on device"'

  # A supervisor asks its etcd for alarms as it starts. It then defragments, and disarms that for space.
  - name: supervisor_found_etcd_full
    component: kube-apiserver
    starts_with: Errors present on etcd cluster
    contains: NOSPACE
    condition: etcd_out_of_space
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=warning msg="Errors present on etcd cluster: memberID:116 alarm:NOSPACE "'

  - name: supervisor_found_etcd_corrupt
    component: kube-apiserver
    starts_with: Errors present on etcd cluster
    contains: CORRUPT
    condition: etcd_corrupt
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=warning msg="Errors present on etcd cluster: memberID:116 alarm:CORRUPT "'

  - name: supervisor_found_etcd_damaged
    component: kube-apiserver
    starts_with: [Failed to reconcile with temporary etcd, 'starting kubernetes: ', 'Failed to start ', 'Error: ', Shutdown request received]
    error: damaged_etcd
    level: [error, fatal]
    means: exit
    severity: critical
    cause: etcd_damaged
    causes: {node: [etcd_stopped, apiserver_stopped]}
    title: "k3s or RKE2 cannot start because etcd's write-ahead log, snapshot or database is damaged: {error}"
    advice: >-
      Copy `server/db` aside first. If the other servers have a quorum, delete this node, clear that directory and join it again.
      Otherwise restore with `--cluster-reset --cluster-reset-restore-path`. Check the disk too.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=fatal msg="Failed to reconcile with temporary etcd: walpb: crc mismatch"'

  - name: supervisor_failed
    component: kube-apiserver
    starts_with:
      - apiserver exited
      - apiserver panic
      - controller-manager exited
      - controller-manager panic
      - scheduler exited
      - scheduler panic
      - cloud-controller-manager exited
      - cloud-controller-manager panic
      - kubelet exited
      - kubelet panic
      - kube-proxy exited
      - kube-proxy panic
      - API Server exited
      - Controller Manager exited
      - Scheduler exited
      - Kubelet exited
      - Proxy exited
      - 'starting kubernetes: '
      - 'Failed to start '
      - Failed to reconcile with temporary etcd
      - leaderelection lost for
    level: fatal
    echo: trailing
    also:
      # Any of its components can print this, the kubelet and kube-proxy too.
      - starts_with: 'Error: '
        caller: supervisor
        level: fatal
        echo: leading
      - starts_with: Shutdown request received
        level: [error, fatal]
    yields_to: [asked_to_stop, etcd_unreachable_at_start, supervisor_found_etcd_damaged]
    severity: warning
    means: exit
    cause: process_stopped
    cause_from_error: true
    causes: {program: [etcd_stopped, apiserver_stopped, controller_stopped]}
    caused_by: {node: [etcd_unavailable, lease_lost]}
    title: 'k3s, RKE2 or MicroK8s exited with a fatal error: {error}'
    advice: All of its components stop together. The error names the one that failed; read that one's lines just before.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=fatal msg="starting kubernetes: preparing server: bootstrap data already found and encrypted with different token"'

conditions:
  # RKE2 calls etcd while it still pulls its image.
  - name: datastore_starting
    holds: true
    gap: 5m
    excuses: true
    causes: {node: [etcd_unavailable, etcd_connection_refused, datastore_unreachable]}
    title: k3s or RKE2 waited {time} for its etcd to start
    advice: Read etcd's own log, which for RKE2 is under /var/log/pods. If there is none, read those of the kubelet and containerd.
