package cluster

import "testing"

func TestFlagsOfAnAPIServer(t *testing.T) {
	const etcd, recent = "--etcd-servers=https://127.0.0.1:2379", "registry.example.com:5000/kube-apiserver:v1.34.3"
	for name, c := range map[string]struct {
		command []string
		image   string
		want    Flags
	}{
		"defaults":             {[]string{etcd}, recent, Flags{Traces: Off, Audit: Off}},
		"before 1.31":          {[]string{etcd}, "kube-apiserver:v1.30.9-rke2r1", Flags{Traces: On, Audit: Off}},
		"no version":           {[]string{etcd}, "kube-apiserver@sha256:1234", Flags{Traces: Unknown, Audit: Off}},
		"vmodule":              {[]string{etcd, "--vmodule=httplog=3,tra*=2"}, recent, Flags{Traces: On, Audit: Off}},
		"another module":       {[]string{etcd, "--vmodule=httplog=3", "--v=1"}, recent, Flags{Traces: Off, Audit: Off}},
		"two words":            {[]string{etcd, "-v", "4"}, recent, Flags{Traces: On, Audit: Off}},
		"the last one counts":  {[]string{etcd, "--v=4", "--v=0"}, recent, Flags{Traces: Off, Audit: Off}},
		"a script":             {[]string{"bash", "-ec", "exec kube-apiserver --config=a.yaml \\\n -v=2"}, "a", Flags{Traces: On, Audit: Unknown}},
		"flags in a file":      {[]string{"start.sh"}, recent, Flags{Traces: Unknown, Audit: Unknown}},
		"audit with no policy": {[]string{etcd, "--audit-log-path=/a.log"}, recent, Flags{Traces: Off, Audit: Off}},
		"audit log": {
			[]string{etcd, "--audit-log-path", "/a.log", "--audit-policy-file=p"}, recent, Flags{Traces: Off, Audit: On, AuditPath: "/a.log"},
		},
		"audit webhook": {[]string{etcd, "--audit-webhook-config-file=w", "--audit-policy-file=p"}, recent, Flags{Traces: Off, Audit: On}},
	} {
		got := *flagsOf(c.command, c.image)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
