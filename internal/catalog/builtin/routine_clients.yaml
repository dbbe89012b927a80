# Warnings and errors of a healthy scheduler or controller manager, and of the libraries that all components share.
rules:
  - name: api_warning
    starts_with: [v1, v2, 'Warning: ', spec., metadata., unknown field, would violate PodSecurity]
    caller: warnings.go
    also:
      - starts_with:
          - Setting deprecated feature gate
          - Setting GA feature gate
          - Use tokens from the TokenRequest API
          - Use of insecure cipher
      - contains: [' is deprecated', ' is now deprecated', ' has been deprecated']
        level: warning
        unless: [failed, Failed]
      # OpenShift gives all its components the same feature gates. Elsewhere an unknown one is fatal.
      - starts_with: 'unrecognized feature gate: '
        level: warning
    severity: routine
    why: Something deprecated or discouraged is in use, and still works.
    examples:
      - line: 'W0310 09:00:00.000000       1 warnings.go:70] v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice'
      - line: 'W0310 09:00:00.000000       1 reader.go:82] "audit.k8s.io/v1beta1" is deprecated and will be removed in a future release, use "audit.k8s.io/v1" instead'

  - name: client_starting
    starts_with:
      - No authentication-kubeconfig provided
      - No authorization-kubeconfig provided
      - Unable to get configmap/extension-apiserver-authentication
      - Error looking up in-cluster authentication configuration
      - Continuing without authentication configuration
      - To require authentication configuration lookup to succeed
      - Neither --kubeconfig nor --master was specified
      - Authorization is disabled
      - Authentication is disabled
      - Flexvolume plugin directory at
      - Error initializing dynamic plugin prober
      - 'resyncPeriod '
      - Missing timestamp for Node
      - calling componentGlobalsRegistry.AddFlags more than once
      - Failed to update statusUpdateNeeded field in actual state of world
      - configure-cloud-routes is set, but no cloud provider specified
      - error creating inClusterConfig, falling back to default config
      - getting namespace, assuming empty set of namespace labels
    also:
      - starts_with: [initial monitor sync has error, Initial monitor sync has error, failed to sync resource monitors, Failed to sync resource monitors]
        mentions: unable to monitor quota for resource
      - contains: [Skipping ", '" is disabled']
        caller: controllermanager.go
      - starts_with: failed to discover preferred resources
        mentions: the cache has not been filled yet
      - starts_with: [Failed to start service controller, failed to start cloud node lifecycle, Failed to start cloud node lifecycle]
        mentions: [no cloud provider provided, does not support external load balancers]
    severity: routine
    why: A scheduler or controller manager logs these once as it starts, about what it does not use or does not know yet.
    examples:
      - line: 'W0310 09:00:00.000000       1 authentication.go:371] Continuing without authentication configuration. This may treat all requests as anonymous.'
      - line: 'W0310 09:00:00.000000       1 controllermanager.go:606] "ttl" is disabled'
      - line: 'E0310 09:00:00.000000       1 resource_quota_controller.go:175] "Initial monitor sync has error" err="unable to monitor quota for resource \"example.com/v1, Resource=widgets\""'

  - name: client_stopping
    starts_with: [Unable to record event, Unable to write event]
    mentions: [broadcaster already stopped, context canceled]
    also:
      - starts_with: [Failed to release lock, Failed to release lease]
      - starts_with: [Failed to update lease, Failed to update lock]
        mentions: [resource name may not be empty, context canceled]
      - starts_with: [unable to sync caches for, Unable to sync caches]
      - starts_with: Error while retrieving next pod from scheduling queue
        mentions: scheduling queue is closed
    severity: routine
    why: Work was still under way when the process was asked to stop.
    examples:
      - line: 'E0310 09:00:00.000000       1 event.go:464] "Unable to record event (will not retry!)" err="broadcaster already stopped"'

  - name: controller_retries
    starts_with: &sync_errors
      - sync "
      - Sync "
      - syncing "
      - 'syncing job: '
      - 'Error syncing '
      - 'error syncing '
      - error synchronizing serviceaccount
      - 'Dropping '
      - 'kubernetes.io/csi: attacher.VolumesAreAttached failed'
      - Error updating pod
      - Failed to update status
      - Server rejected event
      - Plugin Failed
      - Plugin failed
      - Error scheduling pod
      - Scheduler cache ForgetPod failed
      - scheduler cache ForgetPod failed
      - Error selecting node for pod
      - Error getting the updated preemptor pod object
      - Failed to get node
      - Error while getting node
    mentions: ['" not found', '" already exists', informer cache is out of date, could not be completed at this time]
    unless: [failed calling webhook, conversion webhook]
    also:
      - level: [warning, error]
        mentions:
          - the object has been modified
          - because it is being terminated
          - 'Precondition failed: UID in precondition'
          - is already assigned to node
          - is already present in the active
          - persistent Volume is not bound to PVC being updated
          - is not as new as written version
          - Probably Node was deleted
      - starts_with: Status after running PostFilter plugins for pod
        attributes: {status: not found}
    severity: routine
    why: The object changed or went away while a controller worked on it. The controller tries again with the new state.
    examples:
      - line: 'E0310 09:00:00.000000       1 replica_set.go:560] "Unhandled Error" err="sync \"default/web-5d\" failed with Operation cannot be fulfilled on replicasets.apps \"web-5d\": the object has been modified" logger="UnhandledError"'

  - name: workload_refused
    starts_with: *sync_errors
    mentions: ['is forbidden: exceeded quota', 'is forbidden: failed quota', violates PodSecurity, denied the request, ' is invalid: ']
    also:
      - starts_with: [failed to compute desired number of replicas, failed to query scale subresource]
        mentions:
          - no metrics returned from
          - did not receive metrics for
          - no pods returned by selector
          - missing request for
          - missing pod-level request for
          - ' not found'
          - the server could not find the
      - starts_with: [error finding provisioning plugin for claim, Error finding provisioning plugin for claim]
      - starts_with: [Failed to sync PDB, Failed to sync pdb]
        mentions: [does not implement the scale subresource, found no controllers for pod]
      - starts_with: ['Error scheduling ', Error selecting node for pod, error selecting node for pod]
        mentions: [unbound immediate PersistentVolumeClaims, could not find v1.PersistentVolumeClaim, '" is being deleted']
    severity: routine
    why: One workload breaks a quota or a policy, or refers to something that is missing. Its own events say so, and the control plane is fine.
    examples:
      - line: 'E0310 09:00:00.000000       1 horizontal.go:270] failed to query scale subresource for Deployment/shop/web: deployments/scale.apps "web" not found'
      - line: 'E0310 09:00:00.000000       1 disruption.go:630] "Failed to sync PDB" err="jobs.batch does not implement the scale subresource"'
      - line: 'E0310 09:00:00.000000       1 replica_set.go:560] "Unhandled Error" err="sync \"shop/web-5d\" failed with pods \"web-5d-x\" is forbidden: exceeded quota: pods" logger="UnhandledError"'

  - name: feature_not_in_use
    starts_with:
      - Can't get CPU or zone information for
      - Unable to cancel request for
      - The watchlist request
      - FindExpandablePluginBySpec(
    severity: routine
    why: Topology hints, streamed lists or another optional feature does not apply here, and the component does without it.
    examples:
      - line: 'W0310 09:00:00.000000       1 type.go:183] The watchlist request for pods ended with an error, falling back to the standard LIST semantics, err = pods.metrics.k8s.io is forbidden'
      - line: "W0310 09:00:00.000000       1 topologycache.go:232] Can't get CPU or zone information for worker-1 node"

  - name: empty_api_group
    starts_with: couldn't get resource list for
    contains: [Got empty response, received empty response]
    severity: routine
    why: A metrics adapter with no metrics yet serves an API group with no resources.
    examples:
      - line: "E0310 09:00:00.000000       1 memcache.go:287] couldn't get resource list for external.metrics.k8s.io/v1beta1: Got empty response for: external.metrics.k8s.io/v1beta1"

  - name: watched_resource_gone
    caller: reflector.go
    level: [warning, error]
    mentions: '*v1.PartialObjectMetadata: the server could not find the requested resource'
    also:
      - starts_with: Failed to watch
        mentions: the server could not find the requested resource
        attributes: {type: PartialObjectMetadata}
    severity: routine
    why: The controller manager keeps trying to watch a custom resource whose definition was deleted.
    examples:
      - line: 'E0310 09:00:00.000000       1 reflector.go:200] "Failed to watch" err="the server could not find the requested resource" logger="UnhandledError" type="*v1.PartialObjectMetadata"'
      - line: 'W0310 09:00:00.000000       1 reflector.go:561] k8s.io/client-go/metadata/metadatainformer/informer.go:138: failed to list *v1.PartialObjectMetadata: the server could not find the requested resource'

  - name: namespace_emptying
    starts_with: [deletion of namespace, Deletion of namespace failed]
    mentions: unexpected items still remain in namespace
    severity: routine
    why: A namespace that is being deleted still has pods that are stopping.
    examples:
      - line: 'E0310 09:00:00.000000       1 namespace_controller.go:159] deletion of namespace test failed: unexpected items still remain in namespace: test for gvr: /v1, Resource=pods'
      - line: 'E0310 09:00:00.000000       1 namespace_controller.go:164] "Deletion of namespace failed" err="unexpected items still remain in namespace: test for gvr: /v1, Resource=pods"'

  - name: flexvolume_probed
    starts_with: ['Failed to unmarshal output for command: init', 'FlexVolume: driver call failed', Error dynamically probing plugins]
    severity: routine
    why: The controller manager cannot run a node's FlexVolume driver, such as the one that Calico installs, and does not need it.
    examples:
      - line: 'E0310 09:00:00.000000       1 driver-call.go:262] Failed to unmarshal output for command: init, output: "", error: unexpected end of JSON input'
