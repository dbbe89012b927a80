package main

import (
	"fmt"
	"strings"
	"testing"
)

const (
	bundleFailureLine = `W1225 10:00:02.000000       1 dispatcher.go:217] Failed calling webhook, failing closed a.test: ` +
		`failed calling webhook "a.test": failed to call webhook: Post "https://a.b.svc:443/?timeout=10s": context deadline exceeded` + "\n"
	bundleAPIServerLog = bannerLine + bundleFailureLine
	bundleStallingEtcd = `{"level":"warn","ts":"2026-12-25T10:00:09.000000Z","caller":"v3rpc/interceptor.go:203","msg":"request stats",` +
		`"start time":"2026-12-25T10:00:01.000000Z","time spent":"8s","response type":"/etcdserverpb.KV/Txn"}` + "\n"
	bundleOperatorLog = "I1225 10:00:02.000000       1 leaderelection.go:297] failed to renew lease capi/leader-election: EOF\n"
	bundlePodFile     = "kube-system_kube-apiserver-cp1_0a1b/kube-apiserver/0.log"

	webhookFailures = "kubelog_webhook_failures_total"
	stallSeconds    = "kubelog_etcd_write_stall_seconds_total"
)

// framed puts the time of each klog line before it, followed by frame.
func framed(log, frame string) string {
	var out strings.Builder
	for line := range strings.Lines(log) {
		out.WriteString("2026-12-25T" + line[6:21] + "Z " + frame + line)
	}
	return out.String()
}

func TestABundleCountsItsControlPlaneOnceAndNothingElse(t *testing.T) {
	const (
		sosLogs      = "sos/sos_commands/kubernetes/cluster-info/podlogs/kubectl_--kubeconfig_.etc.kubernetes.admin.conf_--namespace_"
		gatheredPod  = "mg/namespaces/openshift-kube-apiserver/pods/kube-apiserver-cp1/kube-apiserver/kube-apiserver/logs/"
		troubleshoot = "support-bundle-2026-12-25T10_05_00/"
		dumpMarker   = " logs for container kube-apiserver of pod kube-system/kube-apiserver-cp1 ====\n"
	)
	log := bundleAPIServerLog
	cri := framed(log, "stderr F ")
	journal := framed(log, "cp1 k3s[900]: ")
	earlierFailure := strings.Replace(bundleFailureLine, "10:00:02", "09:00:02", 1)
	for name, test := range map[string]struct {
		files           savedFiles
		failures, stall float64
	}{
		"sosreport": {failures: 1, files: savedFiles{
			sosLogs + "kube-system_logs_kube-apiserver-cp1_-c_kube-apiserver": log,
			sosLogs + "milvus_logs_milvus-etcd-0_-c_etcd":                     bundleStallingEtcd,
			"sos/sos_commands/crio/containers/logs/crictl_logs_-t_0a1b2c":     framed(log, ""),
			"sos/var/log/kube-apiserver/termination.log":                      bundleFailureLine,
			"sos/var/log/pods/" + bundlePodFile:                               cri,
		}},
		"sosreport with the pods of two nodes": {failures: 2, files: savedFiles{
			sosLogs + "kube-system_logs_kube-apiserver-cp2_-c_kube-apiserver": log,
			"sos/var/log/pods/" + bundlePodFile:                               cri,
		}},
		"Rancher on kubeadm": {failures: 1, files: savedFiles{
			"cp1/kubeadm/kubectl/cluster-info_dump":              "==== START" + dumpMarker + log + "==== END" + dumpMarker,
			"cp1/kubeadm/podlogs/kube-system-kube-apiserver-cp1": log,
			"cp1/kubeadm/podlogs/" + bundlePodFile:               cri,
		}},
		"Rancher on k3s": {failures: 1, files: savedFiles{"cp1/journald/k3s": journal, "cp1/systemlogs/syslog": journal}},
		"Rancher on RKE2": {failures: 1, stall: 8, files: savedFiles{
			"cp1/rke2/podlogs/cattle-capi-system-capi-controller-manager-7d9f8-abcde": bundleOperatorLog,
			"cp1/rke2/podlogs/kube-system-etcd-cp1":                                   bundleStallingEtcd,
			"cp1/rke2/podlogs/kube-system-etcd-cp1-previous":                          "Error from server (BadRequest): not found\n",
			"cp1/rke2/podlogs/kube-system-kube-apiserver-cp1":                         log,
		}},
		"must-gather": {failures: 1, files: savedFiles{
			gatheredPod + "previous.log":                           framed(log, ""),
			"mg/static-pods/kube-apiserver/cp1-termination.log.gz": gzipText(t, bundleFailureLine),
		}},
		"must-gather whose termination log reaches further back": {failures: 2, files: savedFiles{
			gatheredPod + "previous.log":                           framed(log, ""),
			"mg/audit_logs/kube-apiserver/cp1-termination.log.gz":  gzipText(t, earlierFailure+bundleFailureLine),
			"mg/static-pods/kube-apiserver/cp1-termination.log.gz": gzipText(t, earlierFailure+bundleFailureLine),
		}},
		"troubleshoot.sh": {failures: 1, files: savedFiles{
			troubleshoot + "apiserver/kube-apiserver-cp1.log":                                              log,
			troubleshoot + "cluster-resources/pods/logs/kube-system/kube-apiserver-cp1/kube-apiserver.log": log,
			troubleshoot + "cluster-resources/pods/logs/milvus/milvus-etcd-0/etcd.log":                     bundleStallingEtcd,
			troubleshoot + "milvus/milvus-etcd-0/etcd.log":                                                 bundleStallingEtcd,
		}},
		"a folder with an operator's log": {failures: 1, files: savedFiles{
			"kube-apiserver.log":                      log,
			"capi-controller-manager-7d9f8-abcde.log": bundleOperatorLog,
		}},
		"minikube logs": {failures: 1, files: savedFiles{
			"logs.txt": "==> Last Start <==\n" + bundleOperatorLog + "==> kube-apiserver [0123456789ab] <==\n" + log +
				"==> storage-provisioner [123456789abc] <==\n" + bundleOperatorLog,
		}},
	} {
		for form, files := range map[string]savedFiles{
			"directory": test.files,
			"tar":       {"bundle": gzipText(t, test.files.tar(t))},
			"zip":       {"bundle": test.files.zip(t)},
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				files.enter(t)
				result := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0)
				result.wantSum(t, webhookFailures, test.failures)
				result.wantSum(t, stallSeconds, test.stall)
				result.wantSum(t, "kubelog_leases_lost_total", 0)
			})
		}
	}
}

