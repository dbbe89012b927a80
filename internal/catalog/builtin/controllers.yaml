# What keeps controllers from their work while the apiserver is up.
rules:
  - name: api_discovery_incomplete
    component: kube-controller-manager
    starts_with:
      - unable to retrieve the complete list of server APIs
      - unable to get all supported resources from server
      - Unable to get all supported resources from server
      - initial discovery check failure
      - Error during resource discovery
      - deletion of namespace
    mentions: unable to retrieve the complete list of server APIs
    also:
      - starts_with: failed to discover some groups
      - starts_with: couldn't get resource list for
        mentions: the server is currently unable to handle the request
    goes_on: warning
    gap: 2m
    rank: client
    title: '{component} could not discover every API, because an aggregated one was unavailable'
    advice: >-
      Namespaces cannot be deleted meanwhile. The error names the API: check `kubectl get apiservices` and the pods behind it,
      or delete the APIService if they are gone for good.
    examples:
      - line: 'E0310 09:00:00.000000       1 resource_quota_controller.go:446] "Unhandled Error" err="unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1" logger="UnhandledError"'

  - name: controller_blocked_by_webhook
    component: kube-controller-manager
    starts_with: [sync ", Sync ", 'syncing ', 'Error syncing ', 'error syncing ']
    mentions: 'failed calling webhook '
    subject: {after: 'failed calling webhook "', before: '"'}
    goes_on: warning
    rank: client
    title: A controller could not create or update objects because a webhook failed
    advice: Rollouts and replacements of pods wait meanwhile. Check the webhook's pods and its Service.
    examples:
      - line: 'E0310 09:00:00.000000       1 replica_set.go:560] "Unhandled Error" err="sync \"shop/web-5d\" failed with Internal error occurred: failed calling webhook \"policy.example.com\": failed to call webhook: EOF" logger="UnhandledError"'
        subject: policy.example.com
