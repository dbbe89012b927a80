# Generated from the catalog by `make generate-deploy`. DO NOT EDIT.
runbookURL: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md
# The numbers in rules.yaml that prometheusRule.thresholds replaces.
thresholds:
    stallWarningSeconds: 5 # of stalled writes in 5 minutes
    stallCriticalSeconds: 20 # of stalled writes in 5 minutes
    txnCriticalSeconds: 5 # or 1, 2.5, 10, 30 or 60, for any one txn in 5 minutes
    etcdUnavailableErrors: 5 # calls that etcd failed in 5 minutes
    etcdDownSeconds: 20 # without an answer from etcd in 5 minutes
    throttledRequests: 30 # of one user in 2 minutes
    failedShare: 0.05 # of audited requests in 2 minutes
    lagBytes: 1048576 # unread at every scrape in 5 minutes
    parseErrors: 10 # of one reason in 15 minutes

# The alerts of earlier releases, and what covers each now.
successors:
    KubelogClientCertificateExpired: KubelogProblem
    KubelogCrashLoop: KubelogProblem
    KubelogEtcdDown: KubelogEtcdUnavailable
    KubelogEtcdTxnVerySlow: KubelogEtcdUnavailable
    KubelogEtcdUnreachable: KubelogEtcdUnavailable
    KubelogEtcdWriteStallSevere: KubelogEtcdUnavailable
    KubelogProblemGoesOn: KubelogProblem
    KubelogProblemGoesOnSevere: KubelogProblemSevere
