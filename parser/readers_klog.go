package parser

import (
	"bytes"
	"path"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

const schedulerBanner = "Starting Kubernetes Scheduler"

// klogReaders read the apiserver, the controller manager and the scheduler. A
// prefix matches the message of every form: printf, structured and JSON, bare
// or wrapped in "Unhandled Error".
var klogReaders = indexReaders([]reader{
	// Each of these has an error-level twin, which is a routine rule.
	{prefix: "Failed calling webhook, failing ", read: webhookCallFailed},
	{prefix: "Context canceled when calling webhook ", read: webhookCanceled},
	{prefix: "Failed evaluating match conditions, failing ", read: webhookFailedBy(ReasonMatchCondition)},
	{prefix: "Panic calling webhook, failing ", read: webhookFailedBy(ReasonOther)},

	{prefix: "Version: v", read: printfBanner},
	{prefix: schedulerBanner, read: schedulerStart},
	{prefix: "Starting", exact: true, read: controllerManagerStart},
	{prefix: "FLAG: --v", read: verbosityFlag},
})

// printfBanner reads "Version: v1.28.13", which the apiserver logs, as did the
// other two components in their time.
func printfBanner(p *Parser, r *record.Record) {
	version := r.Message[len("Version: "):]
	component := APIServer
	if who := p.current.who; who.named && who.component != Etcd {
		component = who.component
	}
	if scan.Contains(r.Caller, "controllermanager.go:") {
		// From 1.27 this is the cloud controller manager, in a combined log.
		_, minor, _ := scan.CutByte(version, '.')
		if n, _ := scan.LeadingNumber(minor); n >= 27 {
			return
		}
		component = ControllerManager
	}
	p.start(component, version)
}

func schedulerStart(p *Parser, r *record.Record) {
	version, printf := scan.CutPrefix(r.Message, schedulerBanner+" version ")
	if !printf {
		version = r.Attr("version")
	}
	p.start(Scheduler, version)
}

func controllerManagerStart(p *Parser, r *record.Record) {
	if scan.Contains(r.Caller, "controllermanager.go:") {
		p.start(ControllerManager, r.Attr("version"))
	}
}

func (p *Parser) start(component Component, version []byte) {
	if component != Etcd {
		p.current.who.infer(component)
	}
	start := Start{Origin: p.origin(), Version: Unknown}
	start.Component = component
	if _, isCut := scan.TrimPagerMark(version); !isCut {
		start.Version = orUnknown(scan.Text(scan.TrimEnd(version)))
	}
	// The records so far are those of the run that has ended.
	p.flushTally()
	p.emit(&start)
}

// verbosityFlag reads the flag dump that precedes the banner from -v=1 up.
// Traces need level 2 in trace.go.
func verbosityFlag(p *Parser, r *record.Record) {
	level, _ := scan.LeadingNumber(traceVerbosity(r.Message))
	if level >= 2 {
		p.emit(&TxnLogging{Origin: p.origin()})
	}
}

// traceVerbosity returns text that starts with the level which a flag sets for trace.go, or nil if it sets none.
func traceVerbosity(message []byte) []byte {
	if level, found := scan.CutPrefix(message, `FLAG: --v="`); found {
		return level
	}
	settings, found := scan.CutPrefix(message, `FLAG: --vmodule="`)
	if !found {
		return nil
	}
	for setting := range bytes.SplitSeq(settings, []byte(",")) {
		pattern, level, _ := scan.CutByte(setting, '=')
		if matches, _ := path.Match(scan.Text(pattern), "trace"); matches {
			return level
		}
	}
	return nil
}
