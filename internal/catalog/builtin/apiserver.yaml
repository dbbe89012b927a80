# Faults in the apiserver, and in the services that it calls.
rules:
  - name: webhook_denials
    starts_with: 'rejected by webhook '
    subject: {after: '"', before: '": '}
    signal: webhook_denial
    title: A validating webhook denied a request
    advice: A denial is a policy at work, not a failure. Look further only if these requests should have passed.
    examples:
      - line: 'W0310 09:00:00.000000       1 dispatcher.go:225] rejected by webhook "policy.example.com": &errors.StatusError{ErrStatus:v1.Status{Status:"Failure", Message:"admission webhook \"policy.example.com\" denied the request: no owner label", Code:403}}'

  # A request that times out logs up to five lines. This one it always logs, once.
  - name: request_timeout
    component: kube-apiserver
    starts_with: [post-timeout activity, Post-timeout activity]
    signal: apiserver_event
    value: request_timeout
    means: abandoned
    goes_on: warning
    # A busy apiserver is left by some client every few minutes.
    gap: 1m
    causes: {node: [slow_requests, audit_server_errors], any: [apiserver_unreachable, apiserver_failing]}
    title: The apiserver gave up on an unfinished request
    advice: Its handler was still busy when the deadline passed or the client left. Look for slow etcd calls or webhooks at that time.
    examples:
      - line: 'E0310 09:00:00.000000       1 timeout.go:140] "Post-timeout activity" logger="UnhandledError" timeElapsed="3.1ms" method="GET" path="/api/v1/nodes" result=null'

  # The apiserver logs this five minutes after the request's deadline.
  - name: write_still_hanging
    component: kube-apiserver
    starts_with: 'FinishRequest: post-timeout activity, waited for'
    severity: warning
    noticed_after: 6m
    caused_by: {node: [etcd_unavailable, webhook_slow]}
    title: A write still hung in the apiserver minutes after its deadline
    advice: Each one holds memory, and may yet be applied. Look for a KMS plugin, a webhook or an etcd that neither answers nor hangs up.
    examples:
      - line: 'E0310 09:00:00.000000       1 finisher.go:150] FinishRequest: post-timeout activity, waited for 5m0.0012s, child goroutine has not returned yet'

  # Each apiserver looks every ten seconds. A rolling restart of three rewrites them six times.
  - name: apiserver_endpoints_rewritten
    component: kube-apiserver
    starts_with: Resetting endpoints for master service
    escalate: [{count: 12, to: warning}]
    gap: 2m
    caused_by: {program: starting, any: [apiserver_stopped, etcd_unavailable]}
    title: The apiserver rewrote the endpoints of the kubernetes Service
    advice: >-
      That is normal when an apiserver comes or goes. If it goes on, check that none keeps restarting, and that all have the same
      `--endpoint-reconciler-type` and each its own `--advertise-address`.
    examples:
      - line: 'W0310 09:00:00.000000       1 lease.go:265] Resetting endpoints for master service "kubernetes" to [10.0.0.1 10.0.0.2]'

  - name: apiserver_ended_uncleanly
    component: kube-apiserver
    starts_with: Found stale data, removed previous endpoints on kubernetes service
    title: The apiserver's last run on this node did not shut down cleanly
    advice: That follows a kill, a crash or a stop without etcd. Read the end of that run's log, and the kernel's.
    examples:
      - line: "E0310 09:00:00.000000       1 controller.go:95] Found stale data, removed previous endpoints on kubernetes service, apiserver didn't exit successfully previously"

  # "apiserver panic'd" follows the first wording, but only for a panic in a handler.
  - name: panic
    component: kube-apiserver
    starts_with: Observed a panic
    # Old apiservers abort a timed-out response with this panic.
    unless: &aborted killing connection/stream because serving request timed out
    quote: panic
    echo: leading
    also:
      - starts_with: 'panic: '
        echo: trailing
      - starts_with: 'fatal error: '
    signal: apiserver_event
    value: panic
    severity: warning
    cause: process_stopped
    causes: {program: [apiserver_stopped, etcd_stopped, controller_stopped]}
    title: '{component} panicked: {error}'
    advice: Read the stack trace after that line, and look for a fix in a later patch release.
    examples:
      - line: 'E0310 09:00:00.000000       1 panic.go:262] "Observed a panic" panic="runtime error: invalid memory address or nil pointer dereference"'
      - line: 'fatal error: concurrent map writes'

  # The rule above also counts in the apiserver's own metric.
  - name: component_panicked
    component: [kube-controller-manager, kube-scheduler, etcd]
    starts_with: Observed a panic
    unless: *aborted
    quote: panic
    echo: leading
    also:
      - starts_with: 'panic: '
        echo: trailing
      - starts_with: 'fatal error: '
    yields_to: [panic, etcd_data_damaged, etcd_failure_repeated]
    condition: panic
    examples:
      - line: '2026-03-10T09:00:00Z cp1 kube-scheduler[7]: panic: runtime error: index out of range [3] with length 3'

  - name: watch_cache_reset
    component: kube-apiserver
    starts_with: cacher (
    contains: unexpected ListAndWatch error
    subject: {after: (, before: '): '}
    echo: leading
    also:
      - starts_with: unexpected ListAndWatch error
      - starts_with: Terminating all watchers from cacher
        subject: {after: 'cacher ', attribute: resource}
        echo: trailing
    signal: apiserver_event
    value: watch_cache_reset
    goes_on: warning
    # A cache that fails tries again every second. One whose CRD changes is reset once.
    gap: 30s
    causes: {node: audit_throttled}
    title: A watch cache was reset
    advice: >-
      Every client that watched the resource has to list it again. This is normal when a CRD changes; otherwise look at the error and at etcd.
    examples:
      - line: 'E0310 09:00:00.000000       1 cacher.go:482] cacher (pods): unexpected ListAndWatch error: failed to list *core.Pod: etcdserver: request timed out; reinitializing...'
        subject: pods
      - line: 'W0310 09:00:00.000000       1 cacher.go:182] Terminating all watchers from cacher widgets.example.com'
        subject: widgets.example.com

  # One wording is the failure that a client sees, the other the one that a watch cache sees.
  - name: conversion_webhook_failure
    component: kube-apiserver
    starts_with: apiserver received an error that is not an metav1.Status
    contains: '{s:"conversion webhook for '
    subject: &converted {after: 'conversion webhook for ', before: ' failed'}
    also:
      - starts_with: cacher (
        contains: ': conversion webhook for '
        subject: {after: (, before: '): '}
    signal: apiserver_event
    value: conversion_webhook_failure
    goes_on: warning
    escalate: [{count: 10, within: 1m, for: 20s, to: warning}]
    gap: 2m
    cause: webhook
    causes: {node: [watch_cache_reset, slow_requests, audit_server_errors, audit_write_stall]}
    title: Calls to the conversion webhook of {subject} failed
    advice: >-
      Objects of that custom resource cannot be served in another version until it answers.
      Check the Service and `caBundle` in the CRD's `spec.conversion`.
    examples:
      - line: 'E0310 09:00:00.000000       1 status.go:71] apiserver received an error that is not an metav1.Status: &errors.errorString{s:"conversion webhook for example.com/v1, Kind=Widget failed: service \"widgets\" not found"}'

  # A watch cache logs this for half a minute before it gives up.
  - name: conversion_failed_in_watch
    component: kube-apiserver
    starts_with: 'failed to prepare current and previous objects: conversion webhook for '
    subject: *converted
    condition: conversion_webhook_failure
    examples:
      - line: 'E0310 09:00:00.000000       1 watcher.go:573] failed to prepare current and previous objects: conversion webhook for example.com/v1, Kind=Widget failed: Post "https://10.0.0.9:9443/convert?timeout=30s": EOF'
        subject: example.com/v1, Kind=Widget

  # The same line with another cause reports a failed update of the APIService's status.
  - name: aggregated_api_failure
    component: kube-apiserver
    starts_with: [v0, v1, v2, v3, v4, v5, v6, v7, v8, v9]
    contains: ' failed with: '
    pattern: '^\S+ failed with: (failing or missing|bad status|Get |no |service |endpoints |unsupported service|timed out waiting)'
    subject: {before: ' '}
    echo: leading
    also:
      # An APIService with no endpoints is never probed, and shows only here.
      - starts_with: loading OpenAPI spec for "
        contains: 'ResponseCode: 503'
        subject: {after: '"', before: '"'}
        echo: trailing
    signal: apiserver_event
    value: aggregated_api_failure
    goes_on: warning
    cause: aggregated_api
    causes: {any: [api_discovery_incomplete, audit_server_errors]}
    title: The aggregated API {subject} was unavailable
    advice: >-
      That can hold up discovery and the deletion of namespaces. Check `kubectl get apiservices`, and the pods behind any that is not available.
    examples:
      - line: 'E0310 09:00:00.000000       1 available_controller.go:460] v1beta1.metrics.k8s.io failed with: failing or missing response from https://10.96.0.9:443/apis/metrics.k8s.io/v1beta1: bad status: 503'
        subject: v1beta1.metrics.k8s.io

  - name: authorization_webhook_failed
    component: kube-apiserver
    starts_with: Failed to make webhook authorizer request
    unless: context canceled
    goes_on: warning
    cause: webhook
    causes: {node: audit_server_errors}
    title: Calls to the authorization webhook failed
    advice: Requests that only it can allow are refused. Check the server in the webhook's kubeconfig, which the apiserver's flags name.
    examples:
      - line: 'E0310 09:00:00.000000       1 webhook.go:224] Failed to make webhook authorizer request: Post "https://10.96.0.9:8443/webhook?timeout=30s": dial tcp 10.96.0.9:8443: connect: connection refused'

  - name: kubelet_unreachable
    component: kube-apiserver
    starts_with: apiserver received an error that is not an metav1.Status
    contains: [error dialing backend, /containerLogs/]
    unless: [context canceled, operation was canceled]
    goes_on: warning
    title: The apiserver could not reach a kubelet, so logs, exec or port-forward failed
    advice: Check that the node is up and its port 10250 open. If the error is about a certificate, check the kubelet's serving certificate and its CSRs.
    examples:
      - line: 'E0310 09:00:00.000000       1 status.go:71] apiserver received an error that is not an metav1.Status: &errors.errorString{s:"error dialing backend: dial tcp 10.0.0.7:10250: i/o timeout"}'

  # Logged from -v=2, as on OpenShift. Each start fails these checks for some seconds.
  - name: apiserver_not_ready
    component: kube-apiserver
    starts_with: [etcd, informer-sync, poststarthook/, kms-provider, autoregister-completion]
    contains: ' check failed: '
    caller: healthz.go
    escalate: [{after: 3m, to: warning}]
    gap: 1m
    title: The apiserver failed its own health checks
    advice: The line names the checks. `kubectl get --raw '/readyz?verbose'` shows whether they still fail.
    examples:
      - line: 'I0310 09:00:00.000000       1 healthz.go:280] etcd,etcd-readiness check failed: readyz'

  # Go's HTTP server logs this, so its level is info.
  - name: serving_certificate_refused
    component: kube-apiserver
    starts_with: 'http: TLS handshake error from'
    contains: 'remote error: tls: '
    mentions: certificate
    subject: {after: 'from ', before: ':'}
    goes_on: warning
    gap: 90s
    cause: certificate
    title: Clients did not accept the apiserver's certificate
    advice: >-
      If many do, check its dates and names with `kubeadm certs check-expiration` and `openssl x509`. If one does, that client has the wrong CA.
    examples:
      - line: 'I0310 09:00:00.000000       1 log.go:245] http: TLS handshake error from [fd00::7]:51234: remote error: tls: bad certificate'
        subject: fd00::7
      - line: 'I0310 09:00:00.000000       1 log.go:245] http: TLS handshake error from 10.0.0.9:50112: remote error: tls: bad certificate'
        subject: 10.0.0.9

conditions:
  - name: slow_requests
    escalate: &very_slow [{longest: 10s, to: warning}]
    gap: 30s
    # A new apiserver holds its first writes until admission has filled its caches.
    caused_by: {program: starting}
    causes: {node: audit_slow_requests}
    title: The apiserver traced {count} slow request(s) of up to {longest}
    advice: >-
      If writes stalled too, start with etcd. Otherwise look for large lists from the busiest clients, and check the apiserver's CPU and memory.

  - name: audit_slow_requests
    escalate: *very_slow
    gap: 30s
    stands_in_for: slow_requests
    title: The audit log has {count} slow request(s) of up to {longest}
    advice: If every user's requests were slow at once, look at etcd. If only writes were, look at the webhooks too.
