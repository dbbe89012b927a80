package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// notOfDaemonSets leaves out the pods that a large cluster has thousands of.
const notOfDaemonSets = "--selector=!pod-template-generation"

// pod holds the fields of a Kubernetes pod that are used here.
type pod struct {
	Metadata struct{ Namespace, Name string }
	Spec     struct {
		NodeName   string
		Containers []struct {
			Name, Image   string
			Command, Args []string
		}
	}
	Status struct{ ContainerStatuses []containerStatus }
}

type containerStatus struct {
	Name             string
	RestartCount     int
	State, LastState containerState
}

type containerState struct {
	Running    *struct{ StartedAt time.Time }
	Terminated *struct {
		Reason                string
		ExitCode              int
		StartedAt, FinishedAt time.Time
	}
}

// started is zero for a container that waits.
func (s containerState) started() time.Time {
	switch {
	case s.Running != nil:
		return s.Running.StartedAt
	case s.Terminated != nil:
		return s.Terminated.StartedAt
	default:
		return time.Time{}
	}
}

// target is a container to fetch the logs of.
type target struct {
	Container
	namespace, pod, name string
	status               containerStatus
	// stem is the place of its logs in the bundle, without their extension.
	stem string
}

// findTargets returns the control plane's containers, by node.
func (k kubectl) findTargets(ctx context.Context) ([]target, error) {
	pods, err := k.listPods(ctx, "kube-system")
	if err != nil {
		return nil, explainListing(err)
	}
	targets := targetsOf(pods)
	if len(targets) > 0 {
		return targets, nil
	}
	for _, namespace := range []string{"kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"} {
		// On any other distribution the user need have no rights here.
		more, _ := k.listPods(ctx, "openshift-"+namespace)
		pods = append(pods, more...)
	}
	targets = targetsOf(pods)
	if len(targets) == 0 {
		return nil, k.explainNoPods(ctx)
	}
	return targets, nil
}

func (k kubectl) listPods(ctx context.Context, namespace string) ([]pod, error) {
	var output bytes.Buffer
	if err := k.run(ctx, &output, "get", "pods", "--namespace="+namespace, notOfDaemonSets, "--output=json"); err != nil {
		return nil, err
	}
	var list struct{ Items []pod }
	if err := json.Unmarshal(output.Bytes(), &list); err != nil {
		return nil, fmt.Errorf("its output is not a list of pods: %w", err)
	}
	return list.Items, nil
}

func targetsOf(pods []pod) []target {
	var targets []target
	for _, p := range pods {
		for _, spec := range p.Spec.Containers {
			component := identity.OfContainer(spec.Name)
			if component == identity.Unknown || p.Spec.NodeName == "" {
				continue
			}
			t := target{namespace: p.Metadata.Namespace, pod: p.Metadata.Name, name: spec.Name, status: p.statusOf(spec.Name)}
			t.Container = Container{Node: p.Spec.NodeName, Component: component, Began: t.status.began(), Exits: t.status.exits()}
			t.Restarts = t.status.RestartCount
			if component == identity.APIServer {
				t.Flags = flagsOf(slices.Concat(spec.Command, spec.Args), spec.Image)
			}
			targets = append(targets, t)
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Component, b.Component))
	})
	nameFiles(targets)
	return targets
}

// nameFiles numbers the components that a node has more than one of, as kOps has two of etcd.
func nameFiles(targets []target) {
	count := map[string]int{}
	for i, t := range targets {
		stem := path.Join("nodes", path.Clean("/"+t.Node), string(t.Component))
		count[stem]++
		if count[stem] > 1 {
			stem = fmt.Sprintf("%s-%d", stem, count[stem])
		}
		targets[i].stem = stem
	}
}

func (p pod) statusOf(container string) containerStatus {
	for _, status := range p.Status.ContainerStatuses {
		if status.Name == container {
			return status
		}
	}
	return containerStatus{}
}

func (s containerStatus) began() time.Time {
	return cmp.Or(s.LastState.started(), s.State.started()).UTC()
}

func (s containerStatus) exits() []Exit {
	var exits []Exit
	for _, state := range []containerState{s.LastState, s.State} {
		end := state.Terminated
		if end != nil && !end.FinishedAt.IsZero() {
			exits = append(exits, Exit{Time: end.FinishedAt.UTC(), Reason: end.Reason, Status: end.ExitCode})
		}
	}
	return slices.Compact(exits)
}

// ranBefore reports whether an earlier run than the current one may have logged since a time.
func (s containerStatus) ranBefore(since time.Time) bool {
	end := s.LastState.Terminated
	if end == nil {
		return s.RestartCount > 0
	}
	return end.FinishedAt.IsZero() || !end.FinishedAt.Before(since)
}
