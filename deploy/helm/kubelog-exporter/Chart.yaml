apiVersion: v2
name: kubelog-exporter
description: Metrics and alerts from the logs of the Kubernetes control plane
type: application
version: 0.3.0
appVersion: 0.3.0
keywords: [prometheus, exporter, etcd, kube-apiserver, admission-webhook]
