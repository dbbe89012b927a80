# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
# It has no rights and its token is not mounted: the exporter never calls the API.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
automountServiceAccountToken: false
