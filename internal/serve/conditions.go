package serve

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
)

// ConditionStatus describes one condition. Of log text it holds only what the gauge's labels do.
type ConditionStatus struct {
	Kind   *catalog.Kind
	Reason *catalog.Reason
	// Subject and Cause are the gauge's labels. Node is empty if nothing says.
	Node, Subject string
	Cause         catalog.Cause
	// Severity is the gauge's, and is empty once the condition no longer shows. Worst is the worst that it reached.
	Severity, Worst catalog.Severity
	// Start and End are by the clock of its log. End is the time of its latest record while it goes on.
	Start, End time.Time
	// Recovered is set if a record showed that it was over.
	Recovered bool
}

// Conditions returns the present conditions and those of about the last hour, the latest first.
func (p *Pipeline) Conditions() []ConditionStatus {
	p.lock()
	defer p.unlock()
	p.reader.NameNodes()
	var statuses []ConditionStatus
	for _, c := range slices.Backward(p.tracker.Recent(p.now)) {
		statuses = append(statuses, ConditionStatus{
			Kind:      c.Kind,
			Reason:    c.Reason,
			Node:      c.Node,
			Subject:   p.gauge().Subject(c.Condition),
			Cause:     c.CauseLabel(),
			Severity:  c.Now,
			Worst:     c.Severity,
			Start:     c.From(),
			End:       c.To(),
			Recovered: c.Recovered,
		})
	}
	return statuses
}

func (p *Pipeline) forgetOldConditions() {
	p.lock()
	defer p.unlock()
	p.tracker.Forget(p.now)
}

func (p *Pipeline) gauge() conditions.Gauge {
	return conditions.Gauge{MaxSeries: p.config.Counting.MaxSeries, AuditUserNames: p.config.Counting.AuditUserNames}
}
