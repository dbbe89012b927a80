package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// nameOf names a process as well as its log allows.
func (d *diagnosis) nameOf(p *process) string {
	switch {
	case p.component == parser.UnknownComponent:
		return cmp.Or(p.emitter, "a component")
	case p.component != parser.Etcd:
		return string(p.component)
	case p.memberName != "" && p.memberName != unnamedMember:
		return "etcd member " + p.memberName
	case len(d.logsOf(parser.Etcd)) > 1:
		return "the etcd member of " + d.Log(p.source, p.emitter)
	default:
		return "etcd"
	}
}

// unnamedMember is the name of a member that was started without --name.
const unnamedMember = "default"

// namesOf gives "kube-scheduler and etcd member cp1", or "etcd members cp1 and cp2".
func (d *diagnosis) namesOf(processes []*process) string {
	const one, several = "etcd member ", "etcd members "
	names := convert(processes, d.nameOf)
	slices.Sort(names)
	names = slices.Compact(names)
	members := filter(names, func(name string) bool { return strings.HasPrefix(name, one) })
	if len(names) > 1 && len(members) == len(names) {
		return several + wording.First(convert(names, func(name string) string { return strings.TrimPrefix(name, one) }), maxEvidence)
	}
	return wording.First(names, maxEvidence)
}

// subjectName gives the id of an etcd member its name, if that member's log was read.
func (d *diagnosis) subjectName(subject string) string {
	var names []string
	for _, p := range d.processes {
		if p.memberID == subject && p.memberName != "" && subject != "" {
			names = append(names, p.memberName)
		}
	}
	if len(names) == 0 {
		return subject
	}
	return slices.Min(names) + " (" + subject + ")"
}

// witnessList names the logs of the processes that a stat has kept.
func (d *diagnosis) witnessList(witnesses []*process) string {
	names := distinct(convert(witnesses, func(p *process) string { return d.Log(p.source, p.emitter) }))
	if len(witnesses) >= maxWitnesses {
		// There may be more than were kept, so they cannot be counted.
		names = append(firstOf(names, maxWitnesses/2), "others")
	}
	return wording.And(names)
}

func sourceNames(processes []*process) []string {
	return distinct(convert(processes, func(p *process) string { return p.source }))
}
