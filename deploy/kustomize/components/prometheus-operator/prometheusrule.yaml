# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
spec:
  groups:
    - name: kubelog.conditions
      rules:
      - alert: KubelogEtcdOutOfSpace
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if (match "^(etcd_full_for_client)$" $labels.condition) }}{{- $far = "etcd_out_of_space" }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(etcd_out_of_space)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdoutofspace
          summary: etcd's database is over its quota, and refuses writes.
        expr: max without (condition, subject) (last_over_time(kubelog_condition{severity="critical",
          condition=~"etcd_full_for_client|etcd_out_of_space"}[1m1s]))
        labels:
          severity: critical
      - alert: KubelogEtcdUnavailable
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if and $vague (match "^(etcd_leader)$" $labels.condition) }}{{- $far = "etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(node_silent|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "datastore_damaged" }} The SQL datastore is damaged or its disk is full
            {{- else if eq $labels.condition "etcd_corrupt" }} {{ $labels.subject }} found the cluster's data corrupt, which stops writes
            {{- else if eq $labels.condition "etcd_data_damaged" }} {{ $labels.subject }} cannot run because its write-ahead log, snapshot or database is damaged
            {{- else if eq $labels.condition "etcd_disk_failed" }} {{ $labels.subject }} could not write
            {{- else if eq $labels.condition "supervisor_found_etcd_damaged" }} k3s or RKE2 cannot start because etcd's write-ahead log, snapshot or database is damaged
            {{- else if eq $labels.condition "etcd_leader" }} etcd had no leader
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: last_over_time(kubelog_condition{severity="critical", condition=~"datastore_damaged|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|supervisor_found_etcd_damaged|etcd_leader"}[1m1s])
        labels:
          problem: '{{ $labels.condition }}'
          severity: critical
      - alert: KubelogEtcdUnavailable
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "apiserver_stopped|datastore_damaged|datastore_failed|etcd_connection_refused|etcd_connection_dns|etcd_connection_tls|etcd_unavailable" }}{{- $far = "etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(node_silent|datastore_damaged|etcd_connection_dns|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(apiserver_stopped|datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk|etcd_connection_refused)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: 'On {{ $labels.instance }}: etcd did not answer the apiserver for {{
            $value | printf "%.0f" }} s of the last 5 minutes.'
        expr: |
          last_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_unavailable_seconds_total[5m1s])
          > 20
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="etcd_unavailable", severity="critical"}
          )
        labels:
          condition: etcd_unavailable
          severity: critical
          threshold: etcdDownSeconds
      - alert: KubelogEtcdUnavailable
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|etcd_slow_compaction|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|datastore_damaged|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_slow_compaction|etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: 'On {{ $labels.instance }}: etcd writes stalled for {{ $value | printf
            "%.1f" }} s of the last 5 minutes.'
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 20
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="etcd_write_stall", severity="critical"}
          )
        labels:
          condition: etcd_write_stall
          severity: critical
          threshold: stallCriticalSeconds
      - alert: KubelogEtcdUnavailable
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|etcd_slow_compaction|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|datastore_damaged|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_slow_compaction|etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: 'On {{ $labels.instance }}: A write to etcd took longer than 5 s in
            the last 5 minutes.'
        expr: |
          max without (operation, group, resource, result) (
            last_over_time(kubelog_etcd_txn_duration_seconds_count[5m1s])
            - min_over_time(kubelog_etcd_txn_duration_seconds_count[5m1s])
            - max without (le) (last_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"5(\\.0)?"}[5m1s]))
            + min without (le) (min_over_time(kubelog_etcd_txn_duration_seconds_bucket{le=~"5(\\.0)?"}[5m1s]))
            > 0
            or last_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}[5m1s])
            - min_over_time(kubelog_etcd_server_request_duration_seconds_count{operation="txn"}[5m1s])
            - max without (le) (last_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"5(\\.0)?"}[5m1s]))
            + min without (le) (min_over_time(kubelog_etcd_server_request_duration_seconds_bucket{operation="txn", le=~"5(\\.0)?"}[5m1s]))
            > 0
          )
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="etcd_write_stall", severity="critical"}
          )
        labels:
          condition: etcd_write_stall
          severity: critical
          threshold: txnCriticalSeconds
      - alert: KubelogEtcdUnavailable
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|datastore_damaged|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdunavailable
          summary: 'On {{ $labels.instance }}: etcd answered {{ $value }} calls with "request
            timed out" or "no leader" in the last 5 minutes.'
        expr: |
          sum without (reason) (last_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s])
          - min_over_time(kubelog_etcd_client_errors_total{reason=~"timeout|no_leader"}[5m1s]))
          >= 5
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="etcd_calls_failing", severity="critical"}
          )
        labels:
          condition: etcd_calls_failing
          severity: critical
          threshold: etcdUnavailableErrors
      - alert: KubelogEtcdWriteStall
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|etcd_slow_compaction|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|datastore_damaged|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_slow_compaction|etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdwritestall
          summary: 'On {{ $labels.instance }}: etcd writes stalled for {{ $value | printf
            "%.1f" }} s of the last 5 minutes.'
        expr: |
          last_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_etcd_write_stall_seconds_total[5m1s])
          > 5
          unless on (cluster, instance) (
            last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
            unless on (cluster, instance) kubelog_condition{condition="etcd_write_stall", severity="warning"}
          )
        labels:
          condition: etcd_write_stall
          severity: warning
          threshold: stallWarningSeconds
      - alert: KubelogEstimatedWriteStall
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|webhook_slow|webhook_waits|conversion_webhook_failure|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|webhook_waits|conversion_webhook_failure|datastore_damaged|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(webhook_slow|datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogestimatedwritestall
          summary: 'On {{ $labels.instance }}: By the audit log, etcd writes probably
            stalled for {{ $value | printf "%.1f" }} s of the last 5 minutes.'
        expr: |
          last_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          - min_over_time(kubelog_audit_write_stall_seconds_total[5m1s])
          > 5
          unless on (cluster, instance) last_over_time(kubelog_apiserver_traces_state{state="on"}[5m1s]) == 1
          unless on (cluster, instance) last_over_time(kubelog_condition{cause="planned_restart"}[5m1s])
          unless on (cluster, instance) last_over_time(kubelog_condition{condition=~"webhook_slow|webhook_waits|conversion_webhook_failure"}[5m1s])
        labels:
          condition: audit_write_stall
          severity: warning
          threshold: stallWarningSeconds
      - alert: KubelogEtcdSlowFsync
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if (match "^(etcd_slow_disk)$" $labels.condition) }}{{- $near = "etcd_silent|node_silent|etcd_defragmenting" }}{{ end }}
            {{- if (match "^(etcd_late_heartbeats)$" $labels.condition) }}{{- $near = "etcd_silent|node_silent|etcd_slow_disk|etcd_defragmenting" }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(node_silent|etcd_defragmenting)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogetcdslowfsync
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "etcd_slow_disk" }} etcd's disk was slow
            {{- else if eq $labels.condition "etcd_late_heartbeats" }} etcd's leader sent heartbeats late, as it does when its disk is slow
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: last_over_time(kubelog_condition{severity="warning", condition=~"etcd_slow_disk|etcd_late_heartbeats"}[1m1s])
        labels:
          severity: warning
      - alert: KubelogWebhookKeepsFailingClosed
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- range query (printf `last_over_time(kubelog_condition{%s, subject=%q}[1m1s])` $cluster $subject) }}{{ $seenOn = .Labels.instance }}{{ end }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- $far = "konnectivity_down" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(konnectivity_down)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingclosed
          summary: Webhook {{ $labels.subject }} keeps failing{{ range query (printf `topk(1,
            sum by (reason) (rate(kubelog_webhook_failures_total{cluster=%q, webhook=%q}[5m]))
            > 0)` (or $labels.cluster "") $labels.subject) }} ({{ .Labels.reason }}){{
            end }}, and requests are being rejected.
        expr: max without (instance, pod, condition) (last_over_time(kubelog_condition{severity="critical",
          condition=~"webhook_failed_closed|audit_webhook_failed_closed"}[1m1s]))
        labels:
          severity: critical
          webhook: '{{ $labels.subject }}'
      - alert: KubelogWebhookFailedClosed
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- range query (printf `last_over_time(kubelog_condition{%s, subject=%q}[1m1s])` $cluster $subject) }}{{ $seenOn = .Labels.instance }}{{ end }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- $far = "konnectivity_down" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(konnectivity_down)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedclosed
          summary: Webhook {{ $labels.subject }} failed{{ range query (printf `topk(1,
            sum by (reason) (rate(kubelog_webhook_failures_total{cluster=%q, webhook=%q}[5m]))
            > 0)` (or $labels.cluster "") $labels.subject) }} ({{ .Labels.reason }}){{
            end }}, and requests were rejected.
        expr: max without (instance, pod, condition) (last_over_time(kubelog_condition{severity="warning",
          condition=~"webhook_failed_closed|audit_webhook_failed_closed"}[1m1s]))
        labels:
          severity: warning
          webhook: '{{ $labels.subject }}'
      - alert: KubelogWebhookKeepsFailingOpen
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- range query (printf `last_over_time(kubelog_condition{%s, subject=%q}[1m1s])` $cluster $subject) }}{{ $seenOn = .Labels.instance }}{{ end }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- $far = "konnectivity_down" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(konnectivity_down)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookkeepsfailingopen
          summary: Webhook {{ $labels.subject }} keeps failing{{ range query (printf `topk(1,
            sum by (reason) (rate(kubelog_webhook_failures_total{cluster=%q, webhook=%q}[5m]))
            > 0)` (or $labels.cluster "") $labels.subject) }} ({{ .Labels.reason }}){{
            end }}, and requests pass unchecked.
        expr: max without (instance, pod, condition) (last_over_time(kubelog_condition{severity="warning",
          condition=~"webhook_failed_open|audit_webhook_failed_open"}[1m1s]))
        labels:
          severity: warning
          webhook: '{{ $labels.subject }}'
      - alert: KubelogWebhookFailedOpen
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- range query (printf `last_over_time(kubelog_condition{%s, subject=%q}[1m1s])` $cluster $subject) }}{{ $seenOn = .Labels.instance }}{{ end }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- $far = "konnectivity_down" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(konnectivity_down)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogwebhookfailedopen
          summary: Webhook {{ $labels.subject }} failed{{ range query (printf `topk(1,
            sum by (reason) (rate(kubelog_webhook_failures_total{cluster=%q, webhook=%q}[5m]))
            > 0)` (or $labels.cluster "") $labels.subject) }} ({{ .Labels.reason }}){{
            end }}, and requests passed unchecked.
        expr: max without (instance, pod, condition) (last_over_time(kubelog_condition{severity="info",
          condition=~"webhook_failed_open|audit_webhook_failed_open"}[1m1s]))
        labels:
          severity: info
          webhook: '{{ $labels.subject }}'
      - alert: KubelogLeaseLost
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if and $vague (match "^(lease_lost|leader_election_lost)$" $labels.condition) }}{{- $near = "apiserver_unreachable|apiserver_certificate_expired|apiserver_failing|etcd_full_for_client|apiserver_unauthorized|apiserver_forbidden" }}{{- $far = "client_load|etcd_unavailable|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|webhook_failed_closed|conversion_webhook_failure|konnectivity_down|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|webhook_waits|conversion_webhook_failure|konnectivity_down|apiserver_certificate_expired|datastore_damaged|decryption_failed|kms_failed|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(apiserver_stopped|apiserver_silent|webhook_slow|webhook_failed_closed|etcd_full_for_client|datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped|apiserver_unauthorized|apiserver_forbidden)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$"
              "^(apiserver_unreachable|apiserver_failing)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "encryption" }}failing encryption
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogleaselost
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "lease_lost" }} The leader lease {{ $labels.subject }} could not be renewed
            {{- else if eq $labels.condition "leader_election_lost" }} {{ $labels.subject }} exited because it lost its leader lease
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: |
          last_over_time(kubelog_condition{severity="warning", condition="lease_lost"}[1m1s])
          or last_over_time(kubelog_condition{severity="warning", condition="leader_election_lost"}[1m1s])
          unless on (cluster, instance) last_over_time(kubelog_condition{condition="lease_lost"}[5m1s])
        labels:
          lease: '{{ $labels.subject }}'
          severity: warning
      - alert: KubelogProblemSevere
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $stallFar := "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- $outageFar := "etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- $outageNear := "apiserver_stopped|datastore_damaged|datastore_failed|etcd_connection_refused|etcd_connection_dns|etcd_connection_tls" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if and $vague (match "^(apiserver_stopped)$" $labels.condition) }}{{- $own = "container_exited|fatal_records|panic|component_failed" }}{{- $near = "etcd_unavailable|node_silent|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged|supervisor_failed" }}{{ end }}
            {{- if and $vague (match "^(start_timed_out)$" $labels.condition) }}{{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls|datastore_unreachable" }}{{- $far = print $outageFar }}{{ end }}
            {{- if and $vague (match "^(etcd_unreachable_at_start)$" $labels.condition) }}{{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_refused|etcd_connection_dns|etcd_connection_tls" }}{{- $far = print $outageFar }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(node_silent|container_exited|fatal_records|panic|datastore_damaged|etcd_connection_dns|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|component_failed|supervisor_found_etcd_damaged|supervisor_failed)$"
              "^(datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk|etcd_connection_refused)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable|datastore_unreachable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "aggregated_api" }}unavailable aggregated API{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "encryption" }}failing encryption
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "workers_lost" }}lost worker nodes{{ $place = "" }}
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblemsevere
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "apiserver_stopped" }} {{ $labels.subject }} was down
            {{- else if eq $labels.condition "decryption_failed" }} The apiserver could not decrypt stored objects
            {{- else if eq $labels.condition "kms_failed" }} The KMS plugin failed, so the apiserver could not encrypt or decrypt objects
            {{- else if eq $labels.condition "etcd_certificate_expired" }} Connections of {{ $labels.subject }} failed because a certificate had expired
            {{- else if eq $labels.condition "start_timed_out" }} The start of {{ $labels.subject }} timed out, so systemd ended it
            {{- else if eq $labels.condition "etcd_unreachable_at_start" }} {{ $labels.subject }} could not start, because it did not reach etcd
            {{- else if eq $labels.condition "loopback_certificate_expired" }} The apiserver could not call itself, because its loopback certificate had expired
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: |
          last_over_time(kubelog_condition{severity="critical", condition!~"etcd_full_for_client|etcd_out_of_space|etcd_unavailable|etcd_write_stall|etcd_calls_failing|datastore_damaged|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|supervisor_found_etcd_damaged|etcd_leader|webhook_failed_closed|audit_webhook_failed_closed"}[1m1s])
          unless (
            last_over_time(kubelog_condition{condition=~"apiserver_stopped|etcd_certificate_expired|start_timed_out|etcd_unreachable_at_start"}[1m1s])
            and on (cluster, instance) ALERTS{alertname="KubelogEtcdUnavailable"}
          )
        labels:
          problem: '{{ $labels.condition }}'
          severity: critical
      - alert: KubelogProblem
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* Trouble with a peer lies on the peer's node, or on this one. */}}
            {{- if match "^(etcd_follower_behind|etcd_peer_unreachable|etcd_clock_drift|etcd_peer_connection_lost)$" $labels.condition }}
              {{- range query (printf `last_over_time(kubelog_etcd_member_info{%[1]s, member=%[2]q}[6h]) or up{%[1]s, instance=%[2]q}` $cluster $subject) }}
                {{- $node = .Labels.instance }}
              {{- end }}
              {{- $nodes = printf "%s|%s" $node $seenOn }}
            {{- end }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $stallFar := "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- $outageFar := "etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- $outageNear := "apiserver_stopped|datastore_damaged|datastore_failed|etcd_connection_refused|etcd_connection_dns|etcd_connection_tls" }}
            {{- $vague := match "^(process_stopped)?$" $cause }}
            {{- if and $vague (match "^(slow_requests|audit_slow_requests)$" $labels.condition) }}{{- $near = "apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|conversion_webhook_failure" }}{{- $far = print $stallFar "|" "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if (match "^(etcd_slow_compaction)$" $labels.condition) }}{{- $near = "etcd_slow_disk" }}{{ end }}
            {{- if and $vague (match "^(etcd_leader|etcd_elections|etcd_follower_behind|etcd_peer_unreachable|etcd_messages_dropped|etcd_peer_connection_lost|datastore_unreachable)$" $labels.condition) }}{{- $far = print $outageFar }}{{ end }}
            {{- if and $vague (match "^(etcd_paused)$" $labels.condition) }}{{- $near = "etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_late_heartbeats|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- if (match "^(etcd_member_cut_off)$" $labels.condition) }}{{- $near = "etcd_slow_disk|etcd_late_heartbeats|etcd_defragmenting" }}{{- $far = "etcd_certificate_expired|etcd_connection_rejected|etcd_cluster_mismatch" }}{{ end }}
            {{- if and $vague (match "^(etcd_silent)$" $labels.condition) }}{{- $near = "node_silent|etcd_stopped|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|etcd_failed" }}{{ end }}
            {{- if and $vague (match "^(etcd_slow_operations)$" $labels.condition) }}{{- $near = "etcd_unavailable|etcd_slow_compaction|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $stallFar }}{{ end }}
            {{- if and $vague (match "^(etcd_stopped)$" $labels.condition) }}{{- $own = "container_exited|fatal_records|panic|etcd_member_removed|component_failed" }}{{- $near = "node_silent|etcd_data_damaged|etcd_disk_failed|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged|supervisor_failed" }}{{ end }}
            {{- if and $vague (match "^(apiserver_stopped)$" $labels.condition) }}{{- $own = "container_exited|fatal_records|panic|component_failed" }}{{- $near = "etcd_unavailable|node_silent|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged|supervisor_failed" }}{{ end }}
            {{- if and $vague (match "^(controller_stopped)$" $labels.condition) }}{{- $own = "container_exited|fatal_records|panic|apiserver_unreachable_at_start|component_failed" }}{{- $near = "node_silent|out_of_memory|killed_by_signal|supervisor_failed" }}{{ end }}
            {{- if and $vague (match "^(apiserver_silent)$" $labels.condition) }}{{- $near = "node_silent" }}{{ end }}
            {{- if and $vague (match "^(fatal_records)$" $labels.condition) }}{{- $near = "etcd_unavailable|apiserver_unreachable" }}{{ end }}
            {{- if (match "^(webhook_slow)$" $labels.condition) }}{{- $near = "webhook_waits" }}{{ end }}
            {{- if and $vague (match "^(request_timeout)$" $labels.condition) }}{{- $near = "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $stallFar }}{{ end }}
            {{- if and $vague (match "^(write_still_hanging)$" $labels.condition) }}{{- $near = "etcd_unavailable|webhook_slow|webhook_waits|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $outageFar }}{{ end }}
            {{- if and $vague (match "^(apiserver_endpoints_rewritten)$" $labels.condition) }}{{- $far = print $outageFar "|" "etcd_unavailable|apiserver_stopped|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if and $vague (match "^(watch_cache_reset|watch_cache_stalled)$" $labels.condition) }}{{- $near = "etcd_unavailable|apiserver_stopped|conversion_webhook_failure|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls" }}{{- $far = print $outageFar }}{{ end }}
            {{- if (match "^(aggregated_api_failure)$" $labels.condition) }}{{- $far = "konnectivity_down" }}{{ end }}
            {{- if and $vague (match "^(kubelet_unreachable)$" $labels.condition) }}{{- $far = "konnectivity_down" }}{{ end }}
            {{- if and $vague (match "^(apiserver_not_ready)$" $labels.condition) }}{{- $near = "etcd_unavailable|apiserver_stopped|kms_unhealthy|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls" }}{{- $far = print $outageFar }}{{ end }}
            {{- if (match "^(serving_certificate_refused)$" $labels.condition) }}{{- $near = "loopback_certificate_expired" }}{{ end }}
            {{- if and $vague (match "^(apiserver_upkeep_failed)$" $labels.condition) }}{{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $stallFar }}{{ end }}
            {{- if and $vague (match "^(authentication_failures)$" $labels.condition) }}{{- $near = "authentication_webhook_failed" }}{{ end }}
            {{- if and $vague (match "^(apiserver_unreachable)$" $labels.condition) }}{{- $far = print $stallFar "|" "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if and $vague (match "^(apiserver_unreachable_at_start)$" $labels.condition) }}{{- $near = "apiserver_unreachable" }}{{- $far = print $stallFar "|" "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if and $vague (match "^(apiserver_failing)$" $labels.condition) }}{{- $far = print $stallFar "|" "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|webhook_failed_closed|konnectivity_down|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if and $vague (match "^(client_throttled)$" $labels.condition) }}{{- $far = print $outageFar "|" "client_load|etcd_unavailable|apiserver_stopped|conversion_webhook_failure|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls" }}{{ end }}
            {{- if (match "^(apiserver_unauthorized)$" $labels.condition) }}{{- $near = "apiserver_stopped|authentication_failures" }}{{ end }}
            {{- if (match "^(apiserver_forbidden)$" $labels.condition) }}{{- $near = "apiserver_stopped" }}{{ end }}
            {{- if (match "^(api_discovery_incomplete|api_groups_undiscovered|autoscaler_without_metrics)$" $labels.condition) }}{{- $far = "aggregated_api_failure" }}{{ end }}
            {{- if (match "^(controller_blocked_by_webhook)$" $labels.condition) }}{{- $far = "webhook_failed_closed" }}{{ end }}
            {{- if and $vague (match "^(datastore_failed)$" $labels.condition) }}{{- $near = "datastore_damaged" }}{{ end }}
            {{- if and $vague (match "^(etcd_client_errors)$" $labels.condition) }}{{- $near = "etcd_unavailable|apiserver_stopped|webhook_slow|webhook_waits|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $stallFar }}{{ end }}
            {{- if and $vague (match "^(etcd_connection_refused)$" $labels.condition) }}{{- $far = "etcd_silent|node_silent|etcd_stopped" }}{{ end }}
            {{- if and $vague (match "^(etcd_connection_timeout)$" $labels.condition) }}{{- $far = "etcd_silent|node_silent|etcd_stopped|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- if (match "^(etcd_connection_tls)$" $labels.condition) }}{{- $far = "etcd_certificate_expired|etcd_connection_rejected" }}{{ end }}
            {{- if and $vague (match "^(etcd_connection_dropped)$" $labels.condition) }}{{- $far = "etcd_silent|node_silent|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- if and $vague (match "^(compaction_failed)$" $labels.condition) }}{{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{- $far = print $outageFar }}{{ end }}
            {{- if and $vague (match "^(etcd_raft_blocked)$" $labels.condition) }}{{- $near = "etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}{{ end }}
            {{- if and $vague (match "^(etcd_health_check_failed)$" $labels.condition) }}{{- $far = print $outageFar "|" "etcd_out_of_space|etcd_corrupt" }}{{ end }}
            {{- if and $vague (match "^(start_timed_out|supervisor_waiting)$" $labels.condition) }}{{- $near = "etcd_unavailable|datastore_damaged|datastore_failed|etcd_connection_tls|datastore_unreachable" }}{{- $far = print $outageFar }}{{ end }}
            {{- if and $vague (match "^(component_failed)$" $labels.condition) }}{{- $near = "apiserver_unreachable|apiserver_certificate_expired" }}{{ end }}
            {{- if and $vague (match "^(post_start_hook_failed)$" $labels.condition) }}{{- $near = "etcd_unavailable|webhook_slow|webhook_waits|webhook_failed_closed|datastore_damaged|datastore_failed|etcd_connection_tls|api_not_served" }}{{- $far = print $stallFar "|" "konnectivity_down" }}{{ end }}
            {{- if and $vague (match "^(etcd_failed)$" $labels.condition) }}{{- $near = "etcd_data_damaged|etcd_disk_failed" }}{{ end }}
            {{- if and $vague (match "^(supervisor_failed)$" $labels.condition) }}{{- $near = "etcd_unavailable" }}{{ end }}
            {{- if and $vague (match "^(watch_connection_lost)$" $labels.condition) }}{{- $far = "node_silent" }}{{ end }}
            {{- if and $vague (match "^(garbage_collector_not_synced)$" $labels.condition) }}{{- $near = "apiserver_unreachable" }}{{- $far = print $stallFar "|" "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|conversion_webhook_failure|aggregated_api_failure|konnectivity_down|datastore_damaged|datastore_failed|etcd_connection_tls" }}{{ end }}
            {{- if and $vague (match "^(pods_evicted)$" $labels.condition) }}{{- $far = "workers_not_ready" }}{{ end }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|container_exited|fatal_records|webhook_waits|panic|conversion_webhook_failure|konnectivity_down|authentication_webhook_failed|kms_unhealthy|apiserver_certificate_expired|workers_not_ready|datastore_damaged|decryption_failed|kms_failed|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_member_removed|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged|supervisor_failed|api_not_served|loopback_certificate_expired)$"
              "^(apiserver_silent|webhook_slow|webhook_failed_closed|aggregated_api_failure|authentication_failures|datastore_failed|etcd_connection_tls|component_failed|etcd_failed)$"
              "^(etcd_stopped|apiserver_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_slow_compaction|etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable|datastore_unreachable)$"
              "^(apiserver_unreachable)$"
              "^(apiserver_unreachable_at_start)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "aggregated_api" }}unavailable aggregated API{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "encryption" }}failing encryption
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "workers_lost" }}lost worker nodes{{ $place = "" }}
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogproblem
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "slow_requests" }} The apiserver traced slow requests
            {{- else if eq $labels.condition "audit_slow_requests" }} The audit log has slow requests
            {{- else if eq $labels.condition "client_load" }} User {{ $labels.subject }} starved the other clients with requests
            {{- else if eq $labels.condition "etcd_nearly_full" }} etcd's database was past 80% of its quota
            {{- else if eq $labels.condition "etcd_slow_compaction" }} etcd took long to compact its history
            {{- else if eq $labels.condition "etcd_leader" }} etcd had no leader
            {{- else if eq $labels.condition "etcd_elections" }} etcd elected a leader
            {{- else if eq $labels.condition "etcd_paused" }} etcd's leader stood still
            {{- else if eq $labels.condition "etcd_member_cut_off" }} etcd was cut off from its peers, and went on running without a leader while they kept theirs
            {{- else if eq $labels.condition "etcd_silent" }} {{ $labels.subject }} neither answered nor logged
            {{- else if eq $labels.condition "node_silent" }} All logs went silent, and the other members of etcd got no answer
            {{- else if eq $labels.condition "etcd_slow_operations" }} etcd logged slow operations
            {{- else if eq $labels.condition "container_exited" }} {{ $labels.subject }} ended with no word of why, and has not started again
            {{- else if eq $labels.condition "kubelet_silent" }} The kubelet did not answer, so the control plane there could not be seen
            {{- else if eq $labels.condition "node_unreachable" }} Neither the kubelet nor etcd answered the other nodes
            {{- else if eq $labels.condition "etcd_stopped" }} {{ $labels.subject }} was down
            {{- else if eq $labels.condition "apiserver_stopped" }} {{ $labels.subject }} was down
            {{- else if eq $labels.condition "controller_stopped" }} {{ $labels.subject }} was down
            {{- else if eq $labels.condition "apiserver_silent" }} {{ $labels.subject }} neither answered nor logged
            {{- else if eq $labels.condition "fatal_records" }} {{ $labels.subject }} logged a fatal error
            {{- else if eq $labels.condition "webhook_slow" }} Webhook {{ $labels.subject }} held up requests
            {{- else if eq $labels.condition "webhook_waits" }} Webhook {{ $labels.subject }} held up requests until their time ran out
            {{- else if eq $labels.condition "request_timeout" }} The apiserver gave up on an unfinished request
            {{- else if eq $labels.condition "write_still_hanging" }} A write still hung in the apiserver minutes after its deadline
            {{- else if eq $labels.condition "apiserver_endpoints_rewritten" }} The apiserver rewrote the endpoints of the kubernetes Service
            {{- else if eq $labels.condition "panic" }} {{ $labels.subject }} panicked
            {{- else if eq $labels.condition "watch_cache_reset" }} A watch cache was reset
            {{- else if eq $labels.condition "conversion_webhook_failure" }} Calls to the conversion webhook of {{ $labels.subject }} failed
            {{- else if eq $labels.condition "aggregated_api_failure" }} The aggregated API {{ $labels.subject }} was unavailable
            {{- else if eq $labels.condition "authorization_webhook_failed" }} Calls to the authorization webhook failed
            {{- else if eq $labels.condition "kubelet_unreachable" }} The apiserver could not reach a kubelet, so logs, exec or port-forward failed
            {{- else if eq $labels.condition "apiserver_not_ready" }} The apiserver failed its own health checks
            {{- else if eq $labels.condition "serving_certificate_refused" }} Clients did not accept the apiserver's certificate
            {{- else if eq $labels.condition "audit_events_lost" }} The audit backend {{ $labels.subject }} lost events
            {{- else if eq $labels.condition "konnectivity_down" }} Konnectivity gave the apiserver no way into the cluster
            {{- else if eq $labels.condition "authentication_webhook_failed" }} Calls to the authentication webhook failed
            {{- else if eq $labels.condition "oidc_issuer_unavailable" }} The apiserver could not read its OIDC issuer
            {{- else if eq $labels.condition "kms_unhealthy" }} The KMS plugin failed its health check
            {{- else if eq $labels.condition "configuration_not_reloaded" }} The apiserver refused a changed configuration file, and keeps the old settings
            {{- else if eq $labels.condition "certificate_not_reloaded" }} {{ $labels.subject }} could not load a changed certificate, and keeps the old one
            {{- else if eq $labels.condition "apiserver_upkeep_failed" }} The apiserver could not renew its own lease or endpoint
            {{- else if eq $labels.condition "authentication_failures" }} Requests failed authentication
            {{- else if eq $labels.condition "apiserver_unreachable" }} {{ $labels.subject }} could not reach the apiserver
            {{- else if eq $labels.condition "apiserver_unreachable_at_start" }} {{ $labels.subject }} could not reach the apiserver as it started, and exited
            {{- else if eq $labels.condition "apiserver_certificate_expired" }} {{ $labels.subject }} could not reach the apiserver because a certificate had expired
            {{- else if eq $labels.condition "apiserver_failing" }} The apiserver answered {{ $labels.subject }} with errors
            {{- else if eq $labels.condition "client_throttled" }} The requests of {{ $labels.subject }} for its leader lease were throttled
            {{- else if eq $labels.condition "apiserver_unauthorized" }} The apiserver turned {{ $labels.subject }} away as unauthorized
            {{- else if eq $labels.condition "apiserver_forbidden" }} {{ $labels.subject }} was forbidden to read what it needs
            {{- else if eq $labels.condition "api_discovery_incomplete" }} A program could not discover the aggregated API {{ $labels.subject }}
            {{- else if eq $labels.condition "api_groups_undiscovered" }} The garbage collector could not discover every API, because an aggregated one was unavailable
            {{- else if eq $labels.condition "controller_blocked_by_webhook" }} A controller could not create or update objects because webhook {{ $labels.subject }} failed
            {{- else if eq $labels.condition "workers_not_ready" }} Most or all nodes of the cluster or of a zone were not ready
            {{- else if eq $labels.condition "datastore_slow_write" }} A write to the SQL datastore was slow
            {{- else if eq $labels.condition "datastore_slow_read" }} A read from the SQL datastore was slow
            {{- else if eq $labels.condition "datastore_locked" }} Queries failed because the datastore's database is locked
            {{- else if eq $labels.condition "datastore_failed" }} Queries of the SQL datastore failed
            {{- else if eq $labels.condition "kms_failed" }} The KMS plugin failed, so the apiserver could not encrypt or decrypt objects
            {{- else if eq $labels.condition "etcd_client_errors" }} Calls to etcd failed
            {{- else if eq $labels.condition "etcd_connection_refused" }} The apiserver's connections to etcd at {{ $labels.subject }} were refused
            {{- else if eq $labels.condition "etcd_connection_timeout" }} The apiserver's connections to etcd at {{ $labels.subject }} timed out or found no route
            {{- else if eq $labels.condition "etcd_connection_dns" }} The name of etcd at {{ $labels.subject }} did not resolve
            {{- else if eq $labels.condition "etcd_connection_tls" }} The apiserver's TLS handshake with etcd at {{ $labels.subject }} failed
            {{- else if eq $labels.condition "etcd_connection_dropped" }} etcd at {{ $labels.subject }} closed the apiserver's connections as they were set up
            {{- else if eq $labels.condition "socket_dial_failed" }} The apiserver could not connect to the KMS plugin or other service at {{ $labels.subject }}
            {{- else if eq $labels.condition "etcd_certificate_expired" }} Connections of {{ $labels.subject }} failed because a certificate had expired
            {{- else if eq $labels.condition "etcd_connection_rejected" }} {{ $labels.subject }} rejected connections
            {{- else if eq $labels.condition "compaction_failed" }} The datastore could not be compacted
            {{- else if eq $labels.condition "etcd_follower_behind" }} etcd member {{ $labels.subject }} was so far behind that the leader had to send it the whole database
            {{- else if eq $labels.condition "etcd_snapshot_corrupt" }} etcd found one of its snapshot files corrupt
            {{- else if eq $labels.condition "etcd_versions_incompatible" }} etcd members refused each other because their versions are too far apart
            {{- else if eq $labels.condition "etcd_versions_mixed" }} etcd's members ran different versions
            {{- else if eq $labels.condition "etcd_raft_blocked" }} etcd's raft loop was blocked for so long that it missed its ticks
            {{- else if eq $labels.condition "etcd_peer_unreachable" }} etcd could not reach its peer {{ $labels.subject }}
            {{- else if eq $labels.condition "etcd_messages_dropped" }} etcd dropped raft messages because a peer or the network did not keep up
            {{- else if eq $labels.condition "etcd_health_check_failed" }} {{ $labels.subject }} failed its own health check
            {{- else if eq $labels.condition "etcd_clock_drift" }} The clocks of etcd and its peer {{ $labels.subject }} were more than a second apart
            {{- else if eq $labels.condition "etcd_cluster_mismatch" }} {{ $labels.subject }} and one of its peers belong to different clusters
            {{- else if eq $labels.condition "etcd_member_removed" }} {{ $labels.subject }} was removed from its cluster, and stops
            {{- else if eq $labels.condition "etcd_peer_connection_lost" }} etcd lost its connection to its peer {{ $labels.subject }}
            {{- else if eq $labels.condition "etcd_defragmenting" }} etcd was defragmenting its database, and served nothing meanwhile
            {{- else if eq $labels.condition "etcd_defragmentation_failed" }} etcd could not defragment its database
            {{- else if eq $labels.condition "out_of_memory" }} {{ $labels.subject }} ran out of memory and was killed
            {{- else if eq $labels.condition "start_timed_out" }} The start of {{ $labels.subject }} timed out, so systemd ended it
            {{- else if eq $labels.condition "killed_by_signal" }} {{ $labels.subject }} was ended by a signal
            {{- else if eq $labels.condition "component_failed" }} {{ $labels.subject }} failed to start or exited with an error
            {{- else if eq $labels.condition "post_start_hook_failed" }} A program exited because its start-up step {{ $labels.subject }} failed
            {{- else if eq $labels.condition "etcd_failed" }} {{ $labels.subject }} failed to start or exited with an error
            {{- else if eq $labels.condition "out_of_file_descriptors" }} {{ $labels.subject }} was running out of file descriptors
            {{- else if eq $labels.condition "datastore_unreachable" }} k3s or RKE2 could not reach its etcd
            {{- else if eq $labels.condition "supervisor_waiting" }} k3s or RKE2 was waiting for its control plane to come up
            {{- else if eq $labels.condition "etcd_snapshot_failed" }} k3s or RKE2 could not take or upload a snapshot of etcd
            {{- else if eq $labels.condition "supervisor_failed" }} k3s, RKE2 or MicroK8s exited with a fatal error
            {{- else if eq $labels.condition "watch_cache_stalled" }} A watch cache stayed behind the datastore
            {{- else if eq $labels.condition "watch_cache_inconsistent" }} The watch cache of {{ $labels.subject }} differed from etcd
            {{- else if eq $labels.condition "watch_connection_lost" }} {{ $labels.subject }} lost the connection that carried its watches
            {{- else if eq $labels.condition "api_not_served" }} A program needs the API of {{ $labels.subject }}, which is not served
            {{- else if eq $labels.condition "garbage_collector_not_synced" }} The garbage collector could not list every resource
            {{- else if eq $labels.condition "loopback_certificate_expired" }} The apiserver could not call itself, because its loopback certificate had expired
            {{- else if eq $labels.condition "system_pods_denied" }} Webhook {{ $labels.subject }} denied pods of kube-system
            {{- else if eq $labels.condition "system_pods_refused" }} A quota or a policy refused pods of kube-system
            {{- else if eq $labels.condition "autoscaler_without_metrics" }} Autoscalers could not read {{ $labels.subject }}, so nothing was scaled by it
            {{- else if eq $labels.condition "pods_evicted" }} The controller manager evicted pods from nodes that were not ready or had a NoExecute taint
            {{- else if eq $labels.condition "service_address_not_allocated" }} The apiserver could not give a Service its address
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: |
          last_over_time(kubelog_condition{severity="warning", condition!~"webhook_failed_closed|audit_webhook_failed_closed|webhook_failed_open|audit_webhook_failed_open|etcd_slow_disk|etcd_late_heartbeats|etcd_write_stall|audit_write_stall|lease_lost|leader_election_lost|audit_throttled|audit_server_errors|unexplained_records"}[1m1s])
          unless (
            last_over_time(kubelog_condition{condition=~"etcd_elections|apiserver_endpoints_rewritten"}[1m1s])
            and on (cluster) last_over_time(kubelog_condition{cause="planned_restart"}[20m1s])
          )
        labels:
          problem: '{{ $labels.condition }}'
          severity: warning
      - alert: KubelogUnexplainedErrors
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogunexplainederrors
          summary: |-
            On {{ $labels.instance }}:
            {{- if eq $labels.condition "unexplained_records" }} A program kept logging what no rule explains, from {{ $labels.subject }}
            {{- else }} The log shows {{ $labels.condition }}{{ with $labels.subject }} of {{ . }}{{ end }}
            {{- end }}.
        expr: last_over_time(kubelog_condition{severity="warning", condition="unexplained_records"}[1m1s])
        labels:
          caller: '{{ $labels.subject }}'
          severity: warning
    - name: kubelog.clients
      rules:
      - alert: KubelogClientThrottled
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|apiserver_stopped|conversion_webhook_failure|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|conversion_webhook_failure|datastore_damaged|decryption_failed|kms_failed|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(apiserver_stopped|datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "encryption" }}failing encryption
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogclientthrottled
          summary: 'On {{ $labels.instance }}: The apiserver throttled {{ $value }} requests
            of {{ $labels.user }} in the last 2 minutes.'
        expr: |
          sum without (verb, outcome) (last_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s])
          - min_over_time(kubelog_audit_requests_total{outcome="throttled"}[2m1s]))
          >= 30
        for: 3m
        labels:
          condition: audit_throttled
          severity: warning
          threshold: throttledRequests
      - alert: KubelogRequestsFailing
        annotations:
          description: |-
            {{- /* In vmalert a missing label is no string. */}}
            {{- $cluster := printf "cluster=%q" (or $labels.cluster "") }}{{ $subject := or $labels.subject "" }}
            {{- $seenOn := $labels.instance }}
            {{- $cause := or $labels.cause "" }}{{ $node := $seenOn }}{{ $nodes := ".*" }}{{ $sign := "" }}{{ $verdict := "Cause" }}
            {{- /* What the catalog lets lead to this: in the same program, on the same node, and on any. */}}
            {{- $own := "" }}{{ $near := "" }}{{ $far := "" }}
            {{- $near = "etcd_unavailable|apiserver_stopped|apiserver_silent|webhook_slow|webhook_waits|webhook_failed_closed|audit_webhook_failed_closed|conversion_webhook_failure|authorization_webhook_failed|datastore_damaged|datastore_failed|decryption_failed|kms_failed|etcd_connection_tls" }}{{- $far = "client_load|etcd_member_cut_off|etcd_silent|node_silent|etcd_slow_disk|etcd_stopped|aggregated_api_failure|konnectivity_down|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_late_heartbeats|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|etcd_failed|supervisor_found_etcd_damaged" }}
            {{- /* Blame new trouble before old, a cause before its effects, and this node before others. */}}
            {{- $trouble := printf `kubelog_condition{%s, severity!="info", cause!~"|planned_restart"` $cluster }}
            {{- $here := printf `last_over_time(%[1]s, instance=%[2]q, condition=~"%[3]s|%[4]s"}[4m1s]) or last_over_time(%[1]s, instance=%[2]q, condition=~%[5]q, subject=%[6]q}[4m1s])` $trouble $node $near $far $own $subject }}
            {{- $all := printf `sort_desc(2 * (%s) or last_over_time(%s, instance=~%q, condition=~%q}[4m1s]))` $here $trouble $nodes $far }}
            {{- $suspects := query (printf `%s unless ignoring (severity) %s} offset 15m` $all $trouble) }}
            {{- if not $suspects }}{{ with query $all }}{{ $suspects = . }}{{ $verdict = "Possible cause, there for over 15 minutes" }}{{ end }}{{ end }}
            {{- range $tier := args
              "^(client_load|node_silent|webhook_waits|audit_webhook_failed_closed|conversion_webhook_failure|authorization_webhook_failed|konnectivity_down|datastore_damaged|decryption_failed|kms_failed|etcd_certificate_expired|etcd_connection_rejected|etcd_versions_incompatible|etcd_cluster_mismatch|etcd_out_of_space|etcd_corrupt|etcd_data_damaged|etcd_disk_failed|etcd_defragmenting|out_of_memory|killed_by_signal|supervisor_found_etcd_damaged)$"
              "^(apiserver_stopped|apiserver_silent|webhook_slow|webhook_failed_closed|aggregated_api_failure|datastore_failed|etcd_connection_tls|etcd_failed)$"
              "^(etcd_stopped)$"
              "^(etcd_silent)$"
              "^(etcd_slow_disk)$"
              "^(etcd_late_heartbeats)$"
              "^(etcd_member_cut_off)$"
              "^(etcd_unavailable)$" }}
              {{- range $suspects }}{{ if and (not $sign) (match $tier .Labels.condition) }}
                {{- $cause = .Labels.cause }}{{ $node = .Labels.instance }}{{ $sign = printf "See the condition %s" .Labels.condition }}
                {{- with .Labels.subject }}{{ $sign = printf "%s (%s)" $sign . }}{{ end }}
              {{- end }}{{ end }}
            {{- end }}
            {{- /* Trouble of the whole cluster and trouble on a node are two faults, and either may be to blame. */}}
            {{- $clusterwide := "^(etcd_quota|webhook|aggregated_api|client_load|permissions|workers_lost)$" }}{{ $rival := "" }}
            {{- range $suspects }}{{ if and (ne .Labels.cause "process_stopped") (ne (match $clusterwide .Labels.cause) (match $clusterwide $cause)) }}
              {{- $rival = printf "%s on %s" .Labels.condition .Labels.instance }}
            {{- end }}{{ end }}
            {{- with $rival }}{{ $verdict = "Possible cause" }}{{ $sign = printf "%s, but also %s" $sign . }}{{ end }}
            {{- /* An exporter sees one node, so compare what the members of etcd say of each other. */}}
            {{- if and (not $sign) (match "etcd_member_cut_off" $far) }}
              {{- $leaderless := `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_leader", severity="critical"}[4m1s])` }}
              {{- range $complaint := query (printf `last_over_time(kubelog_condition{%s, condition="etcd_peer_unreachable"}[4m1s])` $cluster) }}
                {{- $witnessHasLeader := not (query (printf $leaderless $cluster .Labels.instance)) }}
                {{- range query (printf `last_over_time(kubelog_etcd_member_info{%s, member=%q, instance=~%q}[6h])` $cluster .Labels.subject $nodes) }}
                  {{- $peer := .Labels.instance }}
                  {{- if eq (or $complaint.Labels.cause "") "process_stopped" }}
                    {{- if not (query (printf `last_over_time(kubelog_condition{%s, instance=%q, condition="etcd_stopped", cause="planned_restart"}[4m1s])` $cluster $peer)) }}
                      {{- $cause = "process_stopped" }}{{ $node = $peer }}{{ $sign = "Its etcd refuses connections" }}
                    {{- end }}
                  {{- else if not (query (printf `last_over_time(up{%s, job=%q, instance=%q}[1m1s]) == 1` $cluster (or $labels.job "") $peer)) }}
                    {{- $cause = "node_stopped" }}{{ $node = $peer }}{{ $sign = "Neither its etcd nor its exporter answers, so it is off or wholly out of reach" }}
                  {{- else if not $witnessHasLeader }}
                  {{- else if $complaint.Labels.cause }}
                    {{- $cause = $complaint.Labels.cause }}{{ $node = $peer }}{{ $sign = "Its peers cannot reach its etcd" }}
                  {{- else if query (printf $leaderless $cluster $peer) }}
                    {{- $cause = "network" }}{{ $node = $peer }}{{ $sign = "Its etcd runs without a leader, and its peers cannot reach it" }}
                  {{- else if not $cause }}
                    {{- $node = $peer }}{{ $sign = printf "The etcd on %s does not answer its peers" $peer }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $place := printf " on %s" $node }}
            {{- $verdict }}: {{ if not $cause }}unknown
            {{- else if eq $cause "disk_slow" }}slow disk
            {{- else if eq $cause "disk_full" }}full disk
            {{- else if eq $cause "etcd_quota" }}etcd running out of quota{{ $place = "" }}
            {{- else if eq $cause "etcd_maintenance" }}maintenance of etcd
            {{- else if eq $cause "etcd_damaged" }}damaged data in etcd
            {{- else if eq $cause "network" }}network fault
            {{- else if eq $cause "node_stopped" }}stopped node
            {{- else if eq $cause "process_stopped" }}stopped program
            {{- else if eq $cause "webhook" }}failing or slow webhook{{ $place = "" }}
            {{- else if eq $cause "aggregated_api" }}unavailable aggregated API{{ $place = "" }}
            {{- else if eq $cause "client_load" }}load from one client{{ $place = "" }}
            {{- else if eq $cause "certificate" }}bad certificate
            {{- else if eq $cause "credentials" }}refused credentials
            {{- else if eq $cause "permissions" }}missing permissions{{ $place = "" }}
            {{- else if eq $cause "encryption" }}failing encryption
            {{- else if eq $cause "configuration" }}wrong configuration
            {{- else if eq $cause "planned_restart" }}planned restart
            {{- else if eq $cause "unknown" }}unknown
            {{- end }}
            {{- with $cause }} ({{ . }}){{ $place }}{{ end }}.{{ with $sign }} {{ . }}.{{ end }}
            {{- if match "node_stopped|network" $cause }}{{ $node = $seenOn }}{{ end }}
            First run: kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{ $node }} -o name) -- /kubelog_exporter analyze --since=1h /var/log/pods
            If kubectl does not answer, run on {{ $node }}: sudo crictl exec $(sudo crictl ps -q --name kubelog-exporter) /kubelog_exporter analyze --since=1h /var/log/pods
          report: With the plugin, "kubectl kubelog" reads all nodes at once. For other
            ways, see https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#read-the-report
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrequestsfailing
          summary: 'On {{ $labels.instance }}: {{ $value | humanizePercentage }} of the
            audited requests of the last 2 minutes ended in a server error or a timeout.'
        expr: |
          (sum without (user, verb, outcome) (last_over_time(kubelog_audit_requests_total{outcome=~"server_error|timeout"}[2m1s])
          - min_over_time(kubelog_audit_requests_total{outcome=~"server_error|timeout"}[2m1s])) >= 10)
          / sum without (user, verb, outcome) (last_over_time(kubelog_audit_requests_total[2m1s])
          - min_over_time(kubelog_audit_requests_total[2m1s]))
          > 0.05
        for: 3m
        labels:
          condition: audit_server_errors
          severity: warning
          threshold: failedShare
    - name: kubelog.visibility
      rules:
      - alert: KubelogTracesOff
        annotations:
          description: 'The apiserver on {{ $labels.instance }} logs no traces, so slow
            requests and their clients are not counted. Start it with --vmodule=trace=2,
            or with -v=2 if it logs JSON. First run: kubectl -n kube-system exec $(kubectl
            -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector
            spec.nodeName={{ $labels.instance }} -o name) -- /kubelog_exporter analyze
            --since=1h /var/log/pods'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogtracesoff
          summary: The apiserver logs no traces.
        expr: last_over_time(kubelog_apiserver_traces_state{state="off"}[5m1s]) == 1
        for: 15m
        labels:
          severity: info
      - alert: KubelogLatencyNotObservable
        annotations:
          description: '{{ $labels.instance }} has neither apiserver traces nor the log
            of etcd 3.5 or later, so a stall of zero means nothing there. Start the apiserver
            with --vmodule=trace=2, or with -v=2 if it logs JSON. First run: kubectl -n
            kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter
            --field-selector spec.nodeName={{ $labels.instance }} -o name) -- /kubelog_exporter
            analyze --since=1h /var/log/pods'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubeloglatencynotobservable
          summary: etcd latency cannot be seen, so its alerts cannot fire.
        expr: |
          last_over_time(kubelog_etcd_stall_observable[5m1s]) == 0
          unless ignoring (state) last_over_time(kubelog_audit_latency_state{state="annotated"}[5m1s]) == 1
          unless (
            sum without (component) (kubelog_source_files{component=~"kube-controller-manager|kube-scheduler"}) > 0
            unless sum without (component) (kubelog_source_files{component=~"kube-apiserver|etcd"}) > 0
          )
        for: 1h
        labels:
          severity: warning
    - name: kubelog.exporter
      rules:
      - alert: KubelogExporterAbsent
        annotations:
          description: 'Job {{ $labels.job }} has no target on any node{{ with $labels.cluster
            }} of cluster {{ . }}{{ end }}, so no other Kubelog alert can fire. First
            run: kubectl -n kube-system describe daemonset -l app.kubernetes.io/name=kubelog-exporter'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterabsent
          summary: Prometheus has no kubelog_exporter to scrape.
        expr: |
          (
            group by (cluster, job) (last_over_time(up{job="kubelog-exporter"}[6h1s]))
            unless group by (cluster, job) (up{job="kubelog-exporter"})
          )
          or on (job) absent(up{job="kubelog-exporter"})
        for: 10m
        labels:
          severity: warning
      - alert: KubelogExporterDown
        annotations:
          description: 'The exporter on {{ $labels.instance }} has not answered for 5
            minutes, so no alert can fire for that node''s logs. First run: kubectl -n
            kube-system describe $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter
            --field-selector spec.nodeName={{ $labels.instance }} -o name)'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogexporterdown
          summary: A kubelog_exporter cannot be scraped.
        expr: up{job="kubelog-exporter"} == 0
        for: 5m
        labels:
          severity: warning
      - alert: KubelogApiserverLogMissing
        annotations:
          description: 'The exporter on {{ $labels.instance }} has found no kube-apiserver
            log for 10 minutes, so it sees no webhook failures or traces there. First
            run: kubectl get pods -A --field-selector spec.nodeName={{ $labels.instance
            }}'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogapiserverlogmissing
          summary: The exporter finds no apiserver log.
        expr: |
          kubelog_source_files{component="kube-apiserver"} == 0
          unless ignoring (component) (
            kubelog_source_files{component="unknown"} > 0
            and ignoring (component, state) kubelog_apiserver_traces_state
          )
          unless ignoring (component) (
            count without (component) (kubelog_source_files{component=~"etcd|kube-controller-manager|kube-scheduler"} > 0) == 1
            and ignoring (component) max_over_time(kubelog_source_files{component="kube-apiserver"}[1d1s]) == 0
            and on (cluster, job) kubelog_source_files{component="kube-apiserver"} > 0
          )
        for: 10m
        labels:
          severity: warning
      - alert: KubelogSourceErrors
        annotations:
          description: 'The exporter on {{ $labels.instance }} met {{ $labels.reason }}
            errors ({{ $labels.component }}) in the last 15 minutes, so its counts may
            be too low. First run: kubectl -n kube-system logs $(kubectl -n kube-system
            get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{
            $labels.instance }} -o name)'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogsourceerrors
          summary: The exporter could not read a log or keep its state.
        expr: |
          last_over_time(kubelog_source_errors_total[15m1s])
          - min_over_time(kubelog_source_errors_total[15m1s])
          > 0
        labels:
          severity: warning
      - alert: KubelogFallingBehind
        annotations:
          description: 'The exporter on {{ $labels.instance }} is {{ $value | humanize1024
            }}B behind the {{ $labels.component }} log, so its alerts come late. First
            run: kubectl -n kube-system describe $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter
            --field-selector spec.nodeName={{ $labels.instance }} -o name)'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogfallingbehind
          summary: The exporter reads a log more slowly than it is written.
        expr: |
          kubelog_source_lag_bytes
          > 1048576
        for: 5m
        labels:
          severity: warning
      - alert: KubelogParseErrors
        annotations:
          description: 'The exporter on {{ $labels.instance }} met {{ $value }} {{ $labels.reason
            }} errors in the {{ $labels.component }} log in the last 15 minutes, so its
            counts may be too low. First run: kubectl -n kube-system exec $(kubectl -n
            kube-system get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector
            spec.nodeName={{ $labels.instance }} -o name) -- /kubelog_exporter analyze
            --since=1h /var/log/pods'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogparseerrors
          summary: The exporter does not understand part of a log.
        expr: |
          last_over_time(kubelog_parse_errors_total[15m1s])
          - min_over_time(kubelog_parse_errors_total[15m1s])
          > 10
        labels:
          severity: warning
      - alert: KubelogSeriesOverflow
        annotations:
          description: 'On {{ $labels.instance }}, new label values of {{ $labels.metric
            }} are counted as "other". Totals stay right, but names are lost. First run:
            kubectl -n kube-system exec $(kubectl -n kube-system get pod -l app.kubernetes.io/name=kubelog-exporter
            --field-selector spec.nodeName={{ $labels.instance }} -o name) -- /kubelog_exporter
            analyze --since=1h /var/log/pods'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogseriesoverflow
          summary: A metric has reached its limit of series.
        expr: |
          last_over_time(kubelog_series_overflow_total[15m1s])
          - min_over_time(kubelog_series_overflow_total[15m1s])
          > 0
        labels:
          severity: warning
      - alert: KubelogRulesReloadFailed
        annotations:
          description: 'The exporter on {{ $labels.instance }} still uses its previous
            rules, and will not start again until the file is mended. Its log gives the
            line and the cause. First run: kubectl -n kube-system logs $(kubectl -n kube-system
            get pod -l app.kubernetes.io/name=kubelog-exporter --field-selector spec.nodeName={{
            $labels.instance }} -o name)'
          runbook_url: https://github.com/kubelogexporter/kubelog_exporter/blob/main/docs/runbook.md#kubelogrulesreloadfailed
          summary: The exporter refused a changed rules file.
        expr: last_over_time(kubelog_rules_last_reload_successful[1m1s]) == 0
        for: 2m
        labels:
          severity: warning
