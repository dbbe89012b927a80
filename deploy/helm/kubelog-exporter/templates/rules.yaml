{{- /* The pods carry no checksum of this: they reload it, and so keep their counts. */ -}}
{{- if .Values.rules -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kubelog.name" . }}-rules
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "kubelog.labels" (dict "context" .) | nindent 4 }}
data:
  rules.yaml: |
    {{- dict "rules" .Values.rules | toYaml | nindent 4 }}
{{- end }}
