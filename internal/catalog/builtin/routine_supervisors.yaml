# Warnings and errors of a healthy k3s or RKE2.
rules:
  - name: supervisor_started
    component: kube-apiserver
    starts_with: [Starting rke2 v, Starting k3s v]
    severity: routine
    condition: datastore_starting
    why: The line tells the report that etcd is not up yet.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=info msg="Starting rke2 v1.33.5+rke2r1 (0123abcd)"'

  - name: datastore_ready
    component: kube-apiserver
    starts_with:
      - etcd data store connection OK
      - Connection to etcd is ready
      - ETCD server is now running
      - Kine available at
      # A server that runs no datastore of its own logs only this.
      - Kube API server is now running
    severity: routine
    ends: datastore_starting
    why: The line tells the report that the calls which failed before it were part of a start.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=info msg="Connection to etcd is ready"'

  - name: supervisor_starting
    component: kube-apiserver
    starts_with:
      - Failed to load kernel module
      - Host resolv.conf includes
      - Disabling CPU quotas
      - Bootstrap key already exists
      - bootstrap key exists
      - not running in CIS mode
      - Unable to fetch coredns config map
      - Cluster CA certificate is not trusted by the host CA bundle
    also:
      - starts_with: dynamiclistener
        contains: no cached certificate available for preload
    severity: routine
    why: A supervisor comments on its node and its configuration as it starts.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=warning msg="Failed to load kernel module nft-expr-counter with modprobe"'

  - name: tunnel_closed
    component: kube-apiserver
    starts_with: ['error in remotedialer server [400]', Remotedialer proxy error]
    mentions: ['websocket: close', context canceled]
    severity: routine
    why: An agent of k3s or RKE2 left, and its tunnel closed.
    examples:
      - line: 'time="2026-03-10T09:00:00Z" level=error msg="Remotedialer proxy error" error="websocket: close 1006 (abnormal closure): unexpected EOF"'
