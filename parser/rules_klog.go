package parser

import (
	"bytes"
	"path"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

const (
	notAStatus      = "apiserver received an error that is not an metav1.Status"
	schedulerBanner = "Starting Kubernetes Scheduler"
)

// klogRules read the apiserver, the controller manager and the scheduler. A
// prefix matches the message of every form: printf, structured and JSON, bare
// or wrapped in "Unhandled Error".
var klogRules = []rule{
	// Each of these has an error-level twin, which starts differently.
	{prefix: "Failed calling webhook, failing ", parse: webhookCallFailed},
	{prefix: "Context canceled when calling webhook ", parse: webhookCanceled},
	{prefix: "Failed evaluating match conditions, failing ", parse: webhookFailedBy(ReasonMatchCondition)},
	{prefix: "Panic calling webhook, failing ", parse: webhookFailedBy(ReasonOther)},
	{prefix: "rejected by webhook ", kind: WebhookDenial, subject: subjectBetween(`"`, `": `)},

	// A request that times out logs up to five lines. This one it always logs, once.
	{prefix: "post-timeout activity", kind: APIServerEvent, value: "request_timeout"},
	{prefix: "Post-timeout activity", kind: APIServerEvent, value: "request_timeout"},
	// "apiserver panic'd" follows this line, but only for a panic in a handler.
	{prefix: "Observed a panic", kind: APIServerEvent, value: "panic", errorKey: "panic", subject: realPanic, role: leading},
	{prefix: "panic: ", kind: APIServerEvent, value: "panic", role: trailing},
	{prefix: "fatal error: ", kind: APIServerEvent, value: "panic"},
	{prefix: "cacher (", holds: "unexpected ListAndWatch error", kind: APIServerEvent, value: "watch_cache_reset", subject: subjectBetween("(", "): "), role: leading},
	{prefix: "unexpected ListAndWatch error", kind: APIServerEvent, value: "watch_cache_reset"},
	{prefix: "Terminating all watchers from cacher", kind: APIServerEvent, value: "watch_cache_reset", subject: subjectAfter("cacher ", "resource"), role: trailing},
	// One line for a failure that a client sees, and one for a failure that a
	// watch cache sees. The reflector and the watcher repeat the latter.
	{prefix: notAStatus, holds: `{s:"conversion webhook for `, kind: APIServerEvent, value: "conversion_webhook_failure"},
	{prefix: "cacher (", holds: ": conversion webhook for ", kind: APIServerEvent, value: "conversion_webhook_failure"},
	{prefix: "v", holds: " failed with: ", kind: APIServerEvent, value: "aggregated_api_failure", subject: apiService, role: leading},
	// An APIService with no endpoints is never probed, and shows only here.
	{prefix: "loading OpenAPI spec for ", kind: APIServerEvent, value: "aggregated_api_failure", subject: unavailableAPIService, role: trailing},

	{prefix: notAStatus, holds: ": rpctypes.EtcdError{", kind: EtcdClientError, reasons: etcdClientReasons, subject: unlessClientLogs},

	{prefix: "Unable to authenticate the request", kind: AuthenticationFailure, reasons: authenticationReasons, errorKey: "err"},

	// "leaderelection lost" follows this line.
	{prefix: "failed to renew lease ", kind: LeaseLost, subject: subjectBetween("lease ", ": ")},
	{prefix: "Failed to renew lease", kind: LeaseLost, subject: subjectAfter("lease ", "lock"), errorKey: "err"},

	{prefix: "Version: v", parse: printfBanner},
	{prefix: schedulerBanner, parse: schedulerStart},
	{prefix: "Starting", exact: true, parse: controllerManagerStart},
	{prefix: "FLAG: --v", parse: verbosityFlag},
}

// Errors often list several causes, so the specific ones come first.
var authenticationReasons = []reason{
	// The apiserver's own call failed, whatever certificate or token the error goes on to name.
	{"backend_error", []string{`Post "`, `Get "`, "Post http", "fetching keys", "error on the server", "the server is "}},
	{"token_expired", []string{"token has expired", "token is expired", "Token has expired"}},
	{"token_invalidated", []string{"has been invalidated", "has been deleted", "marked invalid", "does not match claim", `" not found`}},
	{"token_not_yet_valid", []string{"not valid yet", "issued in the future", "before the nbf"}},
	{"certificate_expired", []string{"certificate has expired"}},
	{"invalid_certificate", []string{"x509: ", "verifying certificate"}},
	{"backend_error", []string{"context canceled", "deadline exceeded", "dial tcp", "not initialized", "etcdserver: "}},
	{"invalid_token", []string{"invalid bearer token", "Token", "token", "jose"}},
}

// unlessClientLogs stands in for the etcd client's own line, which comes first
// where it exists. The APIServerTracing gate silences it from 1.27 to 1.33.
func unlessClientLogs(p *Parser, _ *record.Record) []byte {
	if p.clientLogs {
		return nil
	}
	return []byte{}
}

// realPanic leaves out the panic by which old apiservers abort a timed-out response.
func realPanic(_ *Parser, r *record.Record) []byte {
	if scan.Contains(r.Message, "killing connection/stream because serving request timed out") {
		return nil
	}
	return []byte{}
}

// apiService finds the name in "v1beta1.metrics.k8s.io failed with: ...".
func apiService(_ *Parser, r *record.Record) []byte {
	name, rest, _ := scan.CutByte(r.Message, ' ')
	cause, found := scan.CutPrefix(rest, "failed with: ")
	// The same line reports a failed update of the APIService's status, which is routine with several apiservers.
	probe := scan.HasAnyPrefix(cause, "failing or missing", "bad status", "Get ", "no ", "service ", "endpoints ", "unsupported service")
	if len(name) < 2 || !scan.IsDigit(name[1]) || !found || !probe {
		return nil
	}
	return name
}

// unavailableAPIService leaves out services that are up, but have no OpenAPI document.
func unavailableAPIService(_ *Parser, r *record.Record) []byte {
	if !scan.Contains(r.Message, "ResponseCode: 503") {
		return nil
	}
	return scan.Between(r.Message, `"`, `"`)
}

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
	p.emit(&start)
}

// verbosityFlag reads the flag dump that precedes the banner from -v=1 up.
// Traces need level 2 in trace.go.
func verbosityFlag(p *Parser, r *record.Record) {
	enough := func(level []byte) bool { n, _ := scan.LeadingNumber(level); return n >= 2 }
	traces := false
	if level, found := scan.CutPrefix(r.Message, `FLAG: --v="`); found {
		traces = enough(level)
	} else if patterns, found := scan.CutPrefix(r.Message, `FLAG: --vmodule="`); found {
		for setting := range bytes.SplitSeq(patterns, []byte(",")) {
			pattern, level, _ := scan.CutByte(setting, '=')
			if matches, _ := path.Match(scan.Text(pattern), "trace"); matches {
				traces = enough(level)
				break
			}
		}
	}
	if traces {
		p.emit(&TxnLogging{p.origin()})
	}
}
