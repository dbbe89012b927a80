package main

import "fmt"

// A coverage is the condition under which no events means that nothing
// happened. Where it does not hold, a panel is empty rather than zero.
type coverage struct {
	condition string // gives a series for each node that is covered
	brief     string // shown by an empty tile
	remedy    string // shown by a larger empty panel
}

// zero is 0 if any chosen node is covered, and otherwise nothing.
func (c coverage) zero() string { return fmt.Sprintf("0 * group(%s)", c.condition) }

const (
	turnOnTraces   = "From Kubernetes 1.31, start kube-apiserver with --vmodule=trace=2, or with -v=2 if it logs JSON."
	getAnnotations = "Kubernetes writes none before 1.24, from 1.34.0 to 1.34.6, and from 1.35.0 to 1.35.3."
	readEtcdLog    = "Run the exporter on etcd's nodes, with --source.file if etcd is not a pod."
	checkMount     = "Check that the exporter is up, runs on the control-plane nodes and can read /var/log/pods."
)

func logRead(components string) string {
	return series("kubelog_source_files", `component=~"`+components+`"`) + " > 0"
}

func tracesAre(state string) string {
	return series("kubelog_apiserver_traces_state", `state="`+state+`"`) + " == 1"
}

func exporterUp() coverage {
	return coverage{
		condition: atTheEnd(series("up")) + " == 1",
		brief:     "No exporter",
		remedy:    "No exporter is being scraped. Check its pods and Prometheus's targets.",
	}
}

func anyLogRead() coverage {
	return coverage{condition: logRead(".+"), brief: "No log", remedy: "No log is being read. " + checkMount}
}

// In a combined log, as of k3s, it is the traces state that shows an apiserver.
func apiserverLogRead() coverage {
	return coverage{
		condition: onNodesWith(logRead("kube-apiserver|unknown"), series("kubelog_apiserver_traces_state")),
		brief:     "No apiserver log",
		remedy:    "No kube-apiserver log is being read. " + checkMount,
	}
}

func leaseHolderLogRead() coverage {
	return coverage{
		condition: logRead("kube-controller-manager|kube-scheduler|unknown"),
		brief:     "Logs not read",
		remedy:    "No log of kube-controller-manager or kube-scheduler is being read. " + checkMount,
	}
}

func etcdLogRead() coverage {
	return coverage{condition: logRead("etcd"), brief: "No etcd log", remedy: "No etcd log is being read. " + readEtcdLog}
}

func requestStatsRead() coverage {
	old := series("kubelog_component_info", `component="etcd"`, `version=~"v?3[.][0-4][.].*"`)
	return coverage{
		condition: onNodesWithout(etcdLogRead().condition, old),
		brief:     "No etcd 3.5+ log",
		remedy:    "No log of etcd 3.5 or later is being read. " + readEtcdLog,
	}
}

func tracesOn() coverage {
	return coverage{condition: tracesAre("on"), brief: "No traces", remedy: "No apiserver is known to log traces. " + turnOnTraces}
}

func stallObservable() coverage {
	return coverage{
		condition: series("kubelog_etcd_stall_observable") + " == 1",
		brief:     "Not observable",
		remedy:    "Not observable: that takes apiserver traces or the log of etcd 3.5 or later. " + turnOnTraces,
	}
}

// Audit events may also come inside the apiserver's log, and then only their state shows them.
func auditLogRead() coverage {
	return coverage{
		condition: "(" + logRead("audit") + " or " + series("kubelog_audit_latency_state") + " == 1)",
		brief:     "No audit log",
		remedy:    "No audit log is being read. Set the chart's auditLog.path, or give the exporter --source.file=audit=PATH.",
	}
}

func annotationsAre(state string) string {
	return series("kubelog_audit_latency_state", `state="`+state+`"`) + " == 1"
}

func writesEstimated() coverage {
	return coverage{
		condition: onNodesWithout(auditLogRead().condition, annotationsAre("missing")),
		brief:     "Not observable",
		remedy:    "The estimate needs an audit log with latency annotations. " + getAnnotations,
	}
}

// A blindSpot is a reason why trouble on a node may not show.
type blindSpot struct {
	text      string
	condition string // gives a series for each node that has it
}

func lacking(c coverage) string { return onNodesWithout(series("up")+" == 1", c.condition) }

// readingFaults lists, worst first, the blind spots of a running exporter. Each has an alert.
func readingFaults() []blindSpot {
	sourceErrors := series("kubelog_source_errors_total")
	// Some clusters give a program a node of its own, and run the apiserver on others.
	dedicated := fmt.Sprintf("count by (%s) (%s) == 1 and on (cluster) %s",
		node, logRead("etcd|kube-controller-manager|kube-scheduler"), apiserverLogRead().condition)
	dedicated = onNodesWithout(dedicated, fmt.Sprintf("max_over_time(%s[1d]) > 0", series("kubelog_source_files", `component="kube-apiserver"`)))
	controllersOnly := onNodesWithout(logRead("kube-controller-manager|kube-scheduler"), logRead("kube-apiserver|etcd"))
	return []blindSpot{
		{text: "No log is read", condition: lacking(anyLogRead())},
		{text: "No apiserver log", condition: onNodesWithout(lacking(apiserverLogRead()), dedicated)},
		{text: "A log is unreadable", condition: fmt.Sprintf("%[1]s > min_over_time(%[1]s[5m])", sourceErrors)},
		{text: "Reading is behind", condition: fmt.Sprintf("min_over_time(%s[1m]) > 2^20", series("kubelog_source_lag_bytes"))},
		{text: "etcd latency unseen", condition: onNodesWithout(lacking(stallObservable()), controllersOnly)},
	}
}

// blindSpots lists those at the end of the time range, worst first.
func blindSpots() []blindSpot {
	down := blindSpot{text: "Exporter down", condition: onNodesWithout(inTheRange(series("up")), exporterUp().condition)}
	return append([]blindSpot{down}, readingFaults()...)
}

// anyOf gives a series for each node that has one of the blind spots.
func anyOf(spots []blindSpot) string {
	var conditions []string
	for _, spot := range spots {
		conditions = append(conditions, spot.condition)
	}
	return firstOf(conditions...)
}

// blindSpotTile names the worst blind spot of any chosen node. A dashboard adds those that only it has.
func blindSpotTile(remedy string, own ...blindSpot) panel {
	spots := append(blindSpots(), own...)
	states := []state{{value: 0, text: "None", color: gray}}
	var cases []string
	for i, spot := range spots {
		rank := len(spots) - i
		states = append(states, state{value: float64(rank), text: spot.text, color: purple})
		cases = append(cases, perNode(rank, spot.condition))
	}
	cases = append(cases, perNode(0, exporterUp().condition))
	return panel{
		title: "Blind spots",
		description: "The worst reason why trouble may not show, on any chosen node at the end of the time range. " +
			"An exporter counts as down if it was there earlier in the range. " + remedy,
	}.tile("max("+firstOf(cases...)+")", exporterUp(), states...)
}
