# The static pod that the test moves into manifests/.
apiVersion: v1
kind: Pod
metadata:
  name: kube-apiserver
  namespace: kube-system
spec:
  hostNetwork: true
  containers:
    - name: kube-apiserver
      image: localhost/kubelog_exporter:fixture
      args: ["192.0.2.2:8080"]
