# Admission webhooks. The parser finds the reason of a failed call, because that takes more than a list of phrases.
conditions:
  - name: webhook_slow
    escalate: [{time: 20s, to: warning}, {count: 10, within: 2m, to: warning}]
    gap: 1m
    cause: webhook
    causes: {node: [request_timeout, etcd_client_errors, etcd_not_answering, audit_write_stall, post_start_hook_failed]}
    title: Webhook {subject} held up {count} request(s)
    advice: &slow Check the webhook's CPU limit and what it waits for. Narrow its rules, or give it more replicas.

  # Without traces, a slow webhook shows only as calls that time out or are given up.
  - name: webhook_waits
    reported_as: webhook_slow
    severity: routine
    escalate: [{count: 10, within: 2m, to: warning}]
    gap: 1m
    cause: webhook
    causes: {node: webhook_slow}
    title: Webhook {subject} held up {count} request(s) until their time ran out
    advice: *slow

  - name: webhook_failed_open
    goes_on: warning
    cause: webhook
    title: Webhook {subject} failed, and {count} request(s) passed unchecked
    advice: &unlogged Add the apiserver's own log of the same time, which says why each call failed.
    reasons: &reasons
      - name: invalid_response
        title: the answer was not a valid AdmissionReview
        advice: Check that the path reaches the webhook's handler, and that its answer has the request's `uid`, `apiVersion` and `kind`.
      - name: http_not_found
        title: the server did not know its path (HTTP 404)
        advice: Compare the path in `clientConfig` with those that the running version of the webhook serves.
      - name: http_error
        title: the server answered with an HTTP error
        advice: The call reached a server, so read the webhook's own log, and that of any proxy or mesh sidecar in front of it.
      - name: tunnel
        cause: network
        title: the tunnel from the apiserver to the cluster failed
        advice: Check the konnectivity server and agents, or the SSH or k3s tunnel. The webhook itself may be fine.
      - name: http_proxy
        title: an HTTP proxy did not pass the call on
        advice: Add `.svc` and the Service and pod networks to the apiserver's `NO_PROXY`, or allow the address in the proxy.
      - name: service_not_found
        title: its Service, or that Service's port, did not exist
        advice: This is normal for a moment during an install. Otherwise restore the Service, or delete the webhook configuration that an uninstall left behind.
      - name: no_endpoints
        title: no ready pod stood behind its Service
        advice: Check that the webhook's pods run and are Ready, and that the Service selects them. A webhook must not cover its own pods.
      - name: dns
        title: its host name did not resolve
        advice: The apiserver resolves names through its node, not through cluster DNS. Fix the URL, or name a Service in `clientConfig`.
      - name: tls_expired
        title: its certificate had expired or was not yet valid
        advice: Renew the serving certificate and its CA, and have the webhook load them. Check the nodes' clocks too.
      - name: tls_name_mismatch
        title: its certificate was for another name
        advice: Issue the certificate with `SERVICE.NAMESPACE.svc`, or the URL's host, as a subject alternative name.
      - name: tls_unknown_authority
        title: its certificate did not match the caBundle
        advice: Set the webhook configuration's `caBundle` to the CA that signed the serving certificate, and check whatever injects it.
      - name: tls_other
        title: the TLS handshake failed
        advice: Check that the port serves TLS and not plain HTTP, and that it needs no client certificate that the apiserver lacks.
      - name: connection_refused
        title: nothing listened on its port
        advice: Check whether the webhook's pod was starting or crashing then, and that the Service's `targetPort` is the port it listens on.
      - name: unreachable
        title: the network had no way to it
        advice: Check the routes, the CNI and any firewall between the control-plane nodes and the webhook's pods.
      - name: connect_timeout
        title: the connection was never set up
        advice: Look for a firewall or NetworkPolicy that drops traffic from the control plane to the webhook's port, or a pod too starved to shake hands.
      - name: timeout
        title: no answer came in time
        advice: Check the webhook's CPU limit and what it waits for. If it never answers, look for a firewall that drops the traffic.
      - name: canceled
        title: the caller went away
        advice: A client that gives up is no fault of the webhook. If many do, check how long the webhook takes.
      - name: connection_closed
        title: the connection closed before the answer
        advice: Look for restarts, out-of-memory kills and panics of the webhook's pods, and for a proxy that cuts connections.
      - name: misconfigured
        title: its registration cannot work
        advice: 'Correct the webhook configuration as the error says: its `clientConfig`, `admissionReviewVersions` or `sideEffects`.'
      - name: match_condition
        title: one of its matchConditions could not be evaluated
        advice: Fix the CEL expression. Guard fields that can be absent with `has()`.
      - name: other
        title: of an error of no known kind
        advice: Read the error at that line, and the webhook's own log of the same time.

  - name: webhook_failed_closed
    severity: warning
    goes_on: critical
    cause: webhook
    causes: {node: [audit_server_errors, post_start_hook_failed], any: [controller_blocked_by_webhook, apiserver_failing]}
    title: Webhook {subject} failed, and rejected {count} request(s)
    advice: *unlogged
    reasons: *reasons

  - name: audit_webhook_failed_open
    goes_on: warning
    stands_in_for: webhook_failed_open
    cause: webhook
    title: Webhook {subject} failed, and {count} audited request(s) passed unchecked
    advice: *unlogged
    reasons: *reasons

  - name: audit_webhook_failed_closed
    severity: warning
    goes_on: critical
    stands_in_for: webhook_failed_closed
    cause: webhook
    causes: {node: audit_server_errors}
    title: Webhook {subject} failed, and rejected {count} audited request(s)
    advice: *unlogged
    reasons: *reasons
