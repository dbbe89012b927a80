package identity

import (
	"path"
	"regexp"
	"strings"
)

// A layout fills in a Location if its path is laid out in one known way.
type layout func(*Location) (matched bool)

// layouts are tried in order.
var layouts = []layout{
	kubeletFile,
	kubeletLink,
	mustGatherPod,
	insightsPod,
	openShiftHostLog,
	sosreportPod,
	troubleshootPod,
	troubleshootCollector,
	rancherPod,
	rancherDockerPod,
	bundleKitPod,
	unitStatus,
}

// rancherDistro matches the directory in which Rancher's collector puts what it gets from Kubernetes.
const rancherDistro = `(?:k3s|rke2|rke|k8s|kubeadm|pod)`

// bundleRoots match the root of a bundle, by the directories directly under it.
var bundleRoots = []*regexp.Regexp{
	// sosreport, and a host itself
	regexp.MustCompile(`^(.*/)(?:sos_commands/|var/log/(?:pods/|containers/|kube-apiserver/|[^/]+$))`),
	// must-gather
	regexp.MustCompile(`^(.*/)(?:namespaces/[^/]+/pods|static-pods|audit_logs)/`),
	// troubleshoot.sh
	regexp.MustCompile(`^(.*/)cluster-resources/pods/logs/`),
	regexp.MustCompile(`^(.*/` + troubleshootRoot + `/)`),
	// Rancher's collector
	regexp.MustCompile(`^(.*/)(?:` + rancherDistro + `/(?:podlogs|containers-varlogs|kubectl)/|(?:journald|systemlogs)/[^/]+$)`),
}

func bundleOf(stem string) string {
	for _, root := range bundleRoots {
		if m := root.FindStringSubmatch(stem); m != nil {
			return m[1]
		}
	}
	return ""
}

// kubeletFile reads pods/NAMESPACE_POD_UID/CONTAINER/RUN.log.
func kubeletFile(l *Location) bool {
	containerDir := path.Dir(l.Stem)
	podDir := path.Dir(containerDir)
	pod, isPod := ParsePodDir(path.Base(podDir))
	file, isRun := ParseRunFile(strings.TrimSuffix(path.Base(l.Stem), unfinishedSuffix))
	if !isPod || !isRun {
		return false
	}
	l.Namespace = pod.Namespace
	l.Pod = pod.Pod
	l.PodUID = pod.UID
	l.Container = path.Base(containerDir)
	l.Run = file.Run
	l.Rotation = file.Rotation
	l.Log = l.kubeletLog(path.Dir(podDir))
	return true
}

var kubeletLinkName = regexp.MustCompile(`^(` + dnsName + `)_(` + dnsName + `)_(` + dnsName + `)-[0-9a-f]{6,64}\.log$`)

// kubeletLink reads containers/POD_NAMESPACE_CONTAINER-ID.log.
func kubeletLink(l *Location) bool {
	m := kubeletLinkName.FindStringSubmatch(path.Base(l.Log))
	if m == nil {
		return false
	}
	l.Pod = m[1]
	l.Namespace = m[2]
	l.Container = m[3]
	l.IsLink = true
	l.Log = l.kubeletLog(path.Dir(l.Log))
	return true
}

// kubeletLog gives a container the same Log in the kubelet's two trees, which lie side by side.
func (l *Location) kubeletLog(tree string) string {
	switch path.Base(tree) {
	case "pods", "containers", "podlogs", "containers-varlogs":
		tree = path.Dir(tree)
	}
	return path.Join(tree, l.Namespace+"_"+l.Pod, l.Container)
}

// runOf reads the part of a name that may mark the output of `kubectl logs --previous`.
func runOf(mark string) int {
	if strings.HasSuffix(mark, "previous") {
		return PreviousRun
	}
	return 0
}

// readContainer reports whether the path fits a pattern whose groups are the log, the namespace, the pod, the container and the run.
func (l *Location) readContainer(pattern *regexp.Regexp) bool {
	m := pattern.FindStringSubmatch(l.Log)
	if m == nil {
		return false
	}
	l.Log = m[1]
	l.Namespace = m[2]
	l.Pod = m[3]
	l.Container = m[4]
	l.Run = runOf(m[5])
	return true
}

var mustGatherPodPath = regexp.MustCompile(`^(.*/([^/]+)/pods/([^/]+)/[^/]+/([^/]+))/logs/(current|previous|rotated/)[^/]*$`)

// mustGatherPod reads namespaces/NAMESPACE/pods/POD/CONTAINER/CONTAINER/logs/FILE.
func mustGatherPod(l *Location) bool {
	matched := l.readContainer(mustGatherPodPath)
	if !matched {
		return false
	}
	// The insecure file is the same log, fetched without checking the kubelet's certificate.
	l.Stem = strings.Replace(l.Stem, ".insecure.log", ".log", 1)
	return true
}

var insightsPodPath = regexp.MustCompile(`^(.*/config/pod/([^/]+)/logs/([^/]+)/([^/]+))_(current|previous)\.log$`)

// insightsPod reads config/pod/NAMESPACE/logs/POD/CONTAINER_current.log in the archives of OpenShift's Insights operator.
func insightsPod(l *Location) bool { return l.readContainer(insightsPodPath) }

var (
	openShiftOtherLogs   = regexp.MustCompile(`/(?:openshift-apiserver|oauth-apiserver|oauth-server|audit_logs/(?:etcd|monitoring))/[^/]+$`)
	openShiftTermination = regexp.MustCompile(`/kube-apiserver/(?:([^/]+)-)?(?:termination|startup[^/]*)\.log$`)
)

