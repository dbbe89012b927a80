# Generated from the catalog and deploy/alerts by `make generate-deploy`. Edit only your own copy.
#
# The exporter decides what is trouble and how bad it is, and most alerts only select its gauge kubelog_condition.
# Those with the label "threshold" count for themselves, so that you can tune the number marked "# chart: NAME".
# Each description looks for the cause among the conditions of all nodes with the same "cluster" label.
#
# - Growth is last_over_time - min_over_time, which is what was really scraped.
#   increase() extrapolates in Prometheus, and would turn 4.8 s into more than 5.
#   In VictoriaMetrics it counts a series' first sample, so old failures would fire again.
# - Ranges end in "1s". A sample on the very edge of a range is inside it in
#   Prometheus 2 and outside in Prometheus 3; this keeps the edge off the samples.
# - last_over_time keeps one failed scrape from ending an alert.
# - Aggregations say "without", so that cluster and other site labels survive.
<%- $unavailable := alert "KubelogEtcdUnavailable" %>
groups:
  # These share a group, so that a later rule sees in ALERTS what an earlier one has just raised.
  - name: kubelog.conditions
    rules:
<%- with alert "KubelogEtcdOutOfSpace" %>
      - alert: <% .Name %>
        expr: max without (condition, subject) (<% template "select" . %>)
        labels:
          severity: critical
        annotations:
          summary: etcd's database is over its quota, and refuses writes.
          description: <% annotation "description" (lookupOf .) %>
          report: &report >-
            With the plugin, "kubectl kubelog" reads all nodes at once. For other ways, see <% template "runbook" %>#read-the-report
          runbook_url: <% template "runbook" %>#<% lower .Name %>
<%- end %>

      # Five rules make this one alert: what stops a member, and four measures of the outage.
<%- with $unavailable %>
      - alert: <% .Name %>
        expr: <% template "select" . %>
        labels:
          severity: critical
          problem: '{{ $labels.condition }}'
        annotations:
          summary: <% annotation "summary" .Selected %>
          <%- template "links" . %>
<%- end %>

      # After a planned restart the counters mislead, so each measure then waits for the exporter's verdict.
