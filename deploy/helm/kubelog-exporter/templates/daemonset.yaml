{{- $name := include "kubelog.name" . -}}
{{- $auditLog := .Values.auditLog | default dict -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "kubelog.metadata" (dict "context" .) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "kubelog.selector" . | nindent 6 }}
  {{- with .Values.updateStrategy }}
  updateStrategy:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  template:
    metadata:
      labels:
        {{- merge (include "kubelog.selector" . | fromYaml) (.Values.podLabels | default dict) (.Values.commonLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "kubelog.serviceAccountName" . }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        {{- include "kubelog.podSecurityContext" . | nindent 8 }}
      containers:
        - name: kubelog-exporter
          image: {{ include "kubelog.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --web.listen-address={{ if .Values.hostNetwork }}[$(NODE_IP)]{{ end }}:{{ .Values.port }}
            - --source.pods-dir=/var/log/pods
            - --state.dir=/var/lib/kubelog_exporter
            {{- if .Values.webConfigSecret }}
            - --web.config.file=/etc/kubelog_exporter/web-config.yaml
            {{- end }}
            {{- if and (or .Values.logs.etcdFile $auditLog.path) (not (contains "--source.start" (join " " .Values.extraArgs))) }}
            # Named files too are read from their end, so that an old incident pages nobody.
            - --source.start=end
            {{- end }}
            {{- with .Values.logs.etcdFile }}
            - {{ printf "--source.file=etcd=/host/etcd/%s" (base .) | quote }}
            {{- end }}
            {{- with $auditLog.path }}
            - {{ printf "--source.file=audit=/host/audit/%s" (base .) | quote }}
            {{- end }}
            {{- if $auditLog.userNames }}
            - --audit.user-names
            {{- end }}
            {{- if .Values.rules }}
            - --rules.file=/etc/kubelog_rules/*.yaml
            {{- end }}
            {{- if (.Values.report).enabled }}
            - --web.enable-report
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if or .Values.hostNetwork .Values.extraEnv }}
          env:
            {{- if .Values.hostNetwork }}
            - name: NODE_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.hostIP
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.port }}
          # Patient, because a struggling node is no reason to restart its witness.
          livenessProbe:
            {{- include "kubelog.probe" (dict "values" .Values "path" "/-/healthy") | nindent 12 }}
            periodSeconds: 20
            failureThreshold: 6
          # Not ready while it catches up with the logs after a restart.
          readinessProbe:
            {{- include "kubelog.probe" (dict "values" .Values "path" "/-/ready") | nindent 12 }}
            periodSeconds: 5
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            {{- include "kubelog.securityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: pod-logs
              mountPath: /var/log/pods
              readOnly: true
            - name: state
              mountPath: /var/lib/kubelog_exporter
            {{- with .Values.logs.dockerDir }}
            # The same path as on the node, or the links would dangle.
            - name: docker-logs
              mountPath: {{ quote . }}
              readOnly: true
            {{- end }}
            {{- if .Values.webConfigSecret }}
            - name: web-config
              mountPath: /etc/kubelog_exporter
              readOnly: true
            {{- end }}
            {{- if .Values.logs.etcdFile }}
            - name: etcd-log
              mountPath: /host/etcd
              readOnly: true
            {{- end }}
            {{- if $auditLog.path }}
            - name: audit-log
              mountPath: /host/audit
              readOnly: true
            {{- end }}
            {{- if .Values.rules }}
            - name: rules
              mountPath: /etc/kubelog_rules
              readOnly: true
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        # A pod's directory has its changing UID in the name, so nothing narrower works.
        - name: pod-logs
          hostPath:
            path: {{ quote .Values.logs.podsDir }}
            type: Directory
        - name: state
          {{- with .Values.state.hostPath }}
          hostPath:
            path: {{ quote . }}
            type: DirectoryOrCreate
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- with .Values.logs.dockerDir }}
        - name: docker-logs
          hostPath:
            path: {{ quote . }}
            type: Directory
        {{- end }}
        {{- with .Values.webConfigSecret }}
        - name: web-config
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- /* A mounted file would not follow a rotation, so its directory is mounted. */}}
        {{- with .Values.logs.etcdFile }}
        - name: etcd-log
          hostPath:
            path: {{ dir . | quote }}
            type: Directory
        {{- end }}
        {{- with $auditLog.path }}
        - name: audit-log
          hostPath:
            path: {{ dir . | quote }}
            type: Directory
        {{- end }}
        {{- if .Values.rules }}
        - name: rules
          configMap:
            name: {{ $name }}-rules
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
