apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
staticPodPath: /etc/kubernetes/manifests
fileCheckFrequency: 2s
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
makeIPTablesUtilChains: false
evictionHard: {memory.available: 10Mi}
registerWithTaints:
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
containerLogMaxSize: 64Ki
containerLogMaxFiles: 5
# Fit only for a VM that nothing else can reach.
authentication:
  anonymous: {enabled: true}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}
