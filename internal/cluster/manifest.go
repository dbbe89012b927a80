package cluster

import (
	"iter"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// ManifestName is the file of a bundle that holds its Manifest.
const ManifestName = "kubelog-cluster.json"

// manifestFormat changes when an older release would misread a manifest.
const manifestFormat = 1

// Manifest is what a bundle knows besides the text of its logs. A pod's spec
// may hold secrets, so nothing is copied from it but the path of the audit log.
type Manifest struct {
	Format  int       `json:"format"`
	Fetched time.Time `json:"fetched"`
	// Since and Until are the window that was asked for.
	Since      time.Time   `json:"since"`
	Until      time.Time   `json:"until,omitzero"`
	Containers []Container `json:"containers"`
}

// Container is one component on one node.
type Container struct {
	Node      string             `json:"node"`
	Component identity.Component `json:"component"`
	// Began is the start of the oldest run whose log the kubelet serves. It keeps
	// two runs, and none of a pod that was replaced.
	Began time.Time `json:"began,omitzero"`
	// Restarts counts those of the pod's whole life.
	Restarts int `json:"restarts,omitempty"`
	// Exits are the ends of its runs that the pod still tells of, oldest first.
	Exits []Exit `json:"exits,omitempty"`
	// Flags is set for an apiserver.
	Flags *Flags `json:"flags,omitempty"`
	// Logs has the previous run's log, if that reaches into the window, and then the current one.
	Logs []Log `json:"logs"`
}

// Exit is the end of a run, as the kubelet saw it.
type Exit struct {
	Time time.Time `json:"time"`
	// Reason is the kubelet's word, such as OOMKilled, Error or Completed.
	Reason string `json:"reason"`
	Status int    `json:"status"`
}

// Log is what became of the log of one run.
type Log struct {
	// File is its place in the bundle. The file is absent if no line came.
	File     string `json:"file"`
	Previous bool   `json:"previous,omitempty"`
	// Rotated is set if the kubelet has rotated away a part of the window. It is
	// when the rest begins.
	Rotated time.Time `json:"rotated,omitzero"`
	// Failure is set if the log is missing or lacks its end.
	Failure *Failure `json:"failure,omitempty"`
}

// Failure says why a log could not be fetched.
type Failure struct {
	Kind FailureKind `json:"kind"`
	// Message is the last line that kubectl printed.
	Message string `json:"message"`
}

// FailureKind sorts failures by what they say of the node.
type FailureKind string

const (
	// NoAnswer is a node whose kubelet could not be reached, or said nothing in time.
	NoAnswer FailureKind = "no_answer"
	// Forbidden is a user who may not read the log.
	Forbidden FailureKind = "forbidden"
	// Cut is a log that stopped coming before its end.
	Cut FailureKind = "cut"
	// Refused is any other failure, such as a log that the kubelet has deleted.
	Refused FailureKind = "refused"
)

// HasFailed reports whether any of its logs is missing or lacks its end.
func (c Container) HasFailed() bool {
	return slices.ContainsFunc(c.Logs, func(log Log) bool { return log.Failure != nil })
}

// IsWhole reports whether its logs hold all that it wrote in the window since it Began.
func (c Container) IsWhole() bool {
	return !c.HasFailed() && !slices.ContainsFunc(c.Logs, func(log Log) bool { return !log.Rotated.IsZero() })
}

// Exits yields those since the window began. A pod tells of its last exit however long ago that was.
func (m Manifest) Exits() iter.Seq2[Container, Exit] {
	return func(yield func(Container, Exit) bool) {
		for _, container := range m.Containers {
			for _, exit := range container.Exits {
				if exit.Time.Before(m.Since) {
					continue
				}
				if !yield(container, exit) {
					return
				}
			}
		}
	}
}

// SilentNodes returns the first container of each node that answered for none of its logs.
func (m Manifest) SilentNodes() []Container {
	answered := map[string]bool{}
	for _, c := range m.Containers {
		answered[c.Node] = answered[c.Node] || !c.gaveNoAnswer()
	}
	silent := slices.DeleteFunc(slices.Clone(m.Containers), func(c Container) bool { return answered[c.Node] })
	return slices.CompactFunc(silent, func(a, b Container) bool { return a.Node == b.Node })
}

func (c Container) gaveNoAnswer() bool {
	return len(c.Logs) == 1 && c.Logs[0].Failure != nil && c.Logs[0].Failure.Kind == NoAnswer
}
