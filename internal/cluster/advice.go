package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

const (
	analyzeOnNode = "run `sudo kubelog_exporter analyze --since=1h /var/log/pods` on a control-plane node"
	neededRights  = `ask for "get" and "list" on pods and "get" on pods/log in the control plane's namespace (docs/cluster.md#rights)`
)

// What kubectl says, by cause.
var (
	saysForbidden    = regexp.MustCompile(`is forbidden: User `)
	saysNoKubeconfig = regexp.MustCompile(`localhost:8080|no configuration has been provided`)
	saysNotLoggedIn  = regexp.MustCompile(`must be logged in|Unauthorized|provide credentials|getting credentials`)
	saysUnreachable  = regexp.MustCompile(`(?i)dial tcp|error dialing|was refused|connection reset|connection lost|no route to host|` +
		`no agent available|timeout|timed out|deadline exceeded|\bEOF\b`)
	saysServerFailed = regexp.MustCompile(`etcdserver: |rpc error|ServiceUnavailable|InternalError|TooManyRequests`)
)

// explainListing turns a failure to list the pods into one sentence that says what to do instead.
func explainListing(err error) error {
	said := err.Error()
	switch {
	case saysForbidden.MatchString(said):
		return fmt.Errorf("you may not list the control plane's pods: %s (kubectl: %w)", neededRights, err)
	case saysNoKubeconfig.MatchString(said):
		return fmt.Errorf("kubectl knows no cluster: name one with --kubeconfig or --context (kubectl: %w)", err)
	case saysNotLoggedIn.MatchString(said):
		return fmt.Errorf("you are not logged in to the cluster: log in until `kubectl get pods` works, or %s (kubectl: %w)", analyzeOnNode, err)
	case errors.Is(err, errTimeout), saysUnreachable.MatchString(said), saysServerFailed.MatchString(said):
		return fmt.Errorf("the apiserver does not answer: %s (kubectl: %w)", analyzeOnNode, err)
	default:
		return fmt.Errorf("kubectl could not list the pods: mend what it says, or %s (kubectl: %w)", analyzeOnNode, err)
	}
}

// explainNoPods tells the clusters whose control plane is not made of pods by the apiserver's version.
func (k kubectl) explainNoPods(ctx context.Context) error {
	var version strings.Builder
	// Without the version, the last sentence below still holds.
	_ = k.run(ctx, &version, "version")
	_, server, _ := strings.Cut(version.String(), "Server Version")
	const exportLogs = "export its logs from the provider and analyze those (docs/exports.md)"
	switch {
	case strings.Contains(server, "+k3s"):
		return errors.New("k3s has no control-plane pods: run `journalctl -u k3s --since=-1h | kubelog_exporter analyze` on a server node")
	case strings.Contains(server, "-eks-"), strings.Contains(server, "-gke."):
		return errors.New("this cluster is managed, so its control plane has no pods: " + exportLogs)
	default:
		return errors.New("the cluster shows no control-plane pods: if it is managed, " + exportLogs +
			"; otherwise pipe a control-plane node's journal into `kubelog_exporter analyze`")
	}
}

// failureOf sorts the failure of a log of which no line came.
func failureOf(err error) *Failure {
	failure := &Failure{Kind: Refused, Message: err.Error()}
	switch {
	case saysForbidden.MatchString(failure.Message):
		failure.Kind = Forbidden
	case saysServerFailed.MatchString(failure.Message) && !strings.Contains(failure.Message, "/containerLogs/"):
		// The apiserver failed before it asked the node.
	case errors.Is(err, errTimeout):
		failure.Kind = NoAnswer
	case strings.HasPrefix(failure.Message, "Error from server") && saysUnreachable.MatchString(failure.Message):
		failure.Kind = NoAnswer
	}
	return failure
}

// explainNoLines says why a bundle would hold no log at all.
func explainNoLines(manifest Manifest) error {
	for _, container := range manifest.Containers {
		for _, log := range container.Logs {
			switch {
			case log.Failure == nil:
			case log.Failure.Kind == Forbidden:
				return fmt.Errorf("you may not read the control plane's logs: %s (kubectl: %s)", neededRights, log.Failure.Message)
			default:
				return fmt.Errorf("no node gave a log: %s (%s: %s)", analyzeOnNode, container.Node, log.Failure.Message)
			}
		}
	}
	return fmt.Errorf("the control plane has logged nothing since %s: look further back with --since", manifest.Since.Format(time.RFC3339))
}
