# It has no rights and its token is not mounted: the exporter never calls the API.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kubelog.metadata" (dict "context" .) | nindent 2 }}
automountServiceAccountToken: false
