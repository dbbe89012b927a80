package parser

import (
	"path"
	"strings"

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
	who := p.current.who
	component := APIServer
	if who.named && who.component != Etcd {
		component = who.component
	}
	switch file := string(r.File()); {
	case file == "controllermanager.go":
		// From 1.27 this is the cloud controller manager, in a combined log.
		_, minor, _ := scan.CutByte(version, '.')
		if n, _ := scan.LeadingNumber(minor); n >= 27 {
			return
		}
		component = ControllerManager
	case file != "server.go" && !who.isControlPlane():
		// Other programs, such as CSI sidecars, log the same words.
		return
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

// verbosityFlag reads `FLAG: --NAME="VALUE"` in the dump that precedes the banner from -v=1 up.
func verbosityFlag(p *Parser, r *record.Record) {
	name, value, _ := scan.Cut(scan.TrimPrefix(r.Message, "FLAG: --"), `="`)
	if TurnsOnTraces(string(name), string(value)) {
		p.emit(&TxnLogging{Origin: p.origin()})
	}
}

// TurnsOnTraces reports whether an apiserver's flag, named without its dashes, gives trace.go the verbosity that traces need.
func TurnsOnTraces(flag, value string) bool {
	const needed = 2
	var setting string
	switch flag {
	case "v":
		setting = value
	case "vmodule":
		setting = levelOfModule(value, "trace")
	}
	level, _ := scan.LeadingNumber([]byte(setting))
	return level >= needed
}

// levelOfModule returns the level that the first matching pattern of --vmodule sets, or "".
func levelOfModule(settings, module string) string {
	for setting := range strings.SplitSeq(settings, ",") {
		pattern, level, _ := strings.Cut(setting, "=")
		if matches, _ := path.Match(pattern, module); matches {
			return level
		}
	}
	return ""
}