func TestEveryDamagedFileIsCounted(t *testing.T) {
	const damaged = 25
	packed := gzipText(t, bundleAPIServerLog)
	files := savedFiles{"good/kube-apiserver.log": bundleAPIServerLog}
	for n := range damaged {
		files[fmt.Sprintf("n%d/kube-apiserver.log.gz", n)] = packed[:len(packed)/2]
	}
	files.enter(t)
	result := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, statusFailed)
	result.wantSum(t, "kubelog_source_errors_total", damaged)
	result.wantSum(t, `kubelog_source_errors_total{component="unknown",reason="corrupt"}`, damaged)
}

func TestALogAndItsLumberjackRotationAreOneSource(t *testing.T) {
	savedFiles{
		"kube-apiserver-2026-12-25T10-00-01.000.log.gz": gzipText(t, bannerLine),
		"kube-apiserver.log":                            bundleFailureLine,
	}.enter(t)
	analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0).wantSum(t, "kubelog_source_files", 1)
}

func TestRecordsFarIntoAFileAreRead(t *testing.T) {
	const far = 5 << 20
	otherText := strings.Repeat(strings.Repeat("x", 99)+"\n", far/100)
	cri := framed(bundleFailureLine, "stderr F ")
	for name, files := range map[string]savedFiles{
		"a pod's log behind other text": {bundlePodFile: otherText + cri},
		"a pod's log behind NULs":       {bundlePodFile: strings.Repeat("\x00", far) + cri},
		"a log behind other text":       {"kube-apiserver.log": otherText + bundleFailureLine},
		"no-break spaces":               {"kube-apiserver.log": bannerLine + otherText + strings.ReplaceAll(bundleFailureLine, " ", "\u00a0")},
	} {
		t.Run(name, func(t *testing.T) {
			files.enter(t)
			analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0).wantSum(t, webhookFailures, 1)
		})
	}
}

func TestAPodLogWithNoRecordIsNotSkippedInSilence(t *testing.T) {
	savedFiles{bundlePodFile: "Dear diary\n", "etcd.log": bundleStallingEtcd}.enter(t)
	result := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, statusFailed)
	result.wantSum(t, `kubelog_source_errors_total{component="kube-apiserver",reason="unrecognized"}`, 1)
}
