# What only `analyze --cluster` sees: the states of pods, and kubelets that do not answer.
conditions:
  - name: container_exited
    severity: warning
    cause: process_stopped
    causes: {program: [etcd_stopped, apiserver_stopped, controller_stopped]}
    title: '{component} ended with no word of why, and has not started again: {error}'
    advice: Read the pod's events with `kubectl describe`, and the kubelet's and the kernel's logs.

  # Static pods outlive their kubelet, so this alone explains no trouble of theirs.
  - name: kubelet_silent
    severity: warning
    causes: {any: kubelet_unreachable}
    title: The kubelet did not answer, so the control plane there could not be seen
    advice: Check the node with `kubectl get node`, and then its kubelet and the apiserver's way to port 10250.

  # Without the node's own logs, nothing tells a machine that is down from one that is cut off.
  - name: node_unreachable
    severity: warning
    noticed_after: 35s
    causes:
      node: etcd_silent
      any: [etcd_connection_refused, kubelet_unreachable]
    title: Neither the kubelet nor etcd answered the other nodes
    advice: The machine is down or cut off. Check it from its console or hypervisor; if it runs, its own logs tell why.