// openShiftHostLog reads the files that OpenShift's apiservers keep in /var/log.
// must-gather copies them to audit_logs and static-pods, as NODE-FILE.
func openShiftHostLog(l *Location) bool {
	if openShiftOtherLogs.MatchString(l.Log) {
		l.Foreign = true
		return true
	}
	m := openShiftTermination.FindStringSubmatch(l.Log)
	if m == nil {
		return false
	}
	if node := m[1]; node != "" {
		l.Pod = "kube-apiserver-" + node
	}
	return true
}

// sosreport names a file after the command that made it, with an underscore for each space or equals sign.
var sosreportPodPath = regexp.MustCompile(`/sos_commands/.*_(?:--namespace|-n)_(` + dnsName + `)(?:_[^/]*)?_logs_(` + dnsName + `)` +
	`(?:_-c_(` + dnsName + `))?[^/]*$`)

// sosreportPod reads the output of `kubectl --namespace=NAMESPACE logs POD -c CONTAINER`.
// Older versions leave out the container.
func sosreportPod(l *Location) bool {
	m := sosreportPodPath.FindStringSubmatch(l.Log)
	if m == nil {
		return false
	}
	l.Namespace = m[1]
	l.Pod = m[2]
	l.Container = m[3]
	if l.Container == "" {
		l.Container = containerOfPod(l.Pod)
	}
	return true
}

const troubleshootRoot = `support-bundle-\d{4}-\d\d-\d\dT\d\d_\d\d_\d\d`

var (
	troubleshootPodPath       = regexp.MustCompile(`^(.*/cluster-resources/pods/logs/([^/]+)/([^/]+)/([^/]+?))(-previous)?\.log$`)
	troubleshootCollectorPath = regexp.MustCompile(`/` + troubleshootRoot + `/(?:.*/)?([^/]+)/([^/]+?)(?:-previous)?\.log$`)
	// A StatefulSet numbers its pods, whereas the control plane's etcd is named after its node.
	tenantEtcdPod = regexp.MustCompile(`(^|-)etcd-\d+$`)
)

// troubleshootPod reads cluster-resources/pods/logs/NAMESPACE/POD/CONTAINER.log.
func troubleshootPod(l *Location) bool { return l.readContainer(troubleshootPodPath) }

// troubleshootCollector reads COLLECTOR/POD.log and COLLECTOR/POD/CONTAINER.log.
// They are links to the files of troubleshootPod, or in old bundles the only
// copy. They name no namespace, so the pod's name has to tell a tenant.
func troubleshootCollector(l *Location) bool {
	m := troubleshootCollectorPath.FindStringSubmatch(l.Log)
	if m == nil {
		return false
	}
	pod := m[2]
	if OfContainer(pod) != Unknown {
		pod = m[1]
	}
	switch {
	case tenantEtcdPod.MatchString(pod):
		l.Foreign = true
	case OfContainer(containerOfPod(pod)) != Unknown:
		l.Pod = pod
	}
	return true
}

var (
	rancherPodPath       = regexp.MustCompile(`^(.*/` + rancherDistro + `/podlogs/(` + dnsName + `?))(-previous)?$`)
	rancherDockerPodPath = regexp.MustCompile(`/` + rancherDistro + `/podlogs/k8s_([^_/]+)_([^_/]+)_([^_/]+)_[^/]+$`)
)

// rancherPod reads podlogs/NAMESPACE-POD, the output of kubectl logs. Nothing
// marks the end of the namespace, so only kube-system can be told.
func rancherPod(l *Location) bool {
	m := rancherPodPath.FindStringSubmatch(l.Log)
	if m == nil || strings.HasSuffix(l.Log, ".log") {
		return false
	}
	pod, isSystem := strings.CutPrefix(m[2], kubeSystem+"-")
	if isSystem {
		l.Namespace = kubeSystem
	}
	l.Log = m[1]
	l.Pod = pod
	l.Container = containerOfPod(pod)
	l.Run = runOf(m[3])
	return true
}

// rancherDockerPod reads podlogs/k8s_CONTAINER_POD_NAMESPACE_UID_RUN, the output of docker logs on RKE.
func rancherDockerPod(l *Location) bool {
	m := rancherDockerPodPath.FindStringSubmatch(l.Log)
	if m == nil {
		return false
	}
	l.Container = m[1]
	l.Pod = m[2]
	l.Namespace = m[3]
	return true
}

var bundleKitPodPath = regexp.MustCompile(`^(.*/supportbundle_[^/]+/logs/([^/]+)/([^/]+)/([^/]+?))(-previous)?\.log$`)

// bundleKitPod reads logs/NAMESPACE/POD/CONTAINER.log of Rancher's support-bundle-kit, which Harvester and Longhorn use.
func bundleKitPod(l *Location) bool { return l.readContainer(bundleKitPodPath) }

var unitStatusPath = regexp.MustCompile(`/(?:sos_commands|inspection-report)/[^/]+/systemctl[_.][^/]*$`)

// unitStatus reads the output of `systemctl status` in a sosreport or in MicroK8s's
// report. It only repeats the last lines of a journal that the bundle has whole.
func unitStatus(l *Location) bool {
	l.Foreign = unitStatusPath.MatchString(l.Log)
	return l.Foreign
}
