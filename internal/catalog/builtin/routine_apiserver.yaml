# Warnings and errors of a healthy apiserver, and lines that repeat what another rule counts.
# A message that wraps any error is routine only with the errors that are harmless.
rules:
  - name: webhook_failure_repeated
    starts_with: [failed calling webhook, 'Internal error occurred: failed calling webhook']
    caller: dispatcher.go
    severity: routine
    why: The warning before it counts in kubelog_webhook_failures_total.
    examples:
      - line: 'E0310 09:00:00.000000       1 dispatcher.go:214] "Unhandled Error" err="failed calling webhook \"a.example.com\": failed to call webhook: EOF" logger="UnhandledError"'

  - name: request_given_up
    starts_with: ['FinishRequest: post-timeout activity - time-elapsed', Timeout or abort while handling, timeout or abort while handling]
    also:
      - starts_with: [apiserver was unable to write a, &not_a_status apiserver received an error that is not an metav1.Status]
        mentions:
          - 'http: Handler timeout'
          - context canceled
          - client disconnected
          - 'http2: stream closed'
          - broken pipe
          - connection reset by peer
          - '; CANCEL'
        unless: conversion webhook
      - starts_with: *not_a_status
        contains: context.deadlineExceededError{}
      - starts_with: [unable to encode watch object, Failed to encode watch event, Failed to flush watch response]
        mentions: &watcher_left [client disconnected, 'http2: stream closed', broken pipe, connection reset by peer, 'write: connection timed out']
      - starts_with: [write tcp, client disconnected, 'http2: stream closed']
        caller: watch.go
        mentions: *watcher_left
      - starts_with: Address {
        contains: isn't valid (context canceled)
      - starts_with: Observed a panic
        mentions: killing connection/stream because serving request timed out
    severity: routine
    why: The client left or its deadline passed. A request that was still unfinished then counts once, under request_timeout.
    examples:
      - line: 'E0310 09:00:00.000000       1 writers.go:123] "Unhandled Error" err="apiserver was unable to write a JSON response: http: Handler timeout" logger="UnhandledError"'

  - name: stream_closed
    starts_with:
      - Error on socket receive
      - Error proxying data from
      - error copying from
      - Error copying from
      - 'httputil: ReverseProxy read error during body copy'
      - 'http: TLS handshake error from'
      - 'next reader: '
      - 'Proxy error: '
      - error encountered while streaming results via websocket
    mentions: [use of closed network connection, broken pipe, connection reset by peer, EOF, context canceled, 'websocket: close', closed pipe]
    severity: routine
    why: A client ended an exec, a port-forward, a log stream or a TCP probe.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=warning msg="Proxy error: write failed: write tcp 127.0.0.1:9345->127.0.0.1:40112: write: broken pipe"'
      - line: 'E0310 09:00:00.000000       1 conn.go:339] Error on socket receive: read tcp 10.0.0.1:6443->10.0.0.9:36098: use of closed network connection'

  - name: watch_too_old
    caller: [reflector.go, watcher.go, compact.go, status.go]
    level: [warning, error]
    mentions:
      - has been compact
      - too old resource version
      - resourceVersion for the provided watch is too old
      - very short watch
      - 'from the watch stream: stream error: '
      - 'from the watch stream: context canceled'
      - 'from the watch stream: http2: server sent GOAWAY'
    severity: routine
    why: A watch or a list fell behind a compaction or ended early, and its client lists again.
    examples:
      - line: 'W0310 09:00:00.000000       1 reflector.go:458] vendor/k8s.io/client-go/informers/factory.go:150: watch of *v1.Pod ended with: very short watch: Unexpected watch close'
      - line: 'W0310 09:00:00.000000       1 watcher.go:245] watch chan error: etcdserver: mvcc: required revision has been compacted'

  - name: aggregated_api_without_schema
    starts_with: no RequestInfo found in the context
    also:
      - starts_with: [loading OpenAPI spec for ", Error updating APIService "]
        mentions:
          - could not get list of group versions
          - OpenAPI spec does not exist
          - 'ResponseCode: 404'
          - resource not found
          - does not exist for update
    severity: routine
    why: An aggregated API has no OpenAPI document. One that is down counts under aggregated_api_failure.
    examples:
      - line: 'W0310 09:00:00.000000       1 handler_proxy.go:99] no RequestInfo found in the context'

  - name: failure_repeated
    starts_with: [Error updating APIService ", failed to download v]
    contains: 'ResponseCode: 503'
    also:
      - starts_with: [failed to prepare current and previous objects, storage/cacher.go, 'Warning: watch ended with error']
        mentions: 'conversion webhook for '
      - starts_with: 'error resolving '
        caller: handler_proxy.go
      - starts_with: storage/cacher.go
        contains: ': failed to list '
      - starts_with: Failed to update lease
        mentions: database space exceeded
      - starts_with: [Will retry updating lease, 'Failed to find a valid address, skipping subset']
    severity: routine
    why: Another line gives the cause of the same failure.
    examples:
      - line: 'E0310 09:00:00.000000       1 watcher.go:573] failed to prepare current and previous objects: conversion webhook for example.com/v1, Kind=Widget failed: EOF'

  - name: apiserver_starting
    starts_with:
      - 'Skipping API '
      - The manifest file is empty, ignoring
      - No CIDR for service cluster IPs specified
      - AnonymousAuth is not allowed with the AlwaysAllow authorizer
      - alpha api enabled with emulated version
    also:
      # OpenShift notes the requests that arrive outside an apiserver's time in service.
      - starts_with: [Request to ", Loopback request to "]
        caller: patch_genericapiserver.go
      - starts_with:
          - Unable to remove old endpoints from kubernetes service
          - Error removing old endpoints from kubernetes service
          - Unable to remove endpoints from kubernetes service
        mentions: [key not found, were listed in storage, context canceled]
      - starts_with: failed to register
        mentions: duplicate metrics collector registration attempted
      - starts_with: [Failed to ensure lease exists, failed to ensure lease exists, while syncing ConfigMap, Error while syncing ConfigMap]
        mentions: namespaces "kube-system" not found
      - starts_with: unable to sync kubernetes service
        contains: no API server IP addresses were listed in storage
    severity: routine
    why: An apiserver logs these as it starts or stops, or when another one does.
    examples:
      - line: 'W0310 09:00:00.000000       1 genericapiserver.go:784] Skipping API batch/v1beta1 because it has no resources.'
      - line: 'E0310 09:00:00.000000       1 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-system\" not found" interval="200ms"'

  - name: object_not_tracked
    starts_with: ['[SHOULD NOT HAPPEN] failed to update managedFields', slow openapi aggregation of]
    severity: routine
    why: The request succeeds all the same.
    examples:
      - line: 'E0310 09:00:00.000000       1 fieldmanager.go:155] "[SHOULD NOT HAPPEN] failed to update managedFields" err="failed to convert new object to smd typed"'

  - name: size_estimate_skipped
    starts_with: Error getting keys
    mentions: Too large resource version
    # Only the line's number tells this release from those in which the message is true.
    attributes: {caller: 'stats.go:136'}
    severity: routine
    why: Kubernetes 1.34.0 could not estimate the size of a resource that rarely changes. No request fails.
    examples:
      - line: 'I0310 09:00:00.000000       1 stats.go:136] "Error getting keys" err="Timeout: Too large resource version: 912, current: 870"'

  - name: allocation_repaired
    starts_with: ['the cluster IP ', 'the ClusterIP ', 'the node port ']
    contains: [is not allocated; repairing, 'may have leaked: flagging for later clean up']
    severity: routine
    why: A periodic check met a Service that was just being created or deleted, and puts its address or port right.
    examples:
      - line: 'E0310 09:00:00.000000       1 repairip.go:372] "Unhandled Error" err="the ClusterIP [IPv4]: 10.96.0.9 for Service shop/web is not allocated; repairing" logger="UnhandledError"'

  - name: openshift_not_counted
    starts_with: ClusterQuotaAdmission received non-meta object
    also:
      - starts_with: 'invalid resource name '
        caller: apiaccess_count_controller.go
    severity: routine
    why: OpenShift left a request out of its cluster quotas or of its count of API requests. The request is served all the same.
    examples:
      - line: 'W0310 09:00:00.000000      18 admission.go:98] ClusterQuotaAdmission received non-meta object *unstructured.Unstructured'
      - line: 'E0310 09:00:00.000000      18 apiaccess_count_controller.go:140] invalid resource name "a/b": [may not contain ''/'']'
