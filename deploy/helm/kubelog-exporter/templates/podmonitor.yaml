{{- if .Values.podMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "kubelog.monitor" (dict "context" . "monitor" .Values.podMonitor) }}
  podMetricsEndpoints:
    {{- include "kubelog.endpoint" (dict "context" . "monitor" .Values.podMonitor) | nindent 4 }}
{{- end }}
