package parser

import (
	"bytes"
	"strings"
)

var (
	unknownResource = Resource{Unknown, Unknown}
	masterLeases    = Resource{Name: "masterleases"}
)

// builtInGroups has the group of each built-in resource, which its storage key leaves out.
var builtInGroups = invert(map[string]string{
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
	"networking.k8s.io":            "clustercidrs ingressclasses ingresses ipaddresses networkpolicies servicecidrs",
	"node.k8s.io":                  "runtimeclasses",
	"policy":                       "poddisruptionbudgets podsecuritypolicies",
	"rbac.authorization.k8s.io":    "clusterrolebindings clusterroles rolebindings roles",
	"resource.k8s.io": "deviceclasses devicetaintrules podschedulingcontexts resourceclaims resourceclaimtemplates " +
		"resourceclasses resourceslices",
	"scheduling.k8s.io":       "priorityclasses workloads",
	"storage.k8s.io":          "csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses",
	"storagemigration.k8s.io": "storageversionmigrations",
})

func invert(groups map[string]string) map[string]Resource {
	resources := map[string]Resource{}
	for group, names := range groups {
		for name := range strings.FieldsSeq(names) {
			resources[name] = Resource{group, name}
		}
	}
	return resources
}

// resourceOfKey reads a storage key that has lost its leading slash:
// "RESOURCE/..." for a built-in resource, else "GROUP/RESOURCE/...".
func (p *Parser) resourceOfKey(key []byte) Resource {
	first, rest, _ := cutByte(key, '/')
	second, _, _ := cutByte(rest, '/')
	// Some keys keep a name from before Kubernetes 1.0.
	switch string(first) {
	case "minions":
		return builtInGroups["nodes"]
	case "controllers":
		return builtInGroups["replicationcontrollers"]
	case "ingress":
		return builtInGroups["ingresses"]
	case "podsecuritypolicy":
		return builtInGroups["podsecuritypolicies"]
	case "health":
		return unknownResource
	case "services":
		if string(second) == "endpoints" {
			return builtInGroups["endpoints"]
		}
	case "ranges":
		if string(second) == "serviceips" {
			return builtInGroups["serviceipallocations"]
		}
		if string(second) == "servicenodeports" {
			return builtInGroups["servicenodeportallocations"]
		}
		return builtInGroups["rangeallocations"]
	}
	if resource, known := builtInGroups[string(first)]; known {
		return resource
	}
	if bytes.IndexByte(first, '.') >= 0 {
		return p.resource(first, second)
	}
	return p.resource([]byte(Unknown), first)
}

// resourceOfType reads a Go type, such as "*core.Pod".
func resourceOfType(goType []byte) Resource {
	if string(goType) == "*v1.Endpoints" {
		return masterLeases
	}
	_, kind, _ := cutLastByte(goType, '.')
	name := strings.ToLower(text(kind))
	for _, plural := range [...]string{name + "s", name + "es", strings.TrimSuffix(name, "y") + "ies", name} {
		if resource, known := builtInGroups[plural]; known {
			return resource
		}
	}
	return unknownResource
}

// resourceOfURL reads the path of an API request.
func (p *Parser) resourceOfURL(path []byte) Resource {
	var group []byte
	rest, core := cutPrefix(path, "/api/")
	if !core {
		var found bool
		if rest, found = cutPrefix(path, "/apis/"); !found {
			return unknownResource
		}
		group, rest, _ = cutByte(rest, '/')
	}
	_, rest, _ = cutByte(rest, '/') // the version
	rest, _ = cutPrefix(rest, "watch/")
	name, rest, _ := cutByte(rest, '/')
	if string(name) == "namespaces" {
		_, rest, _ = cutByte(rest, '/')
		if inner, _, _ := cutByte(rest, '/'); len(inner) > 0 && string(inner) != "status" && string(inner) != "finalize" {
			name = inner
		}
	}
	return p.resource(group, name)
}

// resource accepts only what can be the name of a group and of a resource.
func (p *Parser) resource(group, name []byte) Resource {
	recent := &p.resources[slot(name)%uint(len(p.resources))]
	if len(name) > 0 && recent.Name == string(name) && recent.Group == string(group) {
		return *recent
	}
	if len(name) == 0 || !isName(group) || !isName(name) {
		return unknownResource
	}
	*recent = Resource{p.names.get(group), p.names.get(name)}
	return *recent
}

func isName(b []byte) bool {
	for _, c := range b {
		if !isLetter(c) && !isDigit(c) && c != '-' && c != '.' {
			return false
		}
	}
	return true
}
