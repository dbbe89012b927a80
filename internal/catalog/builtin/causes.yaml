# The origins that an incident can have. Add one only if it sends the operator somewhere else than these do.
causes:
  - {name: disk_slow, title: slow disk}
  - {name: disk_full, title: full disk}
  - {name: etcd_quota, title: etcd running out of quota, clusterwide: true}
  - {name: etcd_maintenance, title: maintenance of etcd}
  - {name: etcd_damaged, title: damaged data in etcd}
  - {name: network, title: network fault}
  - {name: node_stopped, title: stopped node}
  - {name: process_stopped, title: stopped program, set_off_by: &programs [etcd, kube-apiserver, kube-controller-manager, kube-scheduler]}
  - {name: webhook, title: failing or slow webhook, clusterwide: true, set_off_by: [mutatingwebhookconfigurations, validatingwebhookconfigurations]}
  - {name: aggregated_api, title: unavailable aggregated API, clusterwide: true, set_off_by: [apiservices]}
  - {name: client_load, title: load from one client, clusterwide: true, set_off_by: [daemonsets, flowschemas, prioritylevelconfigurations]}
  - {name: certificate, title: bad certificate}
  - {name: credentials, title: refused credentials}
  - {name: permissions, title: missing permissions, clusterwide: true, set_off_by: [clusterrolebindings, clusterroles, rolebindings, roles]}
  - {name: encryption, title: failing encryption}
  - {name: configuration, title: wrong configuration, set_off_by: *programs}
  - {name: workers_lost, title: lost worker nodes, clusterwide: true}
  - {name: planned_restart, title: planned restart, set_off_by: *programs}
  - {name: unknown, title: unknown, set_off_by: *programs}

# Failures that read the same whichever program reports them. A rule asks for one with "error", and a kind
# takes its cause from them with "cause_from_error". The first that fits wins, so an error that wraps others comes first.
errors:
  - name: webhook
    contains: ['failed calling webhook ', 'conversion webhook for ']
    cause: webhook
    title: a webhook failed
    advice: The error names the webhook. Check its pods and its Service.
  - name: over_quota
    contains: [database space exceeded, 'etcdserver: no space']
    cause: etcd_quota
    title: etcd's database was over its quota
  - name: disk_full
    contains: [no space left on device, disk quota exceeded, database or disk is full]
    cause: disk_full
    title: a disk was full
    advice: The error names the file. Free space or inodes on its file system, but delete nothing in a data directory.
  - name: disk_failed
    contains: [read-only file system, input/output error, disk I/O error]
  - name: damaged_database
    contains: [database disk image is malformed]
    cause: etcd_damaged
    title: the database is damaged
  - name: damaged_etcd
    contains: [crc mismatch, 'walpb: ', 'wal: ', 'snap: ', invalid database, failed to find database snapshot file]
    cause: etcd_damaged
    title: etcd's data is damaged
  - name: expired_certificate
    contains: [certificate has expired, expired certificate]
    cause: certificate
    title: a certificate had expired
    advice: >-
      Find it with `kubeadm certs check-expiration`, renew it with `kubeadm certs renew NAME`, and restart its user. If none has expired,
      check the clocks, and restart an apiserver that has run for a year or more: that renews its loopback certificate.
  - name: untrusted_certificate
    contains: ['x509: ', 'tls: bad certificate', 'tls: unknown certificate', 'tls: private key does not match']
    cause: certificate
    title: a certificate was not accepted
    advice: The error names the certificate's fault. Check its names, and that both sides use the same CA.
  - name: unauthorized
    contains: [Unauthorized, the server has asked for the client to provide credentials]
    cause: credentials
    title: its credentials were refused
  - name: forbidden
    contains: [' is forbidden: ']
    cause: permissions
    title: it lacked a permission
  - name: refused
    contains: [connection refused, 'connect: no such file or directory']
    cause: process_stopped
    title: connections were refused
  - name: misconfigured
    contains:
      - unknown flag
      - flag provided but not defined
      - unrecognized feature gate
      - invalid argument "
      - invalid configuration
      - address already in use
      - no such file or directory
      - permission denied
      - error converting YAML
    cause: configuration
  - name: unresolved
    contains: [no such host, server misbehaving]
    title: a host name did not resolve
  - name: unreachable
    contains: [no route to host, network is unreachable, i/o timeout]
  - name: timed_out
    contains: [timed out, deadline exceeded, Timeout exceeded, handshake timeout, in the time allotted]
  - name: connection_lost
    contains: [connection reset by peer, client connection lost]
  - name: unreadable_data
    contains: [corrupt, crc mismatch, failed to decrypt]
  - name: locked
    contains: [database is locked]
  - name: exhausted
    contains: [too many open files, cannot allocate memory, out of memory]
