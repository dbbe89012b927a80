# Encryption of Secrets at rest.
rules:
  - name: decryption_failed
    component: kube-apiserver
    starts_with: failed to decrypt data
    also:
      # Old apiservers log only what the failure did to a watch cache or a request.
      - starts_with: &consequences
          - cacher (
          - unexpected ListAndWatch error
          - apiserver received an error that is not an metav1.Status
          - failed to prepare current and previous objects
          - Failed to watch
          - k8s.io/
        mentions: [unable to transform key, no matching prefix found, invalid padding on input, message authentication failed]
    yields_to: kms_failed
    severity: critical
    cause: encryption
    causes: {node: &unreadable [watch_cache_reset, apiserver_not_ready, audit_server_errors]}
    title: The apiserver could not decrypt stored objects
    advice: >-
      The key that wrote them is missing from `--encryption-provider-config`. Put the old key back on every apiserver,
      after the current one, and restart them. Do not delete the objects.
    examples:
      - line: 'E0310 09:00:00.000000       1 transformer.go:164] "failed to decrypt data" err="no matching prefix found"'
      - line: 'E0310 09:00:00.000000       1 cacher.go:419] cacher (*core.Secret): unexpected ListAndWatch error: failed to list *core.Secret: unable to transform key "/registry/secrets/default/a": invalid padding on input; reinitializing...'

  - name: kms_failed
    component: kube-apiserver
    starts_with: failed to decrypt data
    mentions: &kms_error [rpc error, deadline exceeded]
    also:
      - starts_with: failed to encrypt data
      - starts_with: *consequences
        contains: [unable to transform key, failed to decrypt DEK, failed to encrypt DEK]
        mentions: *kms_error
    severity: warning
    escalate: [{after: 1m, to: critical}]
    gap: 2m
    cause: encryption
    causes: {node: *unreadable}
    title: The KMS plugin failed, so the apiserver could not encrypt or decrypt objects
    advice: Check the KMS plugin's own log, its credentials and its way to the key service, and that the key is still enabled.
    examples:
      - line: 'E0310 09:00:00.000000       1 transformer.go:164] "failed to decrypt data" err="failed to decrypt DEK, error: rpc error: code = DeadlineExceeded desc = context deadline exceeded"'
