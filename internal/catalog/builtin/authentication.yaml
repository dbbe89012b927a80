# Requests that the apiserver could not authenticate.
rules:
  - name: authentication_failures
    starts_with: Unable to authenticate the request
    quote: err
    signal: authentication_failure
    goes_on: warning
    causes: {node: apiserver_unauthorized}
    title: "{count} request(s) failed authentication"
    advice: The audit log has the client's address.
    # An error often lists several causes, so the specific ones come first.
    reasons:
      # The apiserver's own call failed, whatever certificate or token the error goes on to name.
      - name: backend_error
        contains: [Post ", Get ", Post http, fetching keys, error on the server, 'the server is ']
        title: a token could not be checked
        advice: The check was cut short, which need not be the token's fault. Look at etcd and any authentication webhook at that time.
      - name: token_expired
        contains: [token has expired, token is expired, Token has expired]
        cause: credentials
        title: a token had expired
        advice: Look for a client that does not reload its token. The audit log has its address.
      - name: token_invalidated
        contains: [has been invalidated, has been deleted, marked invalid, does not match claim, '" not found']
        title: a token's pod or service account was gone
        advice: This is normal while pods are deleted. If it goes on, restart the pod that still uses the token.
      - name: token_not_yet_valid
        contains: [not valid yet, issued in the future, before the nbf]
        title: a token was not valid yet
        advice: Check that the clocks of the control-plane nodes and the token's issuer agree.
      - name: certificate_expired
        error: expired_certificate
        severity: warning
        cause: certificate
        title: a client certificate had expired
        advice: Renew it. `kubeadm certs check-expiration` covers the control plane's own; check the kubelets' too.
      - name: invalid_certificate
        contains: ['x509: ', verifying certificate]
        cause: certificate
        title: a client certificate was not trusted
        advice: Look for a client whose kubeconfig is of another cluster, or from before a change of CA.
      - name: backend_error
        contains: [context canceled, deadline exceeded, dial tcp, not initialized, 'etcdserver: ']
      - name: invalid_token
        contains: [Token, token, jose]
        cause: credentials
        title: a token was invalid
        advice: Find the client in the audit log. If there are many, check that every apiserver has the same service account keys.
      - name: other
        title: of another error
        advice: Read the error at that line. The audit log has the client's address.
    examples:
      - line: 'E0310 09:00:00.000000       1 authentication.go:75] "Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"'
        reason: token_expired
