package activity_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/activity"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	webhooks = "validatingwebhookconfigurations.admissionregistration.k8s.io"
	bindings = "clusterrolebindings.rbac.authorization.k8s.io"
)

// rankedBeforeNoon gives the names of the changes, each with a mark for how close its link is.
func rankedBeforeNoon(trouble activity.Trouble, log []request, processes ...*facts.Process) string {
	var changes activity.Changes
	feed(changes.Take, &facts.Process{}, "audit.log", log)
	trouble.Start = noon
	var names []string
	for _, change := range changes.Before(trouble, processes) {
		names = append(names, change.Name+strings.Repeat("!", int(change.Link)))
	}
	return strings.Join(names, " ")
}

func TestTheLikeliestChangeLeads(t *testing.T) {
	log := []request{
		at(-2*time.Hour, call("alice", "create", "daemonsets.apps", "obs/too-old")),
		at(-40*minute, call("alice", "patch", "daemonsets.apps", "obs/agent")),
		at(-10*minute, call("alice", "delete", "namespaces", "gate/gate")),
		at(-9*minute, call("alice", "patch", "deployments.apps", "obs/ui")),
		at(-4*minute, call("alice", "delete", bindings, "system:kube-scheduler")),
		at(-20*second, call("alice", "create", webhooks, "policy-hooks")),
		at(-10*second, call("alice", "update", webhooks, "cert-manager")),
		at(-second, call("alice", "create", "deployments.apps", "shop/agent")),
		at(minute, call("alice", "delete", webhooks, "too-late")),
	}
	hooks := []string{"validatingwebhookconfigurations"}
	for want, trouble := range map[string]activity.Trouble{
		"cert-manager policy-hooks agent system:kube-scheduler gate ui":            {},
		"agent!!! ui!! cert-manager policy-hooks agent system:kube-scheduler gate": {Subject: agent},
		"system:kube-scheduler!!! cert-manager policy-hooks agent gate ui":         {Subject: "kube-scheduler"},
		"policy-hooks! cert-manager! agent system:kube-scheduler gate ui":          {Subject: "v.policy.example.com", Resources: hooks},
		"gate!! cert-manager! policy-hooks! agent system:kube-scheduler ui": {
			Subject: "v.example.com", Resources: hooks, Quotes: `Post "https://hook.gate.svc:443/": EOF`,
		},
	} {
		for range 2 {
			if got := rankedBeforeNoon(trouble, log); got != want {
				t.Errorf("for %+v\n got %s\nwant %s", trouble, got, want)
			}
			slices.Reverse(log)
		}
	}
}

func TestEverydayWritesAreNoChanges(t *testing.T) {
	status := call("alice", "update", "daemonsets.apps", "obs/status")
	status.Subresource = "status"
	dryRun := call("alice", "create", webhooks, "dry-run")
	dryRun.Stored = false
	log := inOrder(
		every(minute, -10*minute, 0, call(agent, "update", webhooks, "reconciled")),
		every(minute, -10*minute, 0, call("alice", "update", webhooks, "edited")),
		every(24*time.Hour, -7*24*time.Hour-2*minute, 0, call(deployer, "patch", "deployments.apps", "shop/deployed")),
		[]request{
			at(-second, status),
			at(-second, dryRun),
			at(-second, call("alice", "update", "leases.coordination.k8s.io", "obs/lease")),
			at(-second, call("alice", "create", "namespaces", "new")),
			at(-second, call("system:serviceaccount:kube-system:cronjob-controller", "create", "jobs.batch", "obs/job")),
		},
	)
	if got := rankedBeforeNoon(activity.Trouble{}, log); got != "edited deployed" {
		t.Errorf("got %s", got)
	}
}

func TestARestartIntoANewVersionIsAChange(t *testing.T) {
	pod := func(node, version string, since time.Duration) *facts.Process {
		runs := []facts.Run{{Version: version, Since: noon.Add(since)}}
		return &facts.Process{Source: node + version, Node: node, Component: parser.APIServer, Runs: runs}
	}
	got := rankedBeforeNoon(activity.Trouble{Node: "cp2", Subject: "kube-apiserver"}, nil,
		pod("cp1", "v1.34.1", -5*minute), pod("cp1", "v1.33.4", -9*minute),
		pod("cp2", "v1.34.2", 20*second), pod("cp2", "v1.33.4", -9*minute), pod("cp2", "v1.33.4", 10*minute),
		pod("cp3", "v1.33.4", -9*minute), pod("cp3", "v1.33.4", -minute),
	)
	if got != "v1.34.2!!! v1.34.1" {
		t.Errorf("got %s", got)
	}
}
