package trace

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

func TestResources(t *testing.T) {
	var namer resource.Namer
	byKey := func(s string) resource.Resource { return namer.OfKey([]byte(s)) }
	byURL := func(s string) resource.Resource { return namer.OfURL([]byte(s)) }
	byType := func(s string) resource.Resource { return resource.OfType([]byte(s)) }
	byFields := func(s string) resource.Resource { return storageResource(&namer, []byte(s), false) }
	for _, test := range []struct {
		find       func(string) resource.Resource
		from, want string
	}{
		{byKey, "minions/node-1", "/nodes"},
		{byKey, "services/specs/a/b", "/services"},
		{byKey, "services/endpoints/a/b", "/endpoints"},
		{byKey, "ingress/a/b", "networking.k8s.io/ingresses"},
		{byKey, "ranges/serviceips", "/serviceipallocations"},
		{byKey, "cilium.io/ciliumnodes/node-1", "cilium.io/ciliumnodes"},
		{byKey, "example.com/pods/a/b", "example.com/pods"},
		{byKey, "apiregistration.k8s.io/apiservices/v1.apps", "apiregistration.k8s.io/apiservices"},
		{byKey, "novelties/a", "unknown/novelties"},
		{byURL, "/api/v1/namespaces", "/namespaces"},
		{byURL, "/api/v1/namespaces/a", "/namespaces"},
		{byURL, "/api/v1/namespaces/a/finalize", "/namespaces"},
		{byURL, "/api/v1/namespaces/a/pods/b/status", "/pods"},
		{byURL, "/apis/rbac.authorization.k8s.io/v1/clusterroles/a", "rbac.authorization.k8s.io/clusterroles"},
		{byURL, "/healthz", "unknown/unknown"},
		{byType, "*core.Endpoints", "/endpoints"},
		{byType, "*v1.Endpoints", "/masterleases"},
		{byType, "*networking.NetworkPolicy", "networking.k8s.io/networkpolicies"},
		{byType, "*storage.StorageClass", "storage.k8s.io/storageclasses"},
		{byType, "*unstructured.Unstructured", "unknown/unknown"},
		{byFields, "audit-id:,key:/masterleases/10.0.0.1,type:*v1.Endpoints", "/masterleases"},
		{byFields, "audit-id:,key:/masterleases/10.0.0.1,type:*v1.Endpoints,group:,resource:apiServerIPInfo", "/masterleases"},
		{
			byFields, "audit-id:x,resource:secrets,key:/roles/a/b,type:*rbac.Role,resource:roles.rbac.authorization.k8s.io",
			"rbac.authorization.k8s.io/roles",
		},
	} {
		if got := test.find(test.from); got.Group+"/"+got.Name != test.want {
			t.Errorf("%s: got %v, want %s", test.from, got, test.want)
		}
	}
}
