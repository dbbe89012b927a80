# It has no rights and its token is not mounted: the exporter never calls the API.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kubelog.metadata" . | nindent 2 }}
automountServiceAccountToken: false
