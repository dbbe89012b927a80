package facts

import (
	"cmp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Observe reads an event and gives its fact to the sinks. It is the handler to
// give to parser.New. With a window, each parser.Tally must lie within one second.
func (s *Source) Observe(event parser.Event) {
	r := s.reader
	f := r.begin(event, event.From(), s.file)
	f.Position = r.window.Locate(f.Time)
	if r.recalling {
		f.Position = Before
	}
	if malformed, ok := event.(*parser.Malformed); ok {
		r.readMalformed(malformed)
		r.deliver()
		return
	}
	f.Process = s.follow(event, &f.Origin, f.Position)

	switch e := event.(type) {
	case *parser.Tally:
		s.readTally(e)
	case *parser.Trace:
		r.readTrace(e)
	case *parser.WebhookFailure:
		r.sample(metrics.WebhookFailures, 1, e.Webhook, string(e.Mode), string(e.Reason))
		if e.Reason.IsWait() {
			f.Process.EtcdFailures.WebhookWaited = f.Time
		}
	case *parser.EtcdSlow:
		r.readEtcdSlow(e)
	case *parser.EtcdSize:
		if e.Size > 0 {
			r.sample(metrics.EtcdSize, float64(e.Size))
		}
	case *parser.AuditedRequest:
		r.readAudit(e)
	case *parser.Match:
		r.readMatch(e)
	case *parser.Unexplained:
		r.sample(metrics.Unexplained, 1, string(e.Component), e.Severity.String(), cmp.Or(e.Caller, parser.Unknown))
	case *parser.Start:
		r.sample(metrics.Starts, 1, string(e.Component))
	}
	r.deliver()
}

// sample adds to a metric, if the fact is in the window.
func (r *Reader) sample(metric metrics.ID, value float64, labels ...string) {
	f := &r.fact
	if f.Position != Inside || r.withoutSamples {
		return
	}
	f.Samples = append(f.Samples, metrics.Sample{})
	sample := &f.Samples[len(f.Samples)-1]
	sample.Metric = metric
	sample.Value = value
	for i, label := range labels { //nolint:staticcheck // For so few, this is faster than copy.
		sample.Labels[i] = label
	}
}

func (r *Reader) readMalformed(e *parser.Malformed) {
	// What was lost at an unknown time may have been in the window.
	if r.fact.Position == Undated {
		r.fact.Position = Inside
	}
	r.sample(metrics.ParseErrors, 1, string(e.Component), string(e.Fault))
}

func (r *Reader) countTooLate() {
	r.sample(metrics.ParseErrors, 1, string(r.fact.Component), metrics.TooLate)
}

func (s *Source) readTally(e *parser.Tally) {
	r := s.reader
	if r.fact.Position != Inside {
		return
	}
	for severity, n := range e.Records {
		if n > 0 {
			r.sample(metrics.LogLines, float64(n), string(e.Component), parser.Severity(severity).String())
		}
	}
	s.latest = e.Time
	r.sample(metrics.SourceLastLine, unixSeconds(e.Time), string(e.Component))
	// Logs are read in any order, so the latest wins, unless a wrong clock gave it.
	last := r.lastLine[e.Component]
	if e.Time.After(last) || r.isAhead(At(last).Start) {
		r.lastLine[e.Component] = e.Time
	}
}

func unixSeconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

func (r *Reader) readTrace(e *parser.Trace) {
	r.fact.AuditID = e.AuditID
	for i := range e.Txns {
		txn := &e.Txns[i]
		result := "ok"
		if txn.Failed {
			result = "error"
		}
		r.sample(metrics.TxnDuration, txn.Duration.Seconds(), string(txn.Operation), txn.Resource.Group, txn.Resource.Name, result)
		r.readWrite(txn.Start, txn.Duration)
	}
	if request := e.Request; request != nil {
		r.sample(metrics.RequestDuration, e.Duration.Seconds(), request.Verb, request.Resource.Group, request.Resource.Name)
		r.sample(metrics.Requests, 1, request.Client, string(request.Cause))
		if request.Cause == parser.CauseWebhook {
			r.fact.Process.EtcdFailures.WebhookWaited = e.Time
		}
	}
	r.sample(metrics.Traces, 1, string(e.Component))
}

func (r *Reader) readEtcdSlow(e *parser.EtcdSlow) {
	switch e.Kind {
	case parser.EtcdFsync:
		r.sample(metrics.EtcdFsyncDuration, e.Duration.Seconds())
	case parser.EtcdApply:
		r.sample(metrics.EtcdApplyDuration, e.Duration.Seconds(), string(e.Operation), e.Resource.Group, e.Resource.Name)
	case parser.EtcdRequest:
		r.sample(metrics.EtcdRequestDuration, e.Duration.Seconds(), string(e.Operation), e.Resource.Group, e.Resource.Name)
		if e.Operation == parser.OpTxn && e.Duration >= StallThreshold {
			r.readWrite(e.Start, e.Duration)
			r.noteEtcdSlowTxn(e.Start)
		}
	}
}

// StallThreshold is the shortest write that stalls. The apiserver logs every txn this slow.
const StallThreshold = 500 * time.Millisecond

// readWrite takes a write to etcd, as the apiserver, etcd or kine timed it.
func (r *Reader) readWrite(start time.Time, took time.Duration) {
	if took < StallThreshold {
		return
	}
	write := Lasting(start, took)
	r.measure(&r.stall, write)
	r.fact.SlowWrites = append(r.fact.SlowWrites, write)
}
