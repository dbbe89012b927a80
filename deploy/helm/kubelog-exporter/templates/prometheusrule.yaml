{{- $values := .Values.prometheusRule -}}

{{- /* The rules are text, not a template, so their own braces stay as they are. */ -}}
{{- $text := .Files.Get "files/rules.yaml" -}}
{{- $shipped := .Files.Get "files/alerts.yaml" | fromYaml -}}
{{- range $name, $number := $values.thresholds -}}
  {{- $text = replace (printf "%s # chart: %s" (get $shipped.thresholds $name | toJson) $name) (toJson $number) $text -}}
{{- end -}}
{{- range list "le=~\"%s(" "longer than %s s" -}}
  {{- $text = replace (printf . (toJson $shipped.thresholds.txnCriticalSeconds)) (printf . (toJson $values.thresholds.txnCriticalSeconds)) $text -}}
{{- end -}}
{{- $text = replace "-n kube-system" (printf "-n %s" .Release.Namespace) $text -}}
{{- $text = replace "name=kubelog-exporter" (printf "name=%s" (include "kubelog.name" .)) $text -}}
{{- /* An alert's first command reads what the exporter reads. */ -}}
{{- $reads := list "--since=1h /var/log/pods" -}}
{{- if (.Values.auditLog).path }}{{ $reads = append $reads "/host/audit" }}{{ end -}}
{{- with (.Values.logs).etcdFile }}{{ $reads = append $reads (printf "/host/etcd/%s" (base .)) }}{{ end -}}
{{- if .Values.rules }}{{ $reads = append $reads "--rules.file='/etc/kubelog_rules/*.yaml'" }}{{ end -}}
{{- $text = replace (first $reads) (join " " $reads) $text -}}
{{- with $values.runbookURL -}}
  {{- $text = replace $shipped.runbookURL . $text -}}
{{- end -}}

{{- range $values.disabled -}}
  {{- if hasKey $shipped.successors . -}}
    {{- fail (printf "prometheusRule.disabled: %s is now part of %s. Remove it from the list; CHANGELOG.md says how to quiet that part" . (get $shipped.successors .)) -}}
  {{- else if not (contains (printf "- alert: %s\n" .) $text) -}}
    {{- fail (printf "prometheusRule.disabled: there is no alert named %q" .) -}}
  {{- end -}}
{{- end -}}
{{- $groups := list -}}
{{- range (fromYaml $text).groups -}}
  {{- $rules := list -}}
  {{- range .rules -}}
    {{- if and ($.Values.report).url .annotations.report (not .labels.webhook) -}}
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
