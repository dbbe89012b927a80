{{/* The parts of the DaemonSet's pod that take some working out. */}}

{{- define "kubelog.image" -}}
{{- $repository := .Values.image.repository -}}
{{- with (.Values.global).imageRegistry -}}
  {{- $registryPart := "^(localhost|[^/]*[.:][^/]*)/" -}}
  {{- $repository = printf "%s/%s" (trimSuffix "/" .) (regexReplaceAll $registryPart $repository "") -}}
{{- end -}}
{{ $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}{{ with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}

{{- define "kubelog.user" -}}
{{- if or .Values.runAsRoot .Values.logs.dockerDir .Values.state.hostPath .Values.openshift -}}
0
{{- else if (.Values.auditLog).path -}}
{{ int .Values.auditLog.runAsUser }}
{{- else -}}
65532
{{- end -}}
{{- end }}

{{/* Pod logs belong to root:root and can be read by the group. */}}
{{- define "kubelog.podSecurityContext" -}}
{{- $overrides := .Values.podSecurityContext | default dict -}}
{{- $user := dig "runAsUser" (include "kubelog.user" .) $overrides | int -}}
{{- $context := dict "runAsUser" $user "runAsNonRoot" (ne $user 0) "runAsGroup" 0 -}}
{{- $_ := set $context "seccompProfile" (dict "type" "RuntimeDefault") -}}
{{- if .Values.openshift -}}
  {{- $_ := set $context "seLinuxOptions" (dict "type" "spc_t") -}}
{{- else if .Values.selinux -}}
  {{- $_ := set $context "seLinuxOptions" (dict "type" "container_logreader_t") -}}
{{- end -}}
{{- mergeOverwrite $context $overrides | toYaml -}}
{{- end }}

{{/* Root with no capabilities cannot read an audit log that belongs to another user. */}}
{{- define "kubelog.securityContext" -}}
{{- $capabilities := dict "drop" (list "ALL") -}}
{{- if and (.Values.auditLog).path (ne (include "kubelog.user" . | int) (int (.Values.auditLog).runAsUser)) -}}
  {{- $_ := set $capabilities "add" (list "DAC_OVERRIDE") -}}
{{- end -}}
{{- $context := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" $capabilities -}}
{{- mergeOverwrite $context (.Values.securityContext | default dict) | toYaml -}}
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