<%- with threshold "etcdDownSeconds" %>
      - alert: KubelogEtcdUnavailable
        expr: |
          <% .Growth "kubelog_etcd_unavailable_seconds_total" %>
          > <% . %>
          <%- template "unless planned" . %>
        labels:
          severity: critical
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: etcd did not answer the apiserver for {{ $value | printf "%.0f" }} s of the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogEtcdUnavailable" %>
<%- end %>
<% with threshold "stallCriticalSeconds" %>
      - alert: KubelogEtcdUnavailable
        expr: |
          <% .Growth "kubelog_etcd_write_stall_seconds_total" %>
          > <% . %>
          <%- template "unless planned" . %>
        labels:
          severity: critical
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: &stalled 'On {{ $labels.instance }}: etcd writes stalled for {{ $value | printf "%.1f" }} s of the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogEtcdUnavailable" %>
<%- end %>
<% with threshold "txnCriticalSeconds" %>
      # The growth of all txns less the growth of those within the bound, by the apiserver's traces or by etcd's own log.
      # The bound is le="<% .Value %>" or le="<% .Value %>.0" depending on the server, and both just after an upgrade to Prometheus 3.
      - alert: KubelogEtcdUnavailable
        expr: |
          max without (operation, group, resource, result) (
            last_over_time(kubelog_etcd_txn_duration_seconds_count<% .Range %>)
            - min_over_time(kubelog_etcd_txn_duration_seconds_count<% .Range %>)
            - max without (le) (last_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"<% .Value %>(\\.0)?"}<% .Range %>))
            + min without (le) (min_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"<% .Value %>(\\.0)?"}<% .Range %>))
            > 0
            or last_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}<% .Range %>)
            - min_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}<% .Range %>)
            - max without (le) (last_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"<% .Value %>(\\.0)?"}<% .Range %>))
            + min without (le) (min_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"<% .Value %>(\\.0)?"}<% .Range %>))
            > 0
          )
          <%- template "unless planned" . %>
        labels:
          severity: critical
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: A write to etcd took longer than <% .Value %> s in the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogEtcdUnavailable" %>
<%- end %>
<% with threshold "etcdUnavailableErrors" %>
      # Only etcd's own verdicts count, and an election may cost a few of those.
      - alert: KubelogEtcdUnavailable
        expr: |
          sum without (reason) (<% .Growth `kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}` %>)
          >= <% . %>
          <%- template "unless planned" . %>
        labels:
          severity: critical
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: etcd answered {{ $value }} calls with "request timed out" or "no leader" in the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogEtcdUnavailable" %>
<%- end %>
<% with threshold "stallWarningSeconds" %>
      - alert: KubelogEtcdWriteStall
        expr: |
          <% .Growth "kubelog_etcd_write_stall_seconds_total" %>
          > <% . %>
          <%- template "unless planned" . %>
        labels:
          severity: warning
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: *stalled
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogEtcdWriteStall" %>

      # With traces on, KubelogEtcdWriteStall has the true figure. Writes that wait for a webhook add to the estimate.
      - alert: KubelogEstimatedWriteStall
        expr: |
          <% .Growth "kubelog_audit_write_stall_seconds_total" %>
          > <% . %>
          unless on (cluster, instance) last_over_time(kubelog_apiserver_traces_state{state="on"}[5m1s]) == 1
          unless on (cluster, instance) last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
          unless on (cluster, instance) last_over_time(kubelog_condition{<% ((causesOf (kinds "audit_write_stall")).Causing "webhook").Selector %>}[5m1s])
        labels:
          severity: warning
          condition: audit_write_stall
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: By the audit log, etcd writes probably stalled for {{ $value | printf "%.1f" }} s of the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure "audit_write_stall") %>
          <%- template "runbook links" "KubelogEstimatedWriteStall" %>
<%- end %>
<% with alert "KubelogEtcdSlowFsync" %>
      - alert: <% .Name %>
        expr: <% template "select" . %>
        labels:
          severity: warning
        annotations:
          summary: <% annotation "summary" .Selected %>
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogWebhookKeepsFailingClosed" %>
      <%- template "webhook" . %>
          summary: Webhook {{ $labels.subject }} keeps failing<% template "reasons" %>, and requests are being rejected.
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogWebhookFailedClosed" %>
      <%- template "webhook" . %>
          summary: Webhook {{ $labels.subject }} failed<% template "reasons" %>, and requests were rejected.
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogWebhookKeepsFailingOpen" %>
      <%- template "webhook" . %>
          summary: Webhook {{ $labels.subject }} keeps failing<% template "reasons" %>, and requests pass unchecked.
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogWebhookFailedOpen" %>
      <%- template "webhook" . %>
          summary: Webhook {{ $labels.subject }} failed<% template "reasons" %>, and requests passed unchecked.
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogLeaseLost" %>
      # A lost lease is logged twice. The second record counts only where the first is missing.
      - alert: <% .Name %>
        expr: |
          last_over_time(kubelog_condition{severity="warning", condition="lease_lost"}[1m1s])
          or last_over_time(kubelog_condition{severity="warning", condition="leader_election_lost"}[1m1s])
          unless on (cluster, instance) last_over_time(kubelog_condition{condition="lease_lost"}[5m1s])
        labels:
          severity: warning
          lease: '{{ $labels.subject }}'
        annotations:
          summary: <% annotation "summary" .Selected %>
          <%- template "links" . %>
<%- end %>
<% with alert "KubelogProblemSevere" %>
      # All other conditions, those of your own rules too, unless they are part of an outage that pages already.
      - alert: <% .Name %>
        expr: |
          last_over_time(kubelog_condition{severity="critical", condition!~"<% .Others %>"}[1m1s])
          unless (
            last_over_time(kubelog_condition{<% ((causesOf $unavailable.Measured).And (effectsOf $unavailable.Measured) | .Selected.Among).Selector %>}[1m1s])
            and on (cluster, instance) ALERTS{alertname="KubelogEtcdUnavailable"}
          )
          <%- template "problem" . %>
