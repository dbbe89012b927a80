{{- $values := .Values.prometheusRule -}}

{{- /* The rules are text, not a template, so their own braces stay as they are. */ -}}
{{- $text := .Files.Get "files/rules.yaml" -}}
{{- range $name, $number := $values.thresholds -}}
  {{- $text = regexReplaceAllLiteral (printf "[0-9.]+ # chart: %s\\b" $name) $text (toJson $number) -}}
{{- end -}}
{{- $bound := toJson $values.thresholds.txnCriticalSeconds -}}
{{- $text = $text | replace "le=~\"5(" (printf "le=~\"%s(" $bound) | replace "longer than 5 s" (printf "longer than %s s" $bound) -}}
{{- $text = $text | replace "-n kube-system" (printf "-n %s" .Release.Namespace) | replace "10142" (toJson .Values.port) -}}
{{- with $values.runbookURL -}}
  {{- $text = regexReplaceAllLiteral "https://\\S+/docs/runbook[.]md" $text . -}}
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
    {{- if and ($.Values.report).url .annotations.report (contains "$labels.instance" .annotations.description) -}}
      {{- $_ := set .annotations "report_url" (printf "%s/report?since=1h" (trimSuffix "/" $.Values.report.url)) -}}
    {{- end -}}
    {{- if and .alert $values.additionalRuleLabels -}}
      {{- $_ := set . "labels" (merge (dict) (.labels | default dict) $values.additionalRuleLabels) -}}
    {{- end -}}
    {{- if not (has .alert $values.disabled) }}{{ $rules = append $rules . }}{{ end -}}
  {{- end -}}
  {{- if $rules }}{{ $groups = append $groups (set . "rules" $rules) }}{{ end -}}
{{- end -}}

{{- if $values.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "kubelog.metadata" (dict "context" . "labels" $values.labels "namespace" $values.namespace) | nindent 2 }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
