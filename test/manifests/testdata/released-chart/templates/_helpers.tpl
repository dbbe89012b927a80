{{/*
Names do not depend on the release: a second release in one cluster would count
every line twice, so it is better that it collides with the first.
*/}}
{{- define "kubelog.selector" -}}
app.kubernetes.io/name: kubelog-exporter
{{- end }}

{{- define "kubelog.labels" -}}
{{ include "kubelog.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "kubelog.metadata" -}}
name: kubelog-exporter
namespace: {{ .Release.Namespace }}
labels:
  {{- include "kubelog.labels" . | nindent 2 }}
{{- end }}

{{/* kubelog.probe takes the values and a path. Basic auth covers the HTTP probes too. */}}
{{- define "kubelog.probe" -}}
{{- if .values.webConfigSecret -}}
tcpSocket:
  port: metrics
{{- else -}}
httpGet:
  path: {{ .path }}
  port: metrics
{{- end }}
timeoutSeconds: 5
{{- end }}
