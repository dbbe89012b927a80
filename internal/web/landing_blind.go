package web

import (
	"fmt"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// blindLogs names the logs that give no counts.
func blindLogs(logs []serve.LogStatus) []string {
	const seeTheLog = "The exporter's own log gives the remedy."
	var spots []string
	reading := 0
	for _, log := range logs {
		switch log.State {
		case serve.Reading:
			reading++
		case serve.Unreadable:
			spots = append(spots, fmt.Sprintf("%s cannot be read (%s). %s", log.Path, log.Fault, seeTheLog))
		case serve.Unrecognized:
			spots = append(spots, fmt.Sprintf("Nothing in %s is recognized as a log record. %s", log.Path, seeTheLog))
		default:
		}
	}
	if reading == 0 {
		spots = append(spots, "No log is being read, so nothing new is counted. Check --source.pods-dir and --source.file.")
	}
	return spots
}

// blindCounts says which counts of zero mean nothing, and where counts are incomplete.
func blindCounts(s scrape) []string {
	var spots []string
	add := func(text string) { spots = append(spots, text) }

	reading := s.sumsBy(metrics.SourceFiles, "component")
	if reading[string(parser.APIServer)] == 0 {
		add("No kube-apiserver log is being read, so its slow requests and webhook failures are not seen.")
	}
	if reading[string(parser.Etcd)] == 0 {
		add("No etcd log is being read, so a slow disk and leader changes are not seen.")
	}
	traces := s.sumsBy(metrics.TracesState, "state")
	if traces["off"] > 0 {
		add("kube-apiserver's traces are off, so slow requests are not seen. " + metrics.TracesRemedy)
	}
	if traces["unknown"] > 0 {
		add("It is not yet known whether kube-apiserver logs traces, so slow requests may not be seen. " + metrics.TracesRemedy)
	}
	if s.sum(metrics.StallObservable) == 0 {
		add("Write stalls cannot be seen: that takes kube-apiserver's traces, or the log of etcd 3.5 or later.")
	}
	if s.sumsBy(metrics.AuditLatencyState, "state")["missing"] > 0 {
		add("The audit log does not say where slow requests spent their time. " + metrics.AnnotationsRemedy)
	}
	if s.sum(metrics.ReloadSuccessful) == 0 {
		add("The last reload of the rules was refused, so the previous ones are in force. The exporter's own log says why.")
	}
	for _, loss := range []struct {
		metric metrics.ID
		label  string
		text   string
	}{
		{metric: metrics.SourceErrors, label: "reason", text: "Reading a log or saving the counts has failed"},
		{metric: metrics.ParseErrors, label: "reason", text: "Some input was skipped"},
		{metric: metrics.Overflow, label: "metric", text: `A cap on series has turned some labels into "other"`},
		{metric: metrics.Unexplained, label: "component", text: "No rule explains some warnings and errors; the report shows them"},
	} {
		sums := s.sumsBy(loss.metric, loss.label)
		if len(sums) > 0 {
			add(fmt.Sprintf("%s (%s).", loss.text, partsText(sums)))
		}
	}
	return spots
}
