# The scheduler and the controller manager as clients of the apiserver.
rules:
  # "leaderelection lost" follows this line.
  - name: lease_lost
    starts_with: 'failed to renew lease '
    subject: {after: 'lease ', before: ': '}
    also:
      - starts_with: Failed to renew lease
        subject: {after: 'lease ', attribute: lock}
        quote: err
    signal: lease_lost
    severity: warning
    rank: client
    title: '{subject} lost its leader lease'
    advice: A holder exits when it cannot renew its lease in time. Check that it runs again, and why the apiserver or etcd did not answer it.
    examples:
      - line: 'I0310 09:00:00.000000       1 leaderelection.go:297] failed to renew lease kube-system/kube-scheduler: context deadline exceeded'
      - line: 'I0310 09:00:00.000000       1 leaderelection.go:304] "Failed to renew lease" lock="kube-system/kube-scheduler" err="context deadline exceeded"'
