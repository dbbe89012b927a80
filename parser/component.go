package parser

import "github.com/kubelogexporter/kubelog_exporter/internal/identity"

// Component is a control-plane program.
type Component = identity.Component

// The components that write records.
const (
	APIServer         = identity.APIServer
	Etcd              = identity.Etcd
	ControllerManager = identity.ControllerManager
	Scheduler         = identity.Scheduler
	Audit             = identity.Audit
	UnknownComponent  = identity.Unknown
)
