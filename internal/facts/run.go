package facts

import (
	"strconv"
	"strings"
	"time"
)

// TracesState is whether an apiserver logs traces.
type TracesState string

// Traces are off only when etcd has logged slow txns that the apiserver did not.
const (
	TracesOn      TracesState = "on"
	TracesOff     TracesState = "off"
	TracesUnknown TracesState = "unknown"
)

// Run is the life of a process from one start to the next. Its JSON is part of the checkpoint.
type Run struct {
	// Version is empty if the log does not hold the run's banner.
	Version string `json:"version,omitempty"`
	// Since is the time of its banner, or else of its first record.
	Since time.Time `json:"since,omitzero"`
	// Last is the time of its last record. The next run's preamble, which
	// precedes that run's banner by moments, cannot be told from its records.
	Last time.Time `json:"-"`
	// File and Line are those of its banner.
	File string `json:"-"`
	Line int64  `json:"-"`

	// LogsTxns is set once it has shown that it logs slow writes.
	LogsTxns bool `json:"logs_txns,omitzero"`
	// Suspected is when, by the wall clock, etcd had logged slowTxnsAsProof slow txns
	// and this run none. Silent is set if it had still logged none after traceGrace.
	Suspected time.Time `json:"suspected,omitzero"`
	Silent    bool      `json:"silent,omitzero"`
}

// HasBanner reports whether the log shows the run's start.
func (r *Run) HasBanner() bool { return r.Version != "" }

// Traces is meaningful for a run of an apiserver.
func (r *Run) Traces() TracesState {
	switch {
	case r.LogsTxns || r.IsOlderThan(1, 31):
		return TracesOn
	case r.Silent:
		return TracesOff
	default:
		return TracesUnknown
	}
}

// IsOlderThan is false if the version is not known, has another major number,
// or is the v0.0.0 of a development build.
func (r *Run) IsOlderThan(major, minor int) bool {
	version := strings.TrimPrefix(r.Version, "v")
	rest, sameMajor := strings.CutPrefix(version, strconv.Itoa(major)+".")
	digits, _, _ := strings.Cut(rest, ".")
	ownMinor, err := strconv.Atoi(digits)
	return sameMajor && err == nil && ownMinor < minor
}
