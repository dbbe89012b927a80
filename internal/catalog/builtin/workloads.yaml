# Trouble of workloads that reaches beyond one of them. That of a single ordinary workload is routine.
rules:
  - name: system_pods_denied
    component: kube-controller-manager
    starts_with: &system_workloads [sync "kube-system/, Sync "kube-system/, kube-system/]
    mentions: '" denied the request'
    subject: {after: 'admission webhook "', before: '"'}
    goes_on: warning
    gap: &backoff 20m
    cause: webhook
    title: 'Webhook {subject} denied pods of kube-system: {error}'
    advice: DNS and the network may depend on them. Leave kube-system out with the webhook's `namespaceSelector`, or mend its policy.
    examples:
      - line: 'E0310 09:00:00.000000       1 replica_set.go:640] "Unhandled Error" err="sync \"kube-system/coredns-5d\" failed with admission webhook \"policy.example.com\" denied the request: no owner label" logger="UnhandledError"'
        subject: policy.example.com

  - name: system_pods_refused
    component: kube-controller-manager
    starts_with: *system_workloads
    mentions: ['is forbidden: exceeded quota', 'is forbidden: failed quota', insufficient quota, violates PodSecurity, 'denied request: ']
    goes_on: warning
    gap: *backoff
    cause: configuration
    title: 'A quota or a policy refused pods of kube-system: {error}'
    advice: DNS and the network may depend on them. The error names the quota or the policy; raise it, or exempt kube-system.
    examples:
      - line: 'E0310 09:00:00.000000       1 daemon_controller.go:411] "Unhandled Error" err="kube-system/cilium failed with : pods \"cilium-x\" is forbidden: violates PodSecurity \"baseline:latest\"" logger="UnhandledError"'

  - name: autoscaler_without_metrics
    component: kube-controller-manager
    starts_with: failed to compute desired number of replicas
    mentions: the server is currently unable to handle the request
    subject: {after: 'handle the request (get ', before: )}
    goes_on: warning
    gap: 2m
    cause: aggregated_api
    caused_by: {any: aggregated_api_failure}
    title: Autoscalers could not read {subject}, so nothing was scaled by it
    advice: Check `kubectl get apiservices`, and the metrics server or adapter behind the one that is not available.
    examples:
      - line: 'E0310 09:00:00.000000       1 horizontal.go:270] failed to compute desired number of replicas based on listed metrics for Deployment/shop/web: unable to fetch metrics from resource metrics API: the server is currently unable to handle the request (get pods.metrics.k8s.io)'
        subject: pods.metrics.k8s.io

  # By default a pod stays for five minutes on a node that is not ready.
  - name: pods_evicted
    component: kube-controller-manager
    starts_with: [Deleting pod, NoExecuteTaintManager is deleting]
    caller: [taint_eviction.go, taint_manager.go]
    escalate: [{count: 10, to: warning}]
    noticed_after: 5m
    caused_by: {any: workers_not_ready}
    title: The controller manager evicted {count} pod(s) from nodes that were not ready or had a NoExecute taint
    advice: Find the nodes with `kubectl get nodes`. If they ran all along, check the way from their kubelets to the apiserver.
    examples:
      - line: 'I0310 09:00:00.000000       1 taint_eviction.go:111] "Deleting pod" logger="taint-eviction-controller" controller="taint-eviction-controller" pod="shop/web-5d-x"'

  # Two apiservers that pick the same address log this too, and one tries again.
  - name: service_address_not_allocated
    component: kube-apiserver
    starts_with: can not create IPAddress
    unless: [already exists, already allocated, context canceled]
    goes_on: warning
    cause_from_error: true
    title: 'The apiserver could not give a Service its address: {error}'
    advice: New Services get no ClusterIP meanwhile. Look for a webhook or a policy that covers `ipaddresses`.
    examples:
      - line: 'I0310 09:00:00.000000       1 ipallocator.go:224] can not create IPAddress 10.96.0.9: Internal error occurred: failed calling webhook "policy.example.com": EOF'