<%- end %>
<% with alert "KubelogProblem" %>
      # An exporter does not see the planned restarts of other nodes, which add to some of its counts.
      - alert: <% .Name %>
        expr: |
          last_over_time(kubelog_condition{severity="warning", condition!~"<% .Others %>"}[1m1s])
          unless (
            last_over_time(kubelog_condition{<% restartsAdd.Selector %>}[1m1s])
            and on (cluster) last_over_time(kubelog_condition{cause="planned_restart"}[20m1s])
          )
          <%- template "problem" . %>
<%- end %>
<% with alert "KubelogUnexplainedErrors" %>
      - alert: <% .Name %>
        expr: <% template "select" . %>
        labels:
          severity: warning
          caller: '{{ $labels.subject }}'
        annotations:
          summary: <% annotation "summary" .Selected %>
          <%- template "links" . %>
<%- end %>

  # These need the audit log. "for" outlasts the range, so that a short burst is quiet.
  - name: kubelog.clients
    rules:
<%- with threshold "throttledRequests" %>
      - alert: KubelogClientThrottled
        expr: |
          sum without (verb, outcome) (<% .Growth `kubelog_audit_requests_total{outcome="throttled"}` %>)
          >= <% . %>
        for: <% .For %>
        labels:
          severity: warning
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: The apiserver throttled {{ $value }} requests of {{ $labels.user }} in the last <% .Window %>.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogClientThrottled" %>
<%- end %>
<% with threshold "failedShare" %>
      - alert: KubelogRequestsFailing
        expr: |
          (sum without (user, verb, outcome) (<% .Growth `kubelog_audit_requests_total{outcome=~"server_error|timeout"}` %>) >= <% .Step.Count %>)
          / sum without (user, verb, outcome) (<% .Growth "kubelog_audit_requests_total" %>)
          > <% . %>
        for: <% .For %>
        labels:
          severity: warning
          condition: <% .Kind %>
          threshold: <% .Name %>
        annotations:
          summary: 'On {{ $labels.instance }}: {{ $value | humanizePercentage }} of the audited requests of the last <% .Window %> ended in a server error or a timeout.'
          description: <% annotation "description" (lookupOfMeasure .Kind) %>
          <%- template "runbook links" "KubelogRequestsFailing" %>
<%- end %>

<% template "exporter.yaml" %>

<%- define "runbook" %>https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md<% end %>

<%- define "select" %>last_over_time(kubelog_condition{severity="<% .Severity %>", <% .Selected.Selector %>}[1m1s])<% end %>

<%- define "unless planned" %>
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="<% .Kind %>", severity="<% .Step.To %>"}
          )
<%- end %>

<%- define "links" %>
          description: <% annotation "description" (lookupOf .) %>
          <%- template "runbook links" .Name %>
<%- end %>

<%- define "runbook links" %>
          report: *report
          runbook_url: <% template "runbook" %>#<% lower . %>
<%- end %>

<%- define "problem" %>
        labels:
          severity: <% .Severity %>
          problem: '{{ $labels.condition }}'
        annotations:
          summary: <% annotation "summary" .Selected %>
          <%- template "links" . %>
<%- end %>

<%- define "webhook" %>
      - alert: <% .Name %>
        expr: max without (instance, pod, condition) (<% template "select" . %>)
        labels:
          severity: <% .Severity %>
          webhook: '{{ $labels.subject }}'
        annotations:
<%- end %>

<%- /* A counter shows a new reason only after its hold at zero, so the first notification may have none. */ -%>
<%- define "reasons" -%>
{{ range query (printf `topk(1, sum by (reason) (rate(kubelog_webhook_failures_total{cluster=%q, webhook=%q}[5m])) > 0)` (or $labels.cluster "") $labels.subject) }} ({{ .Labels.reason }}){{ end }}
<%- end %>
