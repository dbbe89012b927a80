# Connections that an etcd member refuses.
rules:
  - name: etcd_certificate_expired
    component: etcd
    starts_with: [rejected connection, prober detected unhealthy status, failed to reach the peer, 'health check for peer ']
    error: expired_certificate
    severity: warning
    goes_on: critical
    cause: certificate
    causes: {any: [etcd_member_cut_off, etcd_connection_tls, etcd_connection_dropped]}
    title: Connections of {component} failed because a certificate had expired
    advice: >-
      Find it with `kubeadm certs check-expiration`: that of etcd, of a peer, or `apiserver-etcd-client`.
      Renew it and restart its user. Check the nodes' clocks too.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/config_logging.go:194","msg":"rejected connection on client endpoint","remote-addr":"10.0.0.1:50110","error":"tls: failed to verify certificate: x509: certificate has expired or is not yet valid"}'

  - name: etcd_connection_rejected
    component: etcd
    starts_with: rejected connection
    yields_to: [etcd_certificate_expired, etcd_connection_given_up]
    escalate: [{after: 3m, to: warning}, {count: 30, within: 1m, for: 20s, to: warning}]
    gap: 150s
    cause_from_error: true
    causes: {any: [etcd_peer_unreachable, etcd_member_cut_off, etcd_connection_tls, etcd_connection_dropped]}
    title: '{component} rejected connections'
    advice: >-
      The line has the client's address and the TLS error. Check that this client or peer uses TLS, with a certificate from etcd's CA.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/config_logging.go:194","msg":"rejected connection on peer endpoint","remote-addr":"10.0.0.2:50110","error":"remote error: tls: bad certificate"}'
      - line: '2026-03-10 09:00:00.000000 I | embed: rejected connection from "10.0.0.9:50110" (error "tls: first record does not look like a TLS handshake", ServerName "")'

  - name: etcd_connection_given_up
    component: etcd
    starts_with: rejected connection
    mentions: [EOF, connection reset by peer, use of closed network connection, broken pipe]
    severity: routine
    why: The client left during the handshake, as TCP probes and the canceled dials of Kubernetes 1.34 do.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/config_logging.go:188","msg":"rejected connection on client endpoint","remote-addr":"127.0.0.1:47720","server-name":"","error":"EOF"}'

  - name: etcd_open_to_all
    component: etcd
    starts_with: [scheme is HTTP while, scheme is http or unix while, 'The scheme of ']
    contains: client-cert-auth
    title: One of etcd's URLs takes clients with no certificate
    advice: Whoever reaches that URL can read and change all data. Make it `https`, unless only this node's root can reach it.
    examples:
      - line: '{"level":"warn","ts":"2026-03-10T09:00:00.000000Z","caller":"embed/etcd.go:673","msg":"scheme is http or unix while --client-cert-auth is enabled; ignoring client cert auth for this URL","client-url":"http://10.0.0.1:2379"}'
