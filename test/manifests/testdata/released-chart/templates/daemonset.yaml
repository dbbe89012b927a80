{{- $root := or .Values.runAsRoot .Values.logs.dockerDir .Values.state.hostPath .Values.openshift -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "kubelog.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "kubelog.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "kubelog.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: kubelog-exporter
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
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: {{ not $root }}
        runAsUser: {{ if $root }}0{{ else }}65532{{ end }}
        # Pod logs belong to root:root and can be read by the group.
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
        {{- if .Values.openshift }}
        seLinuxOptions:
          type: spc_t
        {{- end }}
      containers:
        - name: kubelog-exporter
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --web.listen-address={{ if .Values.hostNetwork }}[$(NODE_IP)]{{ end }}:{{ .Values.port }}
            - --source.pods-dir=/var/log/pods
            - --state.dir=/var/lib/kubelog_exporter
            {{- if .Values.webConfigSecret }}
            - --web.config.file=/etc/kubelog_exporter/web-config.yaml
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if .Values.hostNetwork }}
          env:
            - name: NODE_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.hostIP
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
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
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
