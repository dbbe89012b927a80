package input

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// place is what a file's path says about it.
type place struct {
	// path is absolute, and goes on through archives.
	path string
	// log is the same for all the files of one log.
	log string
	// container is set if the path is laid out as the log of a container.
	container string
	// foreign files are not read unless they are asked for by name.
	foreign bool
	// alias marks a second name for one of the log's files, which one is not known.
	alias bool
	// stem is the same for the plain and the compressed copy of a file.
	stem   string
	origin Origin

	// The rest orders the files of a log. pod is the directory of one incarnation of the pod.
	pod     string
	restart int
	// rotation is empty for the current file. It is a date, or logrotate's number.
	rotation string
}

const dnsName = `[a-z0-9][a-z0-9.-]*`

var (
	compressedSuffix = regexp.MustCompile(`(\.(gz|xz|zst|zstd|bz2))+$`)
	rotatedSuffix    = regexp.MustCompile(`(?:\.log|/syslog|/messages)([.-](\d{8}[\d-]*|\d{4}-\d\d-\d\d[\d-]*|\d{1,3}))$`)

	podDirectory = regexp.MustCompile(`^(` + dnsName + `)_(` + dnsName + `)_[^_]+$`)
	// /var/log/pods/NAMESPACE_POD_UID/CONTAINER/N.log
	podLog = regexp.MustCompile(`^(.*)/((` + dnsName + `)_(` + dnsName + `)_[^_/]+)/([^/]+)/(\d+)\.log(?:\..*)?$`)
	// /var/log/containers/POD_NAMESPACE_CONTAINER-ID.log
	containerLink = regexp.MustCompile(`^(.*)/(` + dnsName + `)_(` + dnsName + `)_(` + dnsName + `)-[0-9a-f]{6,64}\.log$`)
	// must-gather's namespaces/NAMESPACE/pods/POD/CONTAINER/CONTAINER/logs/FILE
	gatheredLog = regexp.MustCompile(`^(.*/([^/]+)/pods/[^/]+/[^/]+/([^/]+))/logs/(current|previous|rotated/)[^/]*$`)

	hostRoot   = regexp.MustCompile(`^(.*)/(?:sos_commands/|var/log/(?:pods/|containers/|[^/]+$))`)
	sosPodLogs = regexp.MustCompile(`/sos_commands/.*_logs_(` + dnsName + `)[^/]*$`)

	// otherProgram matches the names of programs whose logs could pass for those of the control plane.
	otherProgram = regexp.MustCompile(`(^|[^a-z])(kubelet|kube-proxy|coredns|metrics-server|cloud-controller-manager|` +
		`(openshift|oauth|calico|metrics|aggregated|extension|custom|sample|clustermesh|karmada)-(api-?server|controller-manager)|` +
		`(apiserver|etcd|manager|scheduler)-(operator|guard|cert-|check-endpoints|insecure-readyz|recovery-controller))`)
	systemLog = regexp.MustCompile(`^(syslog|messages|journal|daemon\.log)`)
)

func locate(full string) place {
	p := place{path: full, stem: compressedSuffix.ReplaceAllString(full, "")}
	p.log = p.stem
	if m := rotatedSuffix.FindStringSubmatch(p.stem); m != nil {
		p.log, p.rotation = strings.TrimSuffix(p.stem, m[1]), m[2]
	}
	var namespace, pod string
	if m := podLog.FindStringSubmatch(p.log); m != nil {
		p.pod, namespace, pod, p.container = m[2], m[3], m[4], m[5]
		p.restart, _ = strconv.Atoi(m[6])
		p.log = path.Join(strings.TrimSuffix(m[1], "/pods"), namespace+"_"+pod, p.container)
	} else if m := containerLink.FindStringSubmatch(p.log); m != nil {
		pod, namespace, p.container, p.alias = m[2], m[3], m[4], true
		p.log = path.Join(strings.TrimSuffix(m[1], "/containers"), namespace+"_"+pod, p.container)
	} else if m := gatheredLog.FindStringSubmatch(p.log); m != nil {
		p.log, namespace, p.container = m[1], m[2], m[3]
		p.stem = strings.Replace(p.stem, ".insecure.log", ".log", 1)
		if m[4] == "previous" {
			p.restart = -1
		}
	} else if m := sosPodLogs.FindStringSubmatch(p.log); m != nil {
		pod = m[1]
	}
	if m := hostRoot.FindStringSubmatch(full); m != nil {
		p.origin = Origin{m[1] + "/", pod}
	}
	if p.container != "" {
		p.foreign = !isControlPlane(namespace, p.container)
	} else {
		p.foreign = otherProgram.MatchString(p.base())
	}
	p.foreign = p.foreign || strings.HasSuffix(full, ".tmp")
	return p
}

func (p place) base() string { return strings.ToLower(path.Base(p.path)) }

// unfinished reports whether the kubelet or the runtime was still writing this copy of another file.
func (p place) unfinished() bool { return p.container != "" && strings.HasSuffix(p.path, ".tmp") }

// mayHaveSiblings reports whether other files could belong before or after this one.
func (p place) mayHaveSiblings() bool {
	return p.container != "" || strings.HasSuffix(p.log, ".log") || systemLog.MatchString(p.base())
}

// component is a guess, unless p.container is set.
func (p place) component() parser.Component {
	if p.foreign {
		return parser.UnknownComponent
	}
	if p.container != "" {
		return parser.ComponentOfContainer(p.container)
	}
	if c := parser.ComponentOfPath(p.path); c != parser.UnknownComponent {
		return c
	}
	return parser.ComponentOfContainer(path.Base(path.Dir(p.path)))
}

func isControlPlane(namespace, container string) bool {
	return IsSystemNamespace(namespace) && parser.ComponentOfContainer(container) != parser.UnknownComponent
}

// IsSystemNamespace reports whether a namespace can hold the control plane. A
// tenant's pod must not pass for part of it, whatever its name.
func IsSystemNamespace(namespace string) bool {
	return namespace == "kube-system" || strings.HasPrefix(namespace, "openshift-")
}

// isTenantPod reports whether a directory is that of a pod outside the control plane.
func isTenantPod(name string) bool {
	m := podDirectory.FindStringSubmatch(name)
	return m != nil && (!IsSystemNamespace(m[1]) || parser.ComponentOfPath(m[2]) == parser.UnknownComponent)
}

// sortOldestFirst puts the files of each log together, in the order they were written.
func sortOldestFirst(entries []*entry) {
	// Nothing in the name of a pod's directory says whether it is the older.
	podModified := map[string]time.Time{}
	for _, e := range entries {
		if e.place.pod != "" && e.modified.After(podModified[e.place.pod]) {
			podModified[e.place.pod] = e.modified
		}
	}
	slices.SortStableFunc(entries, func(x, y *entry) int {
		a, b := &x.place, &y.place
		return cmp.Or(
			cmp.Compare(a.log, b.log),
			falseFirst(a.alias, b.alias),
			podModified[a.pod].Compare(podModified[b.pod]),
			cmp.Compare(a.pod, b.pod),
			cmp.Compare(a.restart, b.restart),
			compareRotations(a.rotation, b.rotation),
			cmp.Compare(a.path, b.path))
	})
}

// compareRotations orders dates, then logrotate's numbers, which grow with age, then the current file.
func compareRotations(a, b string) int {
	const shortestDate = len("20261225")
	if len(a) >= shortestDate || len(b) >= shortestDate {
		return cmp.Or(falseFirst(len(a) < shortestDate, len(b) < shortestDate), cmp.Compare(a, b))
	}
	return cmp.Or(len(b)-len(a), cmp.Compare(b, a))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
