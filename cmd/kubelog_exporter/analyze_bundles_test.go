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
		"no-break spaces": {
			"kube-apiserver.log": bannerLine + otherText + strings.ReplaceAll(bundleFailureLine, " ", "\u00a0"),
		},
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

func TestAMostlyUnrecognizedFileIsABlindSpot(t *testing.T) {
	savedFiles{
		"kube-apiserver.log.1": "a title\n" + strings.Repeat(bundleAPIServerLog, 10),
		"kube-apiserver.log":   bundleFailureLine + strings.Repeat("<6> some new format\n", 3),
	}.enter(t)
	report := analyzeWith(t, nil, "--output=json", ".").wantStatus(t, 0).out
	for _, want := range []string{"3 of the 4 lines (75%) of ", "kube-apiserver.log:2", "some new format"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report does not say %q:\n%s", want, report)
		}
	}
	if strings.Contains(report, "a title") {
		t.Errorf("a file that is mostly known is a blind spot:\n%s", report)
	}
	want := "kube-apiserver.log: 3 of its 4 lines are in no known format, such as line 2: <6> some new format"
	if stderr := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0).err; !strings.Contains(stderr, want) {
		t.Errorf("standard error is %q, want %q", stderr, want)
	}
}

func TestSkippedFilesAreNamed(t *testing.T) {
	savedFiles{"kube-apiserver.log": bundleAPIServerLog, "calico-apiserver.log": bundleAPIServerLog}.enter(t)
	for _, output := range []string{outputText, outputProm} {
		result := analyzeWith(t, nil, "--output="+output, ".").wantStatus(t, 0)
		if !strings.Contains(result.out+result.err, "calico-apiserver.log") {
			t.Errorf("--output=%s does not name the skipped file: %+v", output, result)
		}
	}
}

func TestALogOfOneFatalLineIsRead(t *testing.T) {
	const failure = "Error: unknown flag: --x\n"
	for name, files := range map[string]savedFiles{
		"an apiserver's": {"kube-apiserver.log": failure},
		"etcd's":         {"etcd.log": failure},
		"a pod's":        {bundlePodFile: "2026-12-25T10:00:00.000000001Z stderr F " + failure},
	} {
		t.Run(name, func(t *testing.T) {
			files.enter(t)
			result := analyzeWith(t, nil, "--fail-on=warning", ".").wantStatus(t, statusFindings)
			if !strings.Contains(result.out, "unknown flag: --x") {
				t.Errorf("the report does not quote the line:\n%s", result.out)
			}
		})
	}
}

func TestOnlyTheAuditLogsOfKubeAPIServerCount(t *testing.T) {
	event := func(id, body string) string {
		return `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"` + id + `","stage":"ResponseComplete",` +
			`"requestURI":"/api/v1/pods","verb":"list","user":{"username":"system:admin"},"responseStatus":{"code":200},` +
			`"requestObject":{"data":"` + body + `"},` +
			`"requestReceivedTimestamp":"2026-12-25T10:00:00.000000Z","stageTimestamp":"2026-12-25T10:00:00.100000Z"}` + "\n"
	}
	savedFiles{
		"mg/audit_logs/kube-apiserver/cp1-audit-2026-12-25T10-00-01.000.log.gz": gzipText(t, event("1", "")),
		"mg/audit_logs/kube-apiserver/cp1-audit.log.gz":                         gzipText(t, event("2", "")),
		"mg/audit_logs/openshift-apiserver/cp1-audit.log.gz":                    gzipText(t, event("3", "")),
		"mg/audit_logs/oauth-apiserver/cp1-audit.log.gz":                        gzipText(t, event("4", "")),
		"talos/audit/kube/kube-apiserver.log":                                   event("5", ""),
		"saved.txt":                                                             event("6", ""),
		"large/audit.log":                                                       event("7", strings.Repeat("x", 5<<20)),
		"auditd/audit.log":                                                      "type=SYSCALL msg=audit(1798192800.000:1)\n",
	}.enter(t)
	result := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, 0)
	result.wantSum(t, "kubelog_audit_requests_total", 5)
	result.wantSum(t, `kubelog_source_files{component="audit"`, 4)
}

func TestALegacyAuditLogInADirectoryIsAProblem(t *testing.T) {
	savedFiles{
		"kube-apiserver.log": bundleAPIServerLog,
		"audit.log":          `2026-12-25T10:00:00.000000Z AUDIT: id="1" stage="ResponseComplete" ip="192.0.2.1" method="list"` + "\n",
	}.enter(t)
	result := analyzeWith(t, nil, "--output=prom", ".").wantStatus(t, statusFailed)
	if !strings.Contains(result.err, "--audit-log-format=json") {
		t.Errorf("standard error gives no remedy: %s", result.err)
	}
}
