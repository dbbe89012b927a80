# Watches, and the caches that the apiserver and the controllers fill from them.
rules:
  - name: watch_cache_stalled
    component: kube-apiserver
    starts_with: Error getting keys
    mentions: Too large resource version
    yields_to: size_estimate_skipped
    goes_on: warning
    gap: 3m
    noticed_after: 90s
    caused_by: {node: watch_cache_reset}
    title: 'A watch cache stayed behind the datastore: {error}'
    advice: >-
      If "current" does not grow, that cache serves old objects. Restart this apiserver, and check that its etcd or kine is a
      release that sends progress notifications.
    examples:
      - line: 'I0310 09:00:00.000000       1 stats.go:143] "Error getting keys" err="Timeout: Too large resource version: 912, current: 870"'

  - name: watch_cache_inconsistent
    component: kube-apiserver
    starts_with: Cache consistency check failed
    subject: {attribute: resource}
    severity: warning
    title: The watch cache of {subject} differed from etcd
    advice: Compare the members with `etcdctl endpoint hashkv`. If they agree, restart this apiserver to fill its cache anew.
    examples:
      - line: 'E0310 09:00:00.000000       1 delegator.go:344] "Cache consistency check failed" group="" resource="pods" resourceVersion="912" etcdDigest="1f" cacheDigest="2e"'
        subject: pods

  # One lost connection ends every watch of a client at once.
  - name: watch_connection_lost
    component: [kube-controller-manager, kube-scheduler]
    starts_with: ['Warning: watch ended with error', k8s.io/, vendor/]
    caller: reflector.go
    mentions: 'from the watch stream: http2: client connection lost'
    echo: repeating
    goes_on: warning
    caused_by: {any: node_silent}
    title: '{component} lost the connection that carried its watches'
    advice: >-
      The apiserver stopped answering its pings, so it acted on old objects for up to 45 s. Check the load balancer and the network between them.
    examples:
      - line: 'I0310 09:00:00.000000       1 reflector.go:556] "Warning: watch ended with error" reflector="k8s.io/client-go/informers/factory.go:160" type="*v1.Node" err="an error on the server (\"unable to decode an event from the watch stream: http2: client connection lost\") has prevented the request from succeeding"'

  # The informers in factory.go are those of built-in resources, which do not come and go as custom ones do.
  - name: api_not_served
    component: [kube-apiserver, kube-controller-manager, kube-scheduler]
    starts_with: Failed to watch
    attributes: {reflector: k8s.io/client-go/informers/factory.go}
    mentions: &not_served the server could not find the requested resource
    subject: {after: 'failed to list *', before: ': ', attribute: type}
    also:
      - starts_with: [k8s.io/client-go/informers/factory.go, vendor/k8s.io/client-go/informers/factory.go]
        mentions: *not_served
        subject: {after: 'ailed to list *', before: ': ', or: {after: 'Failed to watch *', before: ': '}}
    escalate: [{count: 3, within: 1m, to: warning}]
    goes_on: warning
    gap: 2m
    cause: configuration
    causes: {program: post_start_hook_failed}
    title: '{component} needs the API of {subject}, which is not served'
    advice: >-
      It does no work until it can list that. Either a feature gate is on while its API is off in the apiserver's `--runtime-config`,
      or this program's version is too far from the apiserver's.
    examples:
      - line: 'E0310 09:00:00.000000       1 reflector.go:204] "Failed to watch" err="failed to list *v1beta1.MutatingAdmissionPolicy: the server could not find the requested resource" reflector="k8s.io/client-go/informers/factory.go:161" type="*v1beta1.MutatingAdmissionPolicy"'
        subject: v1beta1.MutatingAdmissionPolicy
      - line: 'E0310 09:00:00.000000       1 reflector.go:138] k8s.io/client-go/informers/factory.go:134: Failed to watch *v1beta1.CSIStorageCapacity: failed to list *v1beta1.CSIStorageCapacity: the server could not find the requested resource'
        subject: v1beta1.CSIStorageCapacity

  # It tries again every 30 s.
  - name: garbage_collector_not_synced
    component: kube-controller-manager
    starts_with:
      - 'Garbage collector: not all resource monitors could be synced'
      - timed out waiting for dependency graph builder sync
      - unable to sync caches for garbage collector
    also:
      - starts_with: Unable to sync caches
        attributes: {logger: garbage-collector}
      - starts_with: Unable to sync caches
        attributes: {controller: garbage collector}
    goes_on: warning
    gap: 2m
    caused_by: {any: [conversion_webhook_failure, aggregated_api_failure], node: apiserver_unreachable}
    title: The garbage collector could not list every resource
    advice: >-
      Objects whose owners were deleted may stay meanwhile. The failed lists in the same log name the resource:
      look for a CRD whose conversion webhook is down, or an aggregated API.
    examples:
      - line: 'E0310 09:00:00.000000       1 garbagecollector.go:268] timed out waiting for dependency graph builder sync during GC sync (attempt 3)'
      - line: 'E0310 09:00:00.000000       1 shared_informer.go:527] "Unable to sync caches" logger="garbage-collector-controller.UnhandledError"'

  # The apiserver makes this certificate as it starts, for its calls to itself.
  - name: loopback_certificate_expired
    component: kube-apiserver
    starts_with: [Failed to watch, k8s.io/, vendor/]
    caller: reflector.go
    error: expired_certificate
    yields_to: apiserver_certificate_expired
    severity: warning
    goes_on: critical
    cause: certificate
    causes: {program: serving_certificate_refused}
    title: The apiserver could not call itself, because its loopback certificate had expired
    advice: Restart the apiserver, which makes a new one. That certificate is in no file, so `kubeadm certs` does not know it. Check the clock too.
    examples:
      - line: 'E0310 09:00:00.000000       1 reflector.go:150] k8s.io/client-go/informers/factory.go:160: Failed to watch *v1.Secret: failed to list *v1.Secret: Get "https://[::1]:6443/api/v1/secrets": x509: certificate has expired or is not yet valid'
