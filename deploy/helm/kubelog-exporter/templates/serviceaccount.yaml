{{- if dig "create" true (.Values.serviceAccount | default dict) -}}
# It has no rights and its token is not mounted: the exporter never calls the API.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "kubelog.serviceAccountName" . }}
  namespace: {{ .Release.Namespace | toYaml }}
  labels:
    {{- include "kubelog.labels" (dict "context" .) | nindent 4 }}
automountServiceAccountToken: false
{{- end }}
