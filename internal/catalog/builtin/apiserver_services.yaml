# What the apiserver depends on besides etcd and the admission webhooks.
rules:
  - name: audit_events_lost
    component: kube-apiserver
    starts_with: Error in audit plugin
    subject: {after: "plugin '", before: "'"}
    severity: warning
    cause_from_error: true
    title: 'The audit backend {subject} lost events: {error}'
    advice: Check the audit log's file system, or the audit webhook's receiver. In the mode `blocking-strict` the requests fail too.
    examples:
      - line: "E0310 09:00:00.000000       1 metrics.go:110] Error in audit plugin 'log' affecting 1 audit events: write /var/log/audit.log: no space left on device"
        subject: log

  - name: konnectivity_down
    component: kube-apiserver
    starts_with: [Failed to get a backend, apiserver received an error that is not an metav1.Status]
    mentions: No agent available
    also:
      - starts_with: failed to create connection to uds name
    goes_on: warning
    gap: 2m
    cause: network
    causes: {any: [webhook_failed_closed, webhook_failed_open, aggregated_api_failure, kubelet_unreachable]}
    title: 'Konnectivity gave the apiserver no way into the cluster: {error}'
    advice: >-
      Webhooks, aggregated APIs, logs and exec all go that way. Check that the server runs, and that the konnectivity-agent pods
      reach every server, not only the one behind a load balancer.
    examples:
      - line: 'E0310 09:00:00.000000    1420 server.go:528] "Failed to get a backend" err="No agent available" dialID=7'

  - name: authentication_webhook_failed
    component: kube-apiserver
    starts_with: Failed to make webhook authenticator request
    unless: context canceled
    goes_on: warning
    cause: webhook
    causes: {node: authentication_failures}
    title: 'Calls to the authentication webhook failed: {error}'
    advice: Tokens that only it knows are refused. Check the server in `--authentication-token-webhook-config-file`.
    examples:
      - line: 'E0310 09:00:00.000000       1 webhook.go:154] Failed to make webhook authenticator request: Post "https://127.0.0.1:21362/authenticate?timeout=30s": EOF'

  # It tries every ten seconds.
  - name: oidc_issuer_unavailable
    component: kube-apiserver
    starts_with: 'oidc authenticator: initializing plugin'
    goes_on: warning
    gap: 1m
    causes: {node: authentication_failures}
    title: 'The apiserver could not read its OIDC issuer: {error}'
    advice: Nobody can log in through it meanwhile. Check the issuer's URL and CA, and that the node can reach it.
    examples:
      - line: 'E0310 09:00:00.000000       1 oidc.go:382] oidc authenticator: initializing plugin: Get "https://id.example.com/.well-known/openid-configuration": EOF'

  - name: kms_unhealthy
    component: kube-apiserver
    starts_with: kms plugin failed health check probe
    goes_on: warning
    gap: 2m
    cause: encryption
    causes: {node: apiserver_not_ready}
    title: 'The KMS plugin failed its health check: {error}'
    advice: Secrets fail once the cached keys run out. Check the plugin's own log, and its way to the key service.
    examples:
      - line: 'E0310 09:00:00.000000       1 config.go:402] "kms plugin failed health check probe" err="rpc error: code = Unavailable" name="vault"'

  - name: configuration_not_reloaded
    component: kube-apiserver
    starts_with:
      - failed to read authentication config file
      - failed to load authentication config
      - failed to validate authentication config
      - failed to update authentication config
      - reloading authorization config
      - error processing encryption config file
    level: error
    severity: warning
    cause: configuration
    title: 'The apiserver refused a changed configuration file, and keeps the old settings: {error}'
    advice: Mend the file before this apiserver restarts, because it may not start with it.
    examples:
      - line: 'E0310 09:00:00.000000       1 authentication.go:766] "failed to load authentication config" err="strict decoding error: unknown field \"jwts\""'

  # A certificate and its key that are written one after the other do not match for a moment.
  - name: certificate_not_reloaded
    component: [kube-apiserver, kube-controller-manager, kube-scheduler]
    starts_with: 'key failed with : '
    caller: [dynamic_serving_content.go, dynamic_cafile_content.go, tlsconfig.go]
    goes_on: warning
    gap: 20m
    cause: certificate
    title: '{component} could not load a changed certificate, and keeps the old one: {error}'
    advice: Check that the certificate and its key are there and match, before the old one expires or the program restarts.
    examples:
      - line: 'E0310 09:00:00.000000       1 dynamic_serving_content.go:221] "Unhandled Error" err="key failed with : tls: private key does not match public key" logger="UnhandledError"'

  # It writes these every ten seconds, so they show a failing etcd even when no client calls.
  - name: apiserver_upkeep_failed
    component: kube-apiserver
    starts_with: [Failed to update lease, Failed to ensure lease exists, unable to sync kubernetes service]
    mentions: 'etcdserver: '
    unless: database space exceeded
    caller: controller.go
    goes_on: warning
    gap: 2m
    caused_by: {node: etcd_calls_failing}
    title: 'The apiserver could not renew its own lease or endpoint: {error}'
    advice: Read etcd's log of the same time.
    examples:
      - line: 'E0310 09:00:00.000000       1 controller.go:195] "Failed to update lease" err="etcdserver: request timed out"'
