# Generated from deploy/kustomize/base by `make generate-deploy`. DO NOT EDIT.
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: kubelog-exporter
  name: kubelog-exporter
  namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/name: kubelog-exporter
  name: kubelog-exporter
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kubelog-exporter
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubelog-exporter
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/master
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/api-server
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/etcd
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/scheduler
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/kube-controller-manager
                operator: Exists
      automountServiceAccountToken: false
      containers:
      - args:
        - serve
        - --web.listen-address=:10142
        - --source.pods-dir=/var/log/pods
        - --state.dir=/var/lib/kubelog_exporter
        image: localhost/kubelog_exporter:0.3.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /-/healthy
            port: metrics
          periodSeconds: 20
          timeoutSeconds: 5
        name: kubelog-exporter
        ports:
        - containerPort: 10142
          name: metrics
        readinessProbe:
          httpGet:
            path: /-/ready
            port: metrics
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 128Mi
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /var/log/pods
          name: pod-logs
          readOnly: true
        - mountPath: /var/lib/kubelog_exporter
          name: state
      enableServiceLinks: false
      priorityClassName: system-node-critical
      securityContext:
        runAsGroup: 0
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kubelog-exporter
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /var/log/pods
          type: Directory
        name: pod-logs
      - emptyDir: {}
        name: state
