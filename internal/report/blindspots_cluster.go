package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const readOnNode = "Run `sudo kubelog_exporter analyze /var/log/pods` on the node."

// fetched returns the containers that --cluster found.
func (b *Builder) fetched() []cluster.Container {
	var containers []cluster.Container
	for _, manifest := range b.summary.Manifests {
		containers = append(containers, manifest.Containers...)
	}
	return containers
}

// wasFetched reports whether --cluster found a component. Its silence is then real, but for what findClusterBlindSpots says.
func (d *draft) wasFetched(component parser.Component) bool {
	return slices.ContainsFunc(d.fetched(), func(c cluster.Container) bool { return c.Component == component })
}

// findClusterBlindSpots says what --cluster could not fetch.
func (d *draft) findClusterBlindSpots() {
	d.findFailedFetches()
	d.findLateLogs()
	for _, manifest := range d.summary.Manifests {
		if d.summary.Window.Since.Before(manifest.Since.Add(-time.Second)) && len(d.summary.Manifests) == 1 {
			d.addBlindSpot("log_starts_late", "The bundle holds nothing from before "+manifest.Since.Format(time.RFC3339)+".", "")
		}
	}
}

func (d *draft) findFailedFetches() {
	type place struct {
		node string
		kind cluster.FailureKind
	}
	var places []place
	logs := map[place][]string{}
	messages := map[place]string{}
	for _, c := range d.fetched() {
		for _, log := range c.Logs {
			if log.Failure == nil {
				continue
			}
			p := place{node: c.Node, kind: log.Failure.Kind}
			if logs[p] == nil {
				places = append(places, p)
				messages[p] = log.Failure.Message
			}
			logs[p] = append(logs[p], describeRun(c, log))
		}
	}
	for _, p := range places {
		node := d.shownNode(p.node)
		which := wording.And(logs[p])
		said := " kubectl: " + d.redactor.Text(clean(messages[p], longestCaption))
		switch p.kind {
		case cluster.NoAnswer:
			d.addBlindSpot("node_unreachable", "The kubelet of "+node+" did not answer for the logs of "+which+".", readOnNode)
		case cluster.Cut:
			d.addBlindSpot("log_not_fetched", "On "+node+", the newest lines of "+which+" did not arrive."+said, "Raise --request-timeout.")
		default:
			d.addBlindSpot("log_not_fetched", "On "+node+", the log of "+which+" could not be fetched."+said, readOnNode)
		}
	}
}

func describeRun(c cluster.Container, log cluster.Log) string {
	if log.Previous {
		return "the previous " + clean(string(c.Component), longestCaption)
	}
	return clean(string(c.Component), longestCaption)
}

func (d *draft) shownNode(node string) string {
	return d.redactor.Node(clean(node, longestCaption))
}

func (d *draft) findLateLogs() {
	var rotated, replaced []string
	for _, c := range d.fetched() {
		before := func(what string, start time.Time) string {
			return fmt.Sprintf("%s on %s before %s", what, d.shownNode(c.Node), d.Clock(start))
		}
		if c.Began.After(d.summary.Window.Since) && !c.HasFailed() {
			replaced = append(replaced, before(describeRun(c, cluster.Log{}), c.Began))
		}
		for _, log := range c.Logs {
			if log.Rotated.After(d.summary.Window.Since) {
				rotated = append(rotated, before(describeRun(c, log), log.Rotated))
			}
		}
	}
	if len(rotated) > 0 {
		d.addBlindSpot("log_starts_late", "Logs were rotated, so there is no log of "+wording.First(rotated, maxEvidence)+".", readOnNode)
	}
	if len(replaced) > 0 {
		d.addBlindSpot("log_starts_late", "The kubelet serves only a pod's last two runs, so there is no log of "+
			wording.First(replaced, maxEvidence)+".", "")
	}
}

// findUnreadAuditLog says why the report cannot name who changed what.
func (d *draft) findUnreadAuditLog() {
	if d.hasAuditLog() {
		return
	}
	const effect = ", so who changed what does not show."
	apiservers := filter(d.fetched(), func(c cluster.Container) bool { return c.Flags != nil && c.Flags.Audit != cluster.Unknown })
	for _, c := range apiservers {
		if c.Flags.AuditPath == "-" {
			return
		}
		if c.Flags.Audit == cluster.On {
			remedy := "Export it from its webhook's store, and add that path."
			if c.Flags.AuditPath != "" {
				remedy = "Copy " + d.redactor.File(clean(c.Flags.AuditPath, longestPath)) + " from each control-plane node, and add those paths."
			}
			d.addBlindSpot("audit_log_not_read", "The audit log is on, but kubectl cannot fetch it"+effect, remedy)
			return
		}
	}
	if len(apiservers) > 0 {
		d.addBlindSpot("audit_log_off", "The audit log is off"+effect, "Turn it on; see docs/audit.md.")
	}
}
