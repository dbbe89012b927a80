{{/*
Templates read a nested value as (.Values.a).b unless chart 0.1.0 had it:
`helm upgrade --reuse-values` from that chart leaves the newer values undefined.
*/}}

{{/*
The first release in a namespace is named kubelog-exporter, whatever Helm calls
it. A further release puts its own name in front, and keeps it when the first is
removed. `helm template` sees no cluster, so there a further release needs an override.
*/}}
{{- define "kubelog.name" -}}
{{- $name := "kubelog-exporter" -}}
{{- if .Values.fullnameOverride -}}
  {{- $name = .Values.fullnameOverride -}}
{{- else if and .Values.nameOverride (contains (.Values.nameOverride | default "") .Release.Name) -}}
  {{- $name = .Release.Name -}}
{{- else if .Values.nameOverride -}}
  {{- $name = printf "%s-%s" .Release.Name .Values.nameOverride -}}
{{- else -}}
  {{- $prefixed := printf "%s-%s" .Release.Name $name | trunc 63 | trimSuffix "-" -}}
  {{- $first := lookup "apps/v1" "DaemonSet" .Release.Namespace $name -}}
  {{- $owner := dig "metadata" "annotations" "meta.helm.sh/release-name" .Release.Name $first -}}
  {{- if or (ne $owner .Release.Name) (lookup "apps/v1" "DaemonSet" .Release.Namespace $prefixed) -}}
    {{- $name = $prefixed -}}
  {{- end -}}
{{- end -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{/* A selector cannot gain a label, so this one label must tell the releases apart. */}}
{{- define "kubelog.selector" -}}
app.kubernetes.io/name: {{ include "kubelog.name" . }}
{{- end }}

{{- define "kubelog.serviceAccountName" -}}
{{- $account := .Values.serviceAccount | default dict -}}
{{- if $account.name -}}
  {{- $account.name | toYaml -}}
{{- else if dig "create" true $account -}}
  {{- include "kubelog.name" . -}}
{{- else if .Values.openshift -}}
  {{- fail "with openshift, set serviceAccount.name: every pod of the default account could mount the node's files" -}}
{{- else -}}
  default
{{- end -}}
{{- end }}

{{/* kubelog.labels takes the context and an object's own labels. */}}
{{- define "kubelog.labels" -}}
{{- $context := .context -}}
{{- $labels := include "kubelog.selector" $context | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" $context.Release.Service -}}
{{- $_ := set $labels "helm.sh/chart" (printf "%s-%s" $context.Chart.Name $context.Chart.Version | replace "+" "_") -}}
{{- merge $labels (.labels | default dict) ($context.Values.commonLabels | default dict) | toYaml -}}
{{- end }}

{{/* kubelog.metadata takes the same as kubelog.labels, and a namespace if it is not the release's. */}}
{{- define "kubelog.metadata" -}}
name: {{ include "kubelog.name" .context }}
namespace: {{ .namespace | default .context.Release.Namespace | toYaml }}
labels:
  {{- include "kubelog.labels" . | nindent 2 }}
{{- end }}

{{/* kubelog.monitor is what a PodMonitor and a ServiceMonitor share. It takes the context and the monitor's values. */}}
{{- define "kubelog.monitor" -}}
metadata:
  {{- include "kubelog.metadata" (dict "context" .context "labels" .monitor.labels "namespace" .monitor.namespace) | nindent 2 }}
spec:
  {{- if .monitor.namespace }}
  namespaceSelector:
    matchNames: [{{ .context.Release.Namespace | quote }}]
  {{- end }}
  selector:
    matchLabels:
      {{- include "kubelog.selector" .context | nindent 6 }}
  # The alerts and dashboards read classic buckets, which a server that ingests
  # native histograms would otherwise drop.
  scrapeClassicHistograms: true
{{- end }}

{{/* kubelog.endpoint takes the same as kubelog.monitor. */}}
{{- define "kubelog.endpoint" -}}
{{- $name := include "kubelog.name" .context -}}
- port: metrics
  interval: {{ .monitor.interval | default "15s" }}
  {{- with .monitor.endpoint }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  relabelings:
    # The alerts select this name.
    - action: replace
      targetLabel: job
      replacement: kubelog-exporter
    # A series belongs to the node, and goes on when the pod is replaced.
    - action: replace
      sourceLabels: [__meta_kubernetes_pod_node_name]
      targetLabel: instance
    - action: labeldrop
      regex: pod
    {{- if ne $name "kubelog-exporter" }}
    # Two releases on one node must not write to the same series.
    - action: replace
      targetLabel: exporter
      replacement: {{ $name }}
    {{- end }}
    {{- with .monitor.relabelings }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
