{{- if .Values.openshift -}}
{{- $name := include "kubelog.name" . -}}
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: {{ $name }}
  labels:
    {{- include "kubelog.labels" (dict "context" .) | nindent 4 }}
allowHostDirVolumePlugin: true
allowHostIPC: false
# Allowed, so that the host network option works with this one.
allowHostNetwork: true
allowHostPorts: true
allowHostPID: false
allowPrivilegeEscalation: false
allowPrivilegedContainer: false
readOnlyRootFilesystem: true
requiredDropCapabilities: [ALL]
runAsUser:
  type: RunAsAny
seLinuxContext:
  type: RunAsAny
fsGroup:
  type: RunAsAny
supplementalGroups:
  type: RunAsAny
seccompProfiles: [runtime/default]
volumes: [configMap, emptyDir, hostPath, secret]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "kubelog.metadata" (dict "context" .) | nindent 2 }}
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [{{ $name }}]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "kubelog.metadata" (dict "context" .) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kubelog.serviceAccountName" . }}
    namespace: {{ .Release.Namespace }}
{{- end }}
