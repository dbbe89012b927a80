# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [kubelog-exporter]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubelog-exporter
subjects:
  - kind: ServiceAccount
    name: kubelog-exporter
    namespace: kube-system
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: kubelog-exporter
  labels:
    app.kubernetes.io/name: kubelog-exporter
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
