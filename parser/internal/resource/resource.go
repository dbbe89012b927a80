// Package resource names kinds of API object in one way, whether a log gives
// a storage key, a URL or a Go type.
package resource

import (
	"bytes"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/intern"
)

// Resource is a kind of API object. The core group is empty.
type Resource struct {
	Group string
	Name  string
}

// UnknownName is a group or a name that the log does not give.
const UnknownName = "unknown"

var (
	// Unknown is a resource that the log does not give.
	Unknown = Resource{Group: UnknownName, Name: UnknownName}
	// MasterLeases are the keys by which apiservers announce themselves. They are in no API.
	MasterLeases = Resource{Name: "masterleases"}
)

// builtIn has each built-in resource by name, since its storage key leaves out the group.
var builtIn = invert(map[string]string{
	"": "configmaps endpoints events limitranges masterleases namespaces nodes peerserverleases persistentvolumeclaims " +
		"persistentvolumes pods podtemplates rangeallocations replicationcontrollers resourcequotas secrets serviceaccounts " +
		"serviceipallocations servicenodeportallocations services",
	"admissionregistration.k8s.io": "mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations " +
		"validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations",
	"apiextensions.k8s.io":         "customresourcedefinitions",
	"apiregistration.k8s.io":       "apiservices",
	"apps":                         "controllerrevisions daemonsets deployments replicasets statefulsets",
	"autoscaling":                  "horizontalpodautoscalers",
	"batch":                        "cronjobs jobs",
	"certificates.k8s.io":          "certificatesigningrequests clustertrustbundles podcertificaterequests",
	"coordination.k8s.io":          "leasecandidates leases",
	"discovery.k8s.io":             "endpointslices",
	"flowcontrol.apiserver.k8s.io": "flowschemas prioritylevelconfigurations",
	"internal.apiserver.k8s.io":    "storageversions",
	"lifecycle.k8s.io":             "evictionrequests evictions",
	"networking.k8s.io":            "clustercidrs ingressclasses ingresses ipaddresses networkpolicies servicecidrs",
	"node.k8s.io":                  "runtimeclasses",
	"policy":                       "poddisruptionbudgets podsecuritypolicies",
	"rbac.authorization.k8s.io":    "clusterrolebindings clusterroles rolebindings roles",
	"resource.k8s.io": "deviceclasses devicetaintrules podschedulingcontexts resourceclaims resourceclaimtemplates " +
		"resourceclasses resourcepoolstatusrequests resourceslices",
	"scheduling.k8s.io":       "compositepodgroups podgroups priorityclasses workloads",
	"storage.k8s.io":          "csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses",
	"storagemigration.k8s.io": "storageversionmigrations",
})

func invert(groups map[string]string) map[string]Resource {
	resources := map[string]Resource{}
	for group, names := range groups {
		for name := range strings.FieldsSeq(names) {
			resources[name] = Resource{Group: group, Name: name}
		}
	}
	return resources
}

// Namer makes resources from log text. The zero value is ready.
type Namer struct {
	// valid holds recent names that were checked.
	valid intern.Table
}

// OfKey reads a storage key that has lost its leading slash:
// "RESOURCE/..." for a built-in resource, else "GROUP/RESOURCE/...".
func (n *Namer) OfKey(key []byte) Resource {
	first, rest, _ := scan.CutByte(key, '/')
	second, _, _ := scan.CutByte(rest, '/')
	// Some keys keep a name from before Kubernetes 1.0.
	switch string(first) {
	case "minions":
		return builtIn["nodes"]
	case "controllers":
		return builtIn["replicationcontrollers"]
	case "ingress":
		return builtIn["ingresses"]
	case "podsecuritypolicy":
		return builtIn["podsecuritypolicies"]
	case "health":
		return Unknown
	case "services":
		if string(second) == "endpoints" {
			return builtIn["endpoints"]
		}
	case "ranges":
		if string(second) == "serviceips" {
			return builtIn["serviceipallocations"]
		}
		if string(second) == "servicenodeports" {
			return builtIn["servicenodeportallocations"]
		}
		return builtIn["rangeallocations"]
	}
	if resource, known := builtIn[string(first)]; known {
		return resource
	}
	if bytes.IndexByte(first, '.') >= 0 {
		return n.Named(first, second)
	}
	return n.Named([]byte(UnknownName), first)
}

// OfType reads a Go type, such as "*core.Pod".
func OfType(goType []byte) Resource {
	if string(goType) == "*v1.Endpoints" {
		return MasterLeases
	}
	_, kind, _ := scan.CutLastByte(goType, '.')
	name := strings.ToLower(scan.Text(kind))
	for _, plural := range [...]string{name + "s", name + "es", strings.TrimSuffix(name, "y") + "ies", name} {
		if resource, known := builtIn[plural]; known {
			return resource
		}
	}
	return Unknown
}

// OfURL reads the path of an API request.
func (n *Namer) OfURL(path []byte) Resource {
	var group, rest []byte
	switch {
	case scan.HasPrefix(path, "/api/"):
		rest = path[len("/api/"):]
	case scan.HasPrefix(path, "/apis/"):
		group, rest, _ = scan.CutByte(path[len("/apis/"):], '/')
	default:
		return Unknown
	}
	_, rest, _ = scan.CutByte(rest, '/') // the version
	rest = scan.TrimPrefix(rest, "watch/")
	name, rest, _ := scan.CutByte(rest, '/')
	if string(name) == "namespaces" {
		_, rest, _ = scan.CutByte(rest, '/')
		if inner, _, _ := scan.CutByte(rest, '/'); len(inner) > 0 && string(inner) != "status" && string(inner) != "finalize" {
			name = inner
		}
	}
	return n.Named(group, name)
}

// Named accepts only what can be the name of a group and of a resource.
func (n *Namer) Named(group, name []byte) Resource {
	groupText, groupOK := n.name(group)
	nameText, nameOK := n.name(name)
	if !groupOK || !nameOK || nameText == "" {
		return Unknown
	}
	return Resource{Group: groupText, Name: nameText}
}

func (n *Namer) name(b []byte) (string, bool) {
	if name, ok := n.valid.Recall(b); ok {
		return name, true
	}
	for _, c := range b {
		if !scan.IsLetter(c) && !scan.IsDigit(c) && c != '-' && c != '.' {
			return "", false
		}
	}
	return n.valid.Get(b), true
}
