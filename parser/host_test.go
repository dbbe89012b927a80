package parser

import (
	"fmt"
	"testing"
)

func TestHostSpeaksOfItsPrograms(t *testing.T) {
	const oom = "kernel: Out of memory: Killed process 7 "
	rules := withRules(t, "rules: [{name: ended, starts_with: [Failed with result, Out of memory], caller: [systemd, kernel]}]")
	for line, want := range map[string]string{
		"systemd[1]: k3s.service: Failed with result 'oom-kill'.":                        "cp1 k3s",
		"systemd[1]: rke2-server.service: Failed with result 'oom-kill'.":                "cp1 rke2",
		"systemd[1]: etcd.service: Failed with result 'oom-kill'.":                       "cp1 etcd",
		"systemd[1]: snap.kube-scheduler.daemon.service: Failed with result 'oom-kill'.": "cp1 kube-scheduler.daemon",
		"systemd[1]: k3s-agent.service: Failed with result 'oom-kill'.":                  "",
		"systemd[1]: etcd-backup.service: Failed with result 'oom-kill'.":                "",
		"systemd[1]: scheduler.service: Failed with result 'oom-kill'.":                  "",
		"backup[9]: etcd.service: Failed with result 'oom-kill'.":                        "",
		oom + "(k3s-server) total-vm:9kB":                                                "cp1 k3s",
		oom + "(kube-controller) total-vm:9kB":                                           "cp1 kube-controller-manager",
		oom + "(java) total-vm:9kB":                                                      "",
		"kernel: [  12.500000] Out of memory: Killed process 7 (etcd) total-vm:9kB":      "cp1 etcd",
	} {
		var got string
		p := New(Options{Date: fileDate, Catalog: rules}, func(event Event) {
			if match, ok := event.(*Match); ok {
				got = match.Emitter
			}
		})
		_, _ = fmt.Fprintln(p, "Dec 25 11:00:01 cp1", line)
		if got != want {
			t.Errorf("%s\nis about %q, want %q", line, got, want)
		}
	}
}

func TestTemporaryEtcdIsNoStart(t *testing.T) {
	supervisor := func(message string) string {
		return `Dec 25 11:00:01 cp1 k3s[7]: time="2026-12-25T11:00:01Z" level=info msg="` + message + `"`
	}
	etcd := func(message string) string {
		return `Dec 25 11:00:01 cp1 k3s[7]: {"level":"info","ts":"2026-12-25T11:00:01Z","caller":"embed/etcd.go:1","msg":"` + message + `"}`
	}
	for _, end := range []string{etcd("closed etcd server"), supervisor("Starting etcd for existing cluster member")} {
		starts := only[*Start](parse(
			supervisor("Starting temporary etcd to reconcile with datastore"),
			etcd("starting an etcd server"),
			end,
			etcd("starting an etcd server"),
		))
		if len(starts) != 1 || starts[0].Line != 4 {
			t.Errorf("after %s\ngot the starts %v, want only that on line 4", end, starts)
		}
	}
}
