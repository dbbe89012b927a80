package identity

import "testing"

const (
	sosLogs      = "/sos/sos_commands/kubernetes/podlogs/kubectl_--kubeconfig_.etc.admin.conf_--namespace_"
	insights     = "/mg/insights-data/insights.tar.gz/config/pod/"
	troubleshoot = "/support-bundle-2026-12-25T10_00_00/"
)

func TestThePathGivesTheComponent(t *testing.T) {
	for path, want := range map[string]Component{
		"/var/log/pods/kube-system_etcd-n1_0a/etcd/0.log.20261225-100000.gz":          Etcd,
		"/var/log/containers/etcd-n1_kube-system_etcd-0123456789ab.log":               Etcd,
		"/mg/namespaces/openshift-etcd/pods/etcd-n1/etcd/etcd/logs/current.log":       Etcd,
		"/mg/static-pods/kube-apiserver/n1-termination.log.gz":                        APIServer,
		sosLogs + "kube-system_logs_etcd-n1_-c_etcd":                                  Etcd,
		sosLogs + "kube-system_logs_kube-scheduler-etcd1":                             Scheduler,
		troubleshoot + "cluster-resources/pods/logs/kube-system/etcd-n1/etcd.log":     Etcd,
		troubleshoot + "control-plane/kube-apiserver-n1-previous.log":                 APIServer,
		"/n1/rke2/podlogs/kube-system-kube-controller-manager-n1-previous":            ControllerManager,
		"/n1/k8s/containerlogs/kube-controller-manager":                               ControllerManager,
		"/supportbundle_0a/logs/kube-system/etcd-n1/etcd.log":                         Etcd,
		insights + "openshift-etcd/logs/etcd-n1/etcd_previous.log":                    Etcd,
		"/saved/kube-apiserver-watcher1.log":                                          APIServer,
		"/saved/controller-manager.log":                                               ControllerManager,
		"/saved/n1-kube-controller-manager.log":                                       ControllerManager,
		"/saved/capi-controller-manager-7d9f8-abcde.log":                              Unknown,
		"/saved/controller-manager-7d9f8-abcde.log":                                   Unknown,
		"/sos/sos_commands/k8s/journalctl_--unit_snap.kube-controller-manager.daemon": ControllerManager,
	} {
		if l := Locate(path); l.Component() != want || l.Foreign {
			t.Errorf("%s: got %s from %+v, want %s", path, l.Component(), l, want)
		}
	}
}

func TestTenantsAndOtherProgramsAreForeign(t *testing.T) {
	for _, path := range []string{
		"/var/log/pods/milvus_etcd-0_0a/etcd/0.log",
		"/var/log/pods/kube-system_etcd-n1_0a/etcd/0.log.20261225-100000.tmp",
		"/var/log/openshift-apiserver/audit.log",
		"/saved/descheduler.log",
		"/saved/apiserver-watcher-n1.log",
		"/saved/kube-apiserver-startup-monitor-n1.log",
		"/saved/etcd-quorum-guard-7d9f8-abcde.log",
		insights + "openshift-cluster-csi-drivers/logs/csi-7d9f8-abcde/csi-provisioner_current.log",
		insights + "milvus/logs/etcd-0/etcd_current.log",
		"/mg/audit_logs/oauth-apiserver/n1-audit-2026-12-25T10-00-00.000.log.gz",
		"/mg/audit_logs/oauth-server/n1-audit.log.gz",
		sosLogs + "milvus_logs_milvus-etcd-0_-c_etcd",
		sosLogs + "milvus_logs_etcd-0",
		sosLogs + "kube-system_logs_etcd-operator-abcde",
		troubleshoot + "cluster-resources/pods/logs/milvus/etcd-0/etcd-previous.log",
		troubleshoot + "app/milvus-etcd-0/etcd.log",
		"/n1/rke2/podlogs/cattle-capi-system-capi-controller-manager-7d9f8-abcde",
		"/n1/rke2/podlogs/kube-system-cloud-controller-manager-n1",
		"/n1/k3s/podlogs/etcd-system-etcd-0",
		"/supportbundle_0a_2026-12-25T10-00-00Z/logs/milvus/etcd-0/etcd.log.1",
		"/sos/sos_commands/systemd/systemctl_status_--all",
		"/inspection-report/snap.microk8s.daemon-kubelite/systemctl.log",
		"/n1/k8s/podlogs/k8s_etcd_etcd-0_cattle-system_0a_0",
	} {
		if l := Locate(path); !l.Foreign {
			t.Errorf("%s: %+v", path, l)
		}
	}
}

func TestTheFilesOfOneLogShareIt(t *testing.T) {
	const (
		link = "etcd-n1_kube-system_etcd-0123456789ab.log"
		pod  = "/b/cluster-resources/pods/logs/kube-system/etcd-n1/"
	)
	for older, newer := range map[string]string{
		"/a/audit-2026-12-25T10-00-00.000.log.gz":               "/a/audit.log",
		insights + "a/logs/b/etcd_previous.log":                 insights + "a/logs/b/etcd_current.log",
		"/a/syslog.2.gz":                                        "/a/syslog",
		"/n1/kubeadm/podlogs/kube-system_etcd-n1_0a/etcd/0.log": "/n1/kubeadm/containers-varlogs/" + link,
		"/n1/rke2/podlogs/kube-system-etcd-n1-previous":         "/n1/rke2/podlogs/kube-system-etcd-n1",
		pod + "etcd-previous.log":                               pod + "etcd.log",
	} {
		if a, b := Locate(older), Locate(newer); a.Log != b.Log {
			t.Errorf("%s is of %s, and %s of %s", older, a.Log, newer, b.Log)
		}
	}
	if a, b := Locate("/a/node-10.0.0.1"), Locate("/a/node-10.0.0.2"); a.Log == b.Log {
		t.Errorf("two addresses were taken for rotations of %s", a.Log)
	}
}

func TestSomeLogsAreOnlyExcerpts(t *testing.T) {
	for path, want := range map[string]bool{
		"/mg/static-pods/kube-apiserver/n1-termination.log.gz": true,
		insights + "a/logs/b/etcd_current.log":                 true,
		"/var/log/kube-apiserver/termination.log":              true,
		"/mg/static-pods/kube-apiserver/n1-startup.log.gz":     false,
		"/saved/kube-apiserver-termination.log":                false,
	} {
		if got := Locate(path).Place().IsExcerpt; got != want {
			t.Errorf("%s: got %t, want %t", path, got, want)
		}
	}
}
