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
		condition: series("up") + " == 1",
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
		condition: logRead("kube-apiserver|unknown") + " and on (instance) " + series("kubelog_apiserver_traces_state"),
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
		condition: etcdLogRead().condition + " unless on (instance) " + old,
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
		condition: auditLogRead().condition + " unless on (instance) " + annotationsAre("missing"),
		brief:     "Not observable",
		remedy:    "The estimate needs an audit log with latency annotations. " + getAnnotations,
	}
}

// coverageSection heads every dashboard, and says how far the rest can be trusted.
func coverageSection() section {
	up := exporterUp()
	// onEveryNode is 1 if every node that is up is covered, and else 0.
	onEveryNode := func(c coverage) string {
		return "min(" + firstOf(perNode(1, c.condition), perNode(0, up.condition)) + ")"
	}
	down := panel{
		title: "Exporters down",
		description: "Nodes that had an exporter during the time range and cannot be scraped at its end, removed nodes included. " +
			"The panels below say nothing about them.",
	}.tile(firstOf(
		fmt.Sprintf("count(group by (instance) (last_over_time(%s[%s])) unless on (instance) %s)",
			series("up"), wholeRange, up.condition),
		up.zero(),
	), up, red)

	return section{title: "What can be seen, at the end of the time range", lines: []line{{
		down,
		panel{
			title: "Apiserver log",
			description: "Whether every exporter that is up reads a kube-apiserver log, the source of webhook failures, errors " +
				"and traces. A node that is dedicated to another component has none. " + checkMount,
		}.status(onEveryNode(apiserverLogRead()), up,
			state{text: "Missing on a node", color: red},
			state{text: "Read", color: green}),
		panel{
			title: "Apiserver traces",
			description: "The worst node's state. Traces give txn durations, slow requests and their clients. " +
				"Unknown lasts until the first trace, or until etcd logs slow txns that left none. " + turnOnTraces,
		}.status(
			"min("+firstOf(perNode(0, tracesAre("off")), perNode(1, tracesAre("unknown")), perNode(2, tracesAre("on")))+")",
			apiserverLogRead(),
			state{text: "Off: add --vmodule=trace=2", color: orange},
			state{text: "Unknown: none seen yet", color: yellow},
			state{text: "On", color: green}),
		panel{
			title: "etcd log",
			description: "Whether every exporter that is up reads an etcd log, the source of slow fsyncs and elections. " +
				"It is missing where etcd is external or not a pod.",
		}.status(onEveryNode(etcdLogRead()), up,
			state{text: "Missing on a node", color: yellow},
			state{text: "Read", color: green}),
		panel{
			title: "etcd latency",
			description: "Whether every exporter that is up can see stalled writes, from apiserver traces or from the log of " +
				"etcd 3.5 or later. " +
				"Where it cannot, the latency alerts cannot fire. " + turnOnTraces,
		}.status(onEveryNode(stallObservable()), up,
			state{text: "Not observable on a node", color: red},
			state{text: "Observable", color: green}),
	}}}
}
