# These rules belong to the recorded checkpoints, and must not change.
rules:
  - name: compat_webhook_call
    component: kube-apiserver
    starts_with: Failed calling webhook
    pattern: 'failing (?P<mode>open|closed)'
    severity: warning
    title: A webhook call failed
    metric: {name: compat_webhook_calls_total, labels: [mode]}
  - name: compat_slow_apply
    component: etcd
    starts_with: apply request took too long
    title: etcd applied a request slowly
    metric: {name: compat_apply_seconds, observe: took}
