package identity

import "testing"

func TestParsePodDir(t *testing.T) {
	want := PodDir{Namespace: "kube-system", Pod: "etcd-n1.example", UID: "0a1b"}
	if got, ok := ParsePodDir("kube-system_etcd-n1.example_0a1b"); !ok || got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, name := range []string{"pods", "sos_commands", "a_b_c_d"} {
		if got, ok := ParsePodDir(name); ok {
			t.Errorf("%s was taken for %+v", name, got)
		}
	}
}

func TestParseRunFile(t *testing.T) {
	for name, want := range map[string]RunFile{
		"0.log":                  {Run: 0, Rotation: Current},
		"12.log.20261225-100000": {Run: 12, Rotation: ".20261225-100000"},
	} {
		if got, ok := ParseRunFile(name); !ok || got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	for _, name := range []string{"a.log", "-1.log", "0.log.20261225-100000.tmp", "0.log.bak", "99999999999999999999.log"} {
		if got, ok := ParseRunFile(name); ok {
			t.Errorf("%s was taken for %+v", name, got)
		}
	}
}

func TestATenantsContainerIsNoComponent(t *testing.T) {
	for namespace, want := range map[string]bool{"kube-system": true, "openshift-etcd": true, "milvus": false} {
		if got := IsControlPlane(namespace, "etcd"); got != want {
			t.Errorf("etcd in %s: got %t, want %t", namespace, got, want)
		}
	}
}
