package cli

import (
	"errors"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestOnlyTheControlPlaneIsFollowed(t *testing.T) {
	t.Parallel()
	pods := t.TempDir()
	want := counts{}
	for _, c := range []struct {
		namespace, container string
		followed             bool
	}{
		{"kube-system", "kube-apiserver", true},
		{"kube-system", "etcd", true},
		{"kube-system", "etcd-manager", true},
		{"kube-system", "kube-controller-manager", true},
		{"kube-system", "kube-scheduler", true},
		{"openshift-kube-apiserver", "kube-apiserver", true},
		{"openshift-etcd", "etcd", true},
		{"openshift-kube-apiserver", "kube-apiserver-check-endpoints", false},
		{"openshift-etcd", "etcd-metrics", false},
		{"kube-system", "apiserver", false},
		{"kube-system", "coredns", false},
		{"tenant", "kube-apiserver", false},
		{"kube-system-tenant", "etcd", false},
		{"not-openshift-etcd", "etcd", false},
	} {
		name := c.container + "." + c.namespace
		harness.NewPodLog(t, pods, harness.PodLogOptions{Namespace: c.namespace, Container: c.container}).Print(failure(name))
		if c.followed {
			want[name] = 1
		}
	}
	m := waitForFailures(t, harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--source.start=beginning"), want)
	harness.Must(t, errors.Join(
		m.Expect(sourceFiles, nil, float64(len(want))),
		m.Expect(sourceFiles, component("kube-apiserver"), 2),
		m.Expect(sourceFiles, component("etcd"), 3),
	))
}

func TestEmptyDirectoryIsWatched(t *testing.T) {
	t.Parallel()
	pods := t.TempDir()
	e := harness.StartExporter(t, "--source.pods-dir="+pods) // serve is the default command.
	e.WaitForOutput(t, `level=warn.*No control-plane log`)
	m := e.Scrape(t)
	harness.Must(t, errors.Join(m.Expect(sourceFiles, nil, 0), m.Expect("kubelog_etcd_stall_observable", nil, 0)))
	if state := m.Select("kubelog_apiserver_traces_state", nil); len(state) > 0 {
		t.Errorf("a traces state with no apiserver log: %v", state)
	}

	// All of this is there by the time the exporter looks, and all of it is new.
	e.Pause(t)
	log := apiserverLog(t, pods)
	for range 3 {
		log.Print(failure("later"))
		log.Rotate()
	}
	log.Print(failure("later"))
	e.Signal(t, syscall.SIGCONT)
	harness.Must(t, waitForFailures(t, e, counts{"later": 4}).Expect(sourceFiles, component("kube-apiserver"), 1))
}

func TestStartPosition(t *testing.T) {
	t.Parallel()
	for start, want := range map[string]counts{
		"auto":      {"pod.new": 1, "file.old": 1, "file.new": 1},
		"beginning": {"pod.old": 3, "pod.new": 1, "file.old": 1, "file.new": 1},
		"end":       {"pod.new": 1, "file.new": 1},
	} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			pods, file := t.TempDir(), harness.TempFile(t, "other.log", failure("file.old"))
			log := apiserverLog(t, pods)
			log.Print(harness.APIServerStart(time.Now(), "v1.28.1"), failure("pod.old"))
			log.Restart()
			log.Print(harness.APIServerStart(time.Now(), "v1.29.4"), failure("pod.old"))
			log.Rotate()
			log.Rotate() // The banner is now in a compressed file.
			log.Print(failure("pod.old"))
			e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--source.file="+file, "--source.start="+start)
			log.Print(failure("pod.new"))
			appendTo(t, file, failure("file.new"))
			m := waitForFailures(t, e, want)
			harness.Must(t, errors.Join(
				m.Expect("kubelog_component_info", harness.Labels{"version": "v1.29.4"}, 1),
				m.Expect("kubelog_component_info", nil, 1),
				m.Expect("kubelog_etcd_stall_observable", nil, 1),
			))
			if start != "beginning" {
				harness.Must(t, m.Expect("kubelog_component_starts_total", nil, 0))
			}
		})
	}
}

func TestUpgradeMovesToTheNewPod(t *testing.T) {
	t.Parallel()
	pods := t.TempDir()
	log := apiserverLog(t, pods)
	log.Print(harness.APIServerStart(time.Now(), "v1.30.3"))
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods)
	e.WaitForSum(t, "kubelog_apiserver_traces_state", harness.Labels{"state": "on"}, 1)

	lastWords := failure("old")
	log.Print(lastWords[:len(lastWords)-1])
	old := log.ReplacePod()
	log.Print(harness.APIServerStart(time.Now(), "v1.31.4"), failure("new"))
	waitForFailures(t, e, counts{"old": 1, "new": 1})
	onlyTheNewPod := func(m harness.Metrics) error {
		return errors.Join(
			m.Expect(sourceFiles, nil, 1),
			m.Expect("kubelog_component_info", nil, 1),
			m.Expect("kubelog_component_info", harness.Labels{"version": "v1.31.4"}, 1),
			m.Expect("kubelog_apiserver_traces_state", harness.Labels{"state": "unknown"}, 1),
			m.Expect("kubelog_etcd_stall_observable", nil, 0),
			m.Expect(sourceErrors, nil, 0),
		)
	}
	e.WaitForScrape(t, "the old pod to stop counting as a source", onlyTheNewPod)
	harness.Must(t, os.RemoveAll(old))
	e.WaitForOutput(t, "Log was deleted")
	harness.Must(t, onlyTheNewPod(e.Scrape(t)))
}
