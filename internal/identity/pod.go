package identity

import (
	"regexp"
	"strconv"
	"strings"
)

// The kubelet keeps a container's log in /var/log/pods/NAMESPACE_POD_UID/CONTAINER/RUN.log.

// PodDir is the name of a pod's directory. A static pod gets a new UID, and so
// a new directory, whenever its manifest changes.
type PodDir struct {
	Namespace, Pod, UID string
}

// dnsName matches the name of a namespace, a pod or a container. None can hold an underscore.
const dnsName = `[a-z0-9][a-z0-9.-]*`

var podDirName = regexp.MustCompile(`^(` + dnsName + `)_(` + dnsName + `)_([^_]+)$`)

// ParsePodDir reads the name of a pod's directory.
func ParsePodDir(name string) (PodDir, bool) {
	m := podDirName.FindStringSubmatch(name)
	if m == nil {
		return PodDir{}, false
	}
	return PodDir{Namespace: m[1], Pod: m[2], UID: m[3]}, true
}

// RunFile is the name of a file in a container's directory.
type RunFile struct {
	// Run counts the container's restarts.
	Run      int
	Rotation Rotation
}

var runFileName = regexp.MustCompile(`^(\d+)\.log(\.\d.*)?$`)

// ParseRunFile reads RUN.log or RUN.log.YYYYMMDD-hhmmss. The name must have no
// compression suffix. An unfinished copy is not a RunFile.
func ParseRunFile(name string) (RunFile, bool) {
	m := runFileName.FindStringSubmatch(name)
	if m == nil || IsUnfinished(name) {
		return RunFile{}, false
	}
	run, err := strconv.Atoi(m[1])
	if err != nil {
		return RunFile{}, false
	}
	return RunFile{Run: run, Rotation: Rotation(m[2])}, true
}

const unfinishedSuffix = ".tmp"

// IsUnfinished reports whether a file is the copy that the kubelet writes while
// it compresses a rotated log. The original is still there.
func IsUnfinished(name string) bool {
	return strings.HasSuffix(name, unfinishedSuffix)
}

// IsTenant reports whether the directory is that of a pod outside the control plane.
func (d PodDir) IsTenant() bool {
	component, _ := OfPod(d.Pod)
	return !IsSystemNamespace(d.Namespace) || component == Unknown
}

// containerOfPod returns the main container of a control-plane pod. For any
// other pod it returns the pod's own name.
func containerOfPod(pod string) string {
	if component, _ := OfPod(pod); component != Unknown {
		return string(component)
	}
	return pod
}
