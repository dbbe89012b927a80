{{- if .Values.dashboards.enabled }}
{{- $prefix := include "kubelog.name" . }}
{{- if eq $prefix "kubelog-exporter" }}
  {{- $prefix = "kubelog" }}
{{- end }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $prefix }}-dashboard-{{ base $path | trimSuffix ".json" }}
  namespace: {{ $.Values.dashboards.namespace | default $.Release.Namespace }}
  labels:
    {{- include "kubelog.labels" (dict "context" $ "labels" $.Values.dashboards.labels) | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{- /* The sidecar puts the files of all ConfigMaps in one directory. */}}
  kubelog-{{ base $path }}: {{ $.Files.Get $path | toJson }}
{{- end }}
{{- end }}
