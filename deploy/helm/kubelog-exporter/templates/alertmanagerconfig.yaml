{{- /* kubelog.matchers turns matchers such as `name =~ "value"` into the operator's form. */ -}}
{{- define "kubelog.matchers" -}}
{{- range . }}
{{- $parts := splitList " " . }}
- {name: {{ index $parts 0 }}, matchType: {{ index $parts 1 | quote }}, value: {{ index $parts 2 | trimAll "\"" | quote }}}
{{- end }}
{{- end -}}

{{- if (.Values.alertmanagerConfig).enabled -}}
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata:
  {{- include "kubelog.metadata" (dict "context" . "labels" .Values.alertmanagerConfig.labels) | nindent 2 }}
spec:
  inhibitRules:
    {{- range (.Files.Get "files/alertmanager.yaml" | fromYaml).inhibit_rules }}
    - equal: {{ toJson .equal }}
      sourceMatch:
        {{- include "kubelog.matchers" .source_matchers | trim | nindent 8 }}
      targetMatch:
        {{- include "kubelog.matchers" .target_matchers | trim | nindent 8 }}
    {{- end }}
{{- end }}
