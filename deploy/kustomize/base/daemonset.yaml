# Generated from deploy/helm/kubelog-exporter by `make generate-deploy`. DO NOT EDIT.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kubelog-exporter
  namespace: kube-system
  labels:
    app.kubernetes.io/name: kubelog-exporter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kubelog-exporter
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubelog-exporter
    spec:
      serviceAccountName: kubelog-exporter
      automountServiceAccountToken: false
      enableServiceLinks: false
      priorityClassName: system-node-critical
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
      tolerations:
        - operator: Exists
      securityContext:
        runAsGroup: 0
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kubelog-exporter
          image: "localhost/kubelog_exporter:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --web.listen-address=:10142
            - --source.pods-dir=/var/log/pods
            - --state.dir=/var/lib/kubelog_exporter
          ports:
            - name: metrics
              containerPort: 10142
          # Patient, because a struggling node is no reason to restart its witness.
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: metrics
            timeoutSeconds: 5
            periodSeconds: 20
            failureThreshold: 6
          # Not ready while it catches up with the logs after a restart.
          readinessProbe:
            httpGet:
              path: /-/ready
              port: metrics
            timeoutSeconds: 5
            periodSeconds: 5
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
            - name: pod-logs
              mountPath: /var/log/pods
              readOnly: true
            - name: state
              mountPath: /var/lib/kubelog_exporter
      volumes:
        # A pod's directory has its changing UID in the name, so nothing narrower works.
        - name: pod-logs
          hostPath:
            path: "/var/log/pods"
            type: Directory
        - name: state
          emptyDir: {}
