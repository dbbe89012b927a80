{{- if .Values.prometheusRule.enabled -}}
{{- $values := .Values.prometheusRule -}}

{{- /* The rules are text, not a template, so their own braces stay as they are. */ -}}
{{- $text := .Files.Get "files/rules.yaml" -}}
{{- range $name, $number := $values.thresholds -}}
  {{- $text = regexReplaceAllLiteral (printf "[0-9.]+ # chart: %s\\b" $name) $text (toJson $number) -}}
{{- end -}}
{{- $bound := toJson $values.thresholds.txnCriticalSeconds -}}
{{- $text = $text | replace "le=~\"5(" (printf "le=~\"%s(" $bound) | replace "longer than 5 s" (printf "longer than %s s" $bound) -}}
{{- with $values.runbookURL -}}
  {{- $text = regexReplaceAllLiteral "runbook_url: [^#]+" $text (printf "runbook_url: %s" .) -}}
{{- end -}}

{{- range $values.disabled -}}
  {{- if not (contains (printf "- alert: %s\n" .) $text) -}}
    {{- fail (printf "prometheusRule.disabled: there is no alert named %q" .) -}}
  {{- end -}}
{{- end -}}
{{- $groups := list -}}
{{- range (fromYaml $text).groups -}}
  {{- $rules := list -}}
  {{- range .rules -}}
    {{- if not (has .alert $values.disabled) }}{{ $rules = append $rules . }}{{ end -}}
  {{- end -}}
  {{- if $rules }}{{ $groups = append $groups (set . "rules" $rules) }}{{ end -}}
{{- end -}}

apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "kubelog.metadata" . | nindent 2 }}
    {{- with $values.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
