package parser

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// recordView shows a record to the catalog, the same way in every format. It implements catalog.Record.
type recordView struct {
	record    *record.Record
	who       *emitter
	component Component

	// cause is valid once hasCause is set.
	cause     []byte
	hasCause  bool
	reference []byte
	// plainMessage is for maskedView.
	plainMessage []byte
}

// viewOf returns a view that is valid until the next call.
func (p *Parser) viewOf(r *record.Record) *recordView {
	v := &p.rules.view
	v.record = r
	v.who = p.current.who
	v.component = p.tally.Component
	v.hasCause = false
	return v
}

func (v *recordView) Level() string      { return v.record.Severity.String() }
func (v *recordView) RawMessage() []byte { return v.record.Message }

// File is "supervisor" for a supervisor's own records, which name no file.
func (v *recordView) File() []byte {
	isOwn := v.record.Format == record.Logrus || v.record.Format == record.Bare
	if isOwn && v.who.supervisor {
		return supervisorCaller
	}
	return v.record.File()
}

func (v *recordView) Message() []byte {
	v.record.Resolve()
	return v.record.Message
}

// Cause reads "err" of klog, or "error" of zap and logrus.
func (v *recordView) Cause() []byte {
	if v.hasCause {
		return v.cause
	}
	v.hasCause = true
	v.cause = v.cause[:0]
	r := v.record
	switch {
	case r.Wrapped:
	case r.Format == record.KlogText || r.Format == record.KlogJSON:
		v.cause = append(v.cause, r.Attr("err")...)
	default:
		v.cause = append(v.cause, r.Attr("error")...)
	}
	return v.cause
}

// Attribute gives the reference to an object in klog's JSON as "namespace/name", which is how its text has it.
func (v *recordView) Attribute(key string) []byte {
	if key == "caller" && v.record.Format == record.KlogText {
		// In JSON the file and its line are an attribute. Here they end the header.
		_, caller, _ := scan.CutLastByte(scan.TrimEnd(v.record.Caller), ' ')
		return bytes.TrimSuffix(caller, []byte("]"))
	}
	raw := v.record.RawAttr(key)
	if v.record.Format != record.KlogJSON || !scan.HasPrefix(raw, `{"name":`) {
		return v.record.Unescape(raw)
	}
	var name, namespace []byte
	for o := jsonscan.NewObject(raw); o.Next(); {
		switch string(o.Key) {
		case "name":
			name = o.Value
		case "namespace":
			namespace = o.Value
		default:
			return raw
		}
	}
	if len(namespace) == 0 {
		return name
	}
	v.reference = append(v.reference[:0], namespace...)
	v.reference = append(v.reference, '/')
	v.reference = append(v.reference, name...)
	return v.reference
}

// MayBeFrom gives the benefit of the doubt where the log's component is unknown, or the log is that of several.
func (v *recordView) MayBeFrom(component string) bool {
	switch {
	case v.component == Component(component):
		return true
	case v.component == Etcd || Component(component) == UnknownComponent:
		return false
	case Component(component) == Etcd:
		return v.component == UnknownComponent && (v.record.Format == record.Zap || v.record.Format == record.Capnslog)
	default:
		return v.component == UnknownComponent || v.who.isCombined()
	}
}

// author is the component that logged the record. A combined log counts as the
// apiserver's, but some records show that they are another's.
func (v *recordView) author() Component {
	if v.who.named && !v.who.isCombined() || v.component == Etcd {
		return v.component
	}
	if c := componentOfFile(v.File()); c != UnknownComponent {
		return c
	}
	switch {
	case string(v.File()) == "controllermanager.go" || v.namesLease("kube-system/kube-controller-manager"):
		return ControllerManager
	case scan.HasPrefix(v.Message(), "Leaderelection lost") || v.namesLease("kube-system/kube-scheduler"):
		return Scheduler
	default:
		return v.component
	}
}

func (v *recordView) namesLease(lease string) bool {
	if string(v.File()) != "leaderelection.go" {
		return false
	}
	return scan.Contains(v.Message(), lease) || string(v.record.RawAttr("lock")) == lease
}

// isOfNodeAgent reports whether the kubelet or kube-proxy wrote a record in a
// combined log. Their errors are mostly about pods, which say nothing of the
// control plane. A fatal one ends the whole process, so it does matter.
func (v *recordView) isOfNodeAgent() bool {
	if !v.who.isCombined() || v.record.Severity == record.Fatal {
		return false
	}
	file := v.File()
	switch string(file) {
	case "pod_workers.go", "prober.go", "log.go", "remote_runtime.go", "remote_image.go", "dns.go", "nestedpendingoperations.go",
		"secret.go", "configmap.go", "projected.go", "csi_attacher.go", "reconciler_common.go", "status_manager.go",
		"eviction_manager.go", "image_gc_manager.go", "cri_stats_provider.go", "cadvisor_stats_provider.go", "summary_sys_containers.go",
		"manager.go", "sysinfo.go", "machine.go", "info.go", "fsHandler.go", "container_log_manager.go", "proxier.go",
		"generic.go", "cpu_manager.go", "memory_manager.go", "resource_metrics.go", "nodelease.go", "file_linux.go", "plugin_watcher.go",
		"pod_container_deletor.go", "csi_mounter.go", "volume_stat_calculator.go", "conntrack.go":
		return true
	default:
		return scan.HasAnyPrefix(file, "kubelet", "kuberuntime_", "container_manager")
	}
}
