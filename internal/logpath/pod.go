package logpath

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/parser"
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

const kubeSystem = "kube-system"

// IsSystemNamespace reports whether a namespace can hold the control plane. The
// rule stands in package export, which cannot import this one.
func IsSystemNamespace(namespace string) bool { return export.IsSystemNamespace(namespace) }

// ComponentOf returns the part of the control plane that a container is, or
// parser.UnknownComponent.
func ComponentOf(namespace, container string) parser.Component {
	if !IsSystemNamespace(namespace) {
		return parser.UnknownComponent
	}
	return parser.ComponentOfContainer(container)
}

// IsControlPlane reports whether a container is part of the control plane.
func IsControlPlane(namespace, container string) bool {
	return ComponentOf(namespace, container) != parser.UnknownComponent
}
