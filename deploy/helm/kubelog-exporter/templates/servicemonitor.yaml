{{- if (.Values.serviceMonitor).enabled -}}
{{- if .Values.podMonitor.enabled -}}
  {{- fail "enable podMonitor or serviceMonitor, not both: every event would be counted twice" -}}
{{- end -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "kubelog.metadata" (dict "context" .) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "kubelog.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ .Values.port }}
      targetPort: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "kubelog.monitor" (dict "context" . "monitor" .Values.serviceMonitor) }}
  endpoints:
    {{- include "kubelog.endpoint" (dict "context" . "monitor" .Values.serviceMonitor) | nindent 4 }}
{{- end }}
