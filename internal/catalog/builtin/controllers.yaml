# What keeps controllers from their work while the apiserver is up.
rules:
  - name: api_discovery_incomplete
    component: kube-controller-manager
    starts_with:
      - unable to retrieve the complete list of server APIs
      - unable to get all supported resources from server
      - Unable to get all supported resources from server
      - initial discovery check failure
      - Initial discovery check failure
      - Error during resource discovery
      - deletion of namespace
      - Deletion of namespace failed
    mentions: unable to retrieve the complete list of server APIs
    subject: {after: 'list of server APIs: ', before: ': '}
    also:
      - starts_with: couldn't get resource list for
        mentions: the server is currently unable to handle the request
        subject: {after: 'list for ', before: ': '}
    goes_on: warning
    gap: 2m
    cause: aggregated_api
    title: '{component} could not discover the aggregated API {subject}'
    advice: >-
      Namespaces cannot be deleted meanwhile. Check `kubectl get apiservices` and the pods behind it,
      or delete the APIService if they are gone for good.
    examples:
      - line: 'E0310 09:00:00.000000       1 resource_quota_controller.go:446] "Unhandled Error" err="unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1" logger="UnhandledError"'
        subject: metrics.k8s.io/v1beta1
      - line: 'E0310 09:00:00.000000       1 namespace_controller.go:164] "Deletion of namespace failed" err="unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1"'
        subject: metrics.k8s.io/v1beta1

  # The garbage collector says the same, in a form that differs from release to release.
  - name: api_groups_undiscovered
    component: kube-controller-manager
    starts_with: failed to discover some groups
    goes_on: warning
    gap: 2m
    cause: aggregated_api
    caused_by: {any: aggregated_api_failure}
    title: The garbage collector could not discover every API, because an aggregated one was unavailable
    advice: Check `kubectl get apiservices`, and the pods behind any that is not available.
    examples:
      - line: 'I0310 09:00:00.000000       1 garbagecollector.go:826] "failed to discover some groups" logger="garbage-collector-controller" groups="map[metrics.k8s.io/v1beta1:stale GroupVersion discovery]"'

  - name: controller_blocked_by_webhook
    component: kube-controller-manager
    starts_with: [sync ", Sync ", 'syncing ', 'Error syncing ', 'error syncing ']
    mentions: 'failed calling webhook '
    subject: &webhook {after: 'failed calling webhook "', before: '"'}
    also:
      # This message starts with the DaemonSet's name.
      - contains: 'failed calling webhook '
        caller: daemon_controller.go
        level: error
        subject: *webhook
    goes_on: warning
    cause: webhook
    title: A controller could not create or update objects because webhook {subject} failed
    advice: Rollouts and replacements of pods wait meanwhile. Check the webhook's pods and its Service.
    examples:
      - line: 'E0310 09:00:00.000000       1 replica_set.go:560] "Unhandled Error" err="sync \"shop/web-5d\" failed with Internal error occurred: failed calling webhook \"policy.example.com\": failed to call webhook: EOF" logger="UnhandledError"'
        subject: policy.example.com
      - line: 'E0310 09:00:00.000000       1 daemon_controller.go:411] logging/agent failed with : Internal error occurred: failed calling webhook "policy.example.com": EOF'
        subject: policy.example.com
      - line: 'E0310 09:00:00.000000       1 stateful_set.go:440] "Error syncing StatefulSet, requeuing" err="Internal error occurred: failed calling webhook \"policy.example.com\": EOF" key="shop/db"'
        subject: policy.example.com

  # A new cluster logs this too, until its first node is ready.
  - name: workers_not_ready
    component: kube-controller-manager
    starts_with: Controller detected that all Nodes are not-Ready
    also:
      - starts_with: Controller detected that zone
        attributes: {newState: Disruption}
      - starts_with: Controller detected that zone
        contains: [is now in state PartialDisruption, is now in state FullDisruption]
    severity: warning
    holds: true
    gap: 1h
    noticed_after: 1m
    cause: workers_lost
    caused_by: {program: starting}
    title: Most or all nodes of the cluster or of a zone were not ready
    advice: >-
      Their kubelets stopped reporting. Check `kubectl get nodes`, then a kubelet's log, and the load balancer and network between the
      nodes and the apiserver. Kubernetes slows or stops evictions meanwhile.
    examples:
      - line: 'I0310 09:00:00.000000       1 node_lifecycle_controller.go:1025] "Controller detected that all Nodes are not-Ready. Entering master disruption mode" logger="node-lifecycle-controller"'
      - line: 'I0310 09:00:00.000000       1 node_lifecycle_controller.go:1067] "Controller detected that zone is now in new state" zone="" newState="PartialDisruption"'

  - name: workers_ready
    component: kube-controller-manager
    starts_with: Controller detected that some Nodes are Ready
    also:
      - starts_with: Controller detected that zone
        attributes: {newState: Normal}
      - starts_with: Controller detected that zone
        contains: is now in state Normal
    severity: routine
    ends: workers_not_ready
    why: The nodes report again.
    examples:
      - line: 'I0310 09:00:00.000000       1 node_lifecycle_controller.go:1044] "Controller detected that some Nodes are Ready. Exiting master disruption mode" logger="node-lifecycle-controller"'
