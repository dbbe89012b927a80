# The scheduler and the controller manager as clients of the apiserver.
rules:
  # "leaderelection lost" follows this line, and has its own rule.
  - name: lease_lost
    starts_with: 'failed to renew lease '
    subject: {after: 'lease ', before: ': '}
    also:
      - starts_with: Failed to renew lease
        subject: {after: 'lease ', attribute: lock}
        quote: err
    yields_to: lease_released
    signal: lease_lost
    severity: warning
    means: exit
    gap: 2m
    causes: {node: leader_election_lost, program: controller_stopped}
    noticed_after: 15s
    title: The leader lease(s) {subject} could not be renewed
    advice: A holder exits when it cannot renew its lease in time. Check that it runs again, and why the apiserver or etcd did not answer it.
    examples:
      - line: 'I0310 09:00:00.000000       1 leaderelection.go:297] failed to renew lease kube-system/kube-scheduler: context deadline exceeded'
      - line: 'I0310 09:00:00.000000       1 leaderelection.go:304] "Failed to renew lease" lock="kube-system/kube-scheduler" err="context deadline exceeded"'

  - name: lease_released
    starts_with: ['failed to renew lease ', Failed to renew lease]
    mentions: context canceled
    severity: routine
    means: stopping
    why: A holder that is asked to stop cancels its own renewal.
    examples:
      - line: 'I0310 09:00:00.000000       1 leaderelection.go:304] "Failed to renew lease" lock="kube-system/kube-scheduler" err="context canceled"'

  # Each start of a control plane has these three for some seconds, until the
  # apiserver listens and has made its roles. So they are warnings only later.
  - name: apiserver_unreachable
    component: &clients [kube-controller-manager, kube-scheduler]
    starts_with: &lease_errors
      - error retrieving resource lock
      - Error retrieving lease lock
      - error initially creating leader election record
      - Error initially creating lease lock
      - Failed to update lock
    mentions: &no_answer
      - connection refused
      - i/o timeout
      - no route to host
      - network is unreachable
      - no such host
      - TLS handshake timeout
      - deadline exceeded
      - Client.Timeout exceeded
      - connection reset by peer
      - 'x509: '
      - client connection lost
      - '": EOF'
      - unable to return a response in the time allotted
    also:
      # Before Kubernetes 1.33 the message starts with the file that made the informer.
      # The caller tells these from the lines of an apiserver or a kubelet about its own lease.
      - starts_with: &other_errors [Failed to watch, k8s.io/, vendor/, github.com/, runtime/, pkg/, Failed to update lease]
        caller: &client_files [reflector.go, leaderelection.go]
        mentions: *no_answer
    yields_to: [apiserver_certificate_expired, apiserver_failing]
    escalate: &two_minutes [{after: 2m, to: warning}]
    gap: &retry_gap 2m
    cause_from_error: true
    causes: {node: [lease_lost, component_failed]}
    title: '{component} could not reach the apiserver'
    advice: Check that the apiserver is up, then the server's address and CA in this component's kubeconfig, and any load balancer between them.
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:436] error retrieving resource lock kube-system/kube-scheduler: Get "https://10.0.0.1:6443/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler?timeout=5s": dial tcp 10.0.0.1:6443: connect: connection refused'
      - line: 'E0310 09:00:00.000000       1 reflector.go:205] "Failed to watch" err="failed to list *v1.Node: Get \"https://10.0.0.1:6443/api/v1/nodes\": dial tcp 10.0.0.1:6443: connect: connection refused" logger="UnhandledError"'

  - name: apiserver_unreachable_at_start
    component: *clients
    starts_with: [command failed, 'Error: ', Error building controller context, error building controller context]
    mentions: [unable to load configmap based request-header-client-ca-file, failed to wait for apiserver being healthy]
    unless: [forbidden, Unauthorized]
    also:
      - starts_with: [Error starting controllers, error starting controllers]
        caller: controllermanager.go
        mentions: *no_answer
    severity: warning
    means: exit
    cause_from_error: true
    causes: {program: controller_stopped}
    caused_by: {node: apiserver_unreachable}
    title: '{component} could not reach the apiserver as it started, and exited: {error}'
    advice: It starts again by itself. Check that the apiserver is up, and any load balancer in front of it.
    examples:
      - line: 'E0310 09:00:00.000000       1 run.go:72] "command failed" err="unable to load configmap based request-header-client-ca-file: Get \"https://127.0.0.1:7445/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication\": EOF"'
      - line: 'E0310 09:00:00.000000       1 controllermanager.go:250] "Error building controller context" err="failed to wait for apiserver being healthy: timed out waiting for the condition"'

  - name: apiserver_certificate_expired
    component: *clients
    starts_with: *lease_errors
    error: expired_certificate
    also:
      - starts_with: *other_errors
        caller: *client_files
        error: expired_certificate
    severity: warning
    gap: *retry_gap
    cause: certificate
    causes: {node: [lease_lost, component_failed]}
    advice: Find it with `kubeadm certs check-expiration`, renew it with `kubeadm certs renew NAME`, and restart the control plane. Check the clocks too.
    title: '{component} could not reach the apiserver because a certificate had expired'
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:436] error retrieving resource lock kube-system/kube-scheduler: Get "https://10.0.0.1:6443/apis": tls: failed to verify certificate: x509: certificate has expired or is not yet valid'

  - name: apiserver_failing
    component: *clients
    starts_with: *lease_errors
    mentions: &server_error ['etcdserver: ', 'rpc error: ', an error on the server, Internal error occurred, apiserver not ready]
    also:
      - starts_with: *other_errors
        caller: *client_files
        mentions: *server_error
        unless: [unable to decode an event from the watch stream, conversion webhook]
    yields_to: etcd_full_for_client
    escalate: *two_minutes
    gap: *retry_gap
    cause_from_error: true
    causes: {node: lease_lost}
    title: The apiserver answered {component} with errors
    advice: The error is that of the apiserver or its datastore. Read their logs of the same time.
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:436] error retrieving resource lock kube-system/kube-scheduler: etcdserver: request timed out'

  - name: controller_met_storage_error
    component: kube-controller-manager
    starts_with: [sync ", 'syncing ', 'Error syncing ', 'error syncing ', failed to query scale subresource, failed to rescale]
    mentions: ['etcdserver: ', 'rpc error: ']
    unless: [failed calling webhook, conversion webhook]
    condition: apiserver_failing
    examples:
      - line: 'E0310 09:00:00.000000       1 horizontal.go:354] failed to query scale subresource for Deployment/shop/web: etcdserver: request timed out'

  - name: client_throttled
    component: *clients
    starts_with: *lease_errors
    mentions: &throttled the server has received too many requests
    also:
      - starts_with: Failed to update lease
        caller: leaderelection.go
        mentions: *throttled
      # The client's own limit holds up many requests without harm, but a lease must be renewed in time.
      - starts_with: Waited before sending request
        attributes: {URL: &own_leases /namespaces/kube-system/leases/}
      - starts_with: 'Waited for '
        contains: *own_leases
    goes_on: warning
    gap: *retry_gap
    caused_by: {any: audit_throttled}
    causes: {node: lease_lost}
    title: 'The requests of {component} for its leader lease were throttled: {error}'
    advice: >-
      If the apiserver had too many requests, find the full priority level in `apiserver_flowcontrol_rejected_requests_total`, and check
      that the FlowSchema `system-leader-election` is intact. If the client waited by itself, raise its `--kube-api-qps`.
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:436] error retrieving resource lock kube-system/kube-scheduler: the server has received too many requests and has asked us to try again later'
      - line: 'I0310 09:00:00.000000       1 request.go:752] "Waited before sending request" delay="4.1s" reason="client-side throttling, not priority and fairness" verb="PUT" URL="https://10.0.0.1:6443/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"'

  - name: etcd_full_for_client
    component: *clients
    starts_with: *lease_errors
    error: over_quota
    also:
      - starts_with: *other_errors
        caller: *client_files
        error: over_quota
    severity: critical
    cause: etcd_quota
    causes: {node: lease_lost}
    advice: >-
      Save a snapshot, delete what grew, and compact. Run `etcdctl defrag --command-timeout=5m` on one member at a time,
      and only then `etcdctl alarm disarm`.
    title: "{component} could not write its lease because etcd's database was over its quota"
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:367] Failed to update lock: etcdserver: mvcc: database space exceeded'

  - name: apiserver_unauthorized
    component: *clients
    starts_with: *lease_errors
    error: unauthorized
    also:
      - starts_with: *other_errors
        caller: *client_files
        error: unauthorized
    escalate: &one_minute [{after: 1m, to: warning}]
    gap: 45s
    cause: credentials
    causes: {node: lease_lost}
    title: The apiserver turned {component} away as unauthorized
    advice: The certificate or token in its kubeconfig has probably expired. Check `kubeadm certs check-expiration`, renew it and restart the component.
    examples:
      - line: 'E0310 09:00:00.000000       1 reflector.go:138] k8s.io/client-go/informers/factory.go:134: Failed to watch *v1.Node: failed to list *v1.Node: Unauthorized'

  - name: apiserver_forbidden
    component: *clients
    starts_with: *lease_errors
    error: forbidden
    also:
      - starts_with: *other_errors
        caller: *client_files
        error: forbidden
    escalate: *one_minute
    gap: 45s
    cause: permissions
    causes: {node: lease_lost}
    title: '{component} was forbidden to read what it needs'
    advice: The error names the user and the resource. Check that the kubeconfig has the component's own identity, and that its ClusterRoleBinding exists.
    examples:
      - line: 'E0310 09:00:00.000000       1 leaderelection.go:330] error retrieving resource lock kube-system/kube-scheduler: leases.coordination.k8s.io "kube-scheduler" is forbidden: User "nobody" cannot get resource "leases"'
