package logpath

import "github.com/kubelogexporter/kubelog_exporter/parser"

// ComponentNamed returns the component that has this name in flags and labels.
// Unlike parser.ComponentOfContainer it knows the audit log, which no container is named after.
func ComponentNamed(name string) parser.Component {
	if name == string(parser.Audit) {
		return parser.Audit
	}
	return parser.ComponentOfContainer(name)
}
