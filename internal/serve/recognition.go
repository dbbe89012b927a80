package serve

import (
	"bytes"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// recognitionDelay is how long a busy source may give text without a record, and how often that is counted again.
	recognitionDelay = 5 * time.Second

	unrecognizedRemedy = "check that this is the log of kube-apiserver, etcd, kube-controller-manager or kube-scheduler, " +
		"or an audit log; serve needs UTF-8 with one record a line (docs/exports.md), " +
		"while analyze also reads archives, JSON documents, CSV and UTF-16"
	legacyAuditRemedy = "this audit log is in the legacy text format, which cannot be read; set --audit-log-format=json on kube-apiserver"
)

// content says what a source has held so far. Its values are part of the checkpoint.
type content string

const (
	noText content = "empty"
	// onlyOtherText is text in which the parser has found no record.
	onlyOtherText content = "unrecognized"
	// someRecord is empty so that it is what a checkpoint without this member gives.
	someRecord content = ""
)

// recognition notices a source in which nothing is a log record, so that its silence does not pass for health.
type recognition struct {
	content content
	// latest is the origin of the latest record.
	latest parser.Origin
	remedy string
	// firstText is when content became onlyOtherText, and lastCounted when that was last counted as a fault.
	firstText   time.Time
	lastCounted time.Time
}

func newRecognition(content content) recognition {
	return recognition{content: content, remedy: unrecognizedRemedy, firstText: time.Now()}
}

func (r *recognition) read(data []byte) {
	if r.content == noText && len(bytes.TrimSpace(data)) > 0 {
		*r = newRecognition(onlyOtherText)
	}
}

func (r *recognition) observe(event parser.Event) {
	switch e := event.(type) {
	case *parser.Tally:
		r.latest = e.Origin
		r.content = someRecord
	case *parser.Malformed:
		if e.Fault == parser.LegacyAudit {
			r.remedy = legacyAuditRemedy
		}
	}
}

// failed reports whether the source has been counted as unrecognized, and still is.
func (r *recognition) failed() bool { return r.content == onlyOtherText && !r.lastCounted.IsZero() }

// reportUnrecognized logs the fault once, and counts it for as long as it lasts.
func (f *feed) reportUnrecognized(status tailer.Status) {
	r := &f.recognition
	if r.content != onlyOtherText || status.Lag > 0 || time.Since(r.lastCounted) < recognitionDelay {
		return
	}
	// The log of a pod that has been replaced hides nothing any more.
	if f.source.Kind == tailer.Container && !status.Reading {
		return
	}
	nothingIsComing := (status.Idle || !status.Reading) && f.main().parser.Unsettled() == 0
	if !nothingIsComing && time.Since(r.firstText) < recognitionDelay {
		return
	}
	if !r.failed() {
		f.pipeline.warn("Nothing in this log is recognized, so its counts of zero mean nothing",
			"path", f.source.Path, "reason", readfault.Unrecognized, "remedy", r.remedy)
	}
	r.lastCounted = time.Now()
	f.pipeline.countFault(f.options.Component, readfault.Unrecognized)
}
