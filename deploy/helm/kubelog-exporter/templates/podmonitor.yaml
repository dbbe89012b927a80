{{- if .Values.podMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "kubelog.metadata" (dict "context" . "labels" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "kubelog.selector" . | nindent 6 }}
  # The alerts and dashboards read classic buckets, which a server that ingests
  # native histograms would otherwise drop.
  scrapeClassicHistograms: true
  podMetricsEndpoints:
    {{- include "kubelog.endpoint" (dict "context" . "monitor" .Values.podMonitor) | nindent 4 }}
{{- end }}
