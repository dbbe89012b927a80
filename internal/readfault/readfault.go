// Package readfault names the reasons for which a log cannot be read. They are
// the values of the reason label of kubelog_source_errors_total, in both serve
// and analyze.
package readfault

import (
	"errors"
	"io/fs"
)

// Reason says why a log could not be read.
type Reason string

const (
	// PermissionDenied is a file or directory that this user may not read.
	PermissionDenied Reason = "permission_denied"
	// NotFound is a missing file, or a link to one.
	NotFound Reason = "not_found"
	// NotAFile is a directory, pipe or device where a log should be.
	NotAFile Reason = "not_a_file"
	// ReadFailed is any other error of the system.
	ReadFailed Reason = "read_failed"
	// Corrupt is a compressed file or an archive that is damaged or cut short.
	Corrupt Reason = "corrupt"
	// Gap is a log that was deleted or truncated before it was read.
	Gap Reason = "gap"
	// Unrecognized is a source in which nothing is a control-plane log.
	Unrecognized Reason = "unrecognized"
	// Refused is input past a stated limit, or packed in a way that is not supported.
	Refused Reason = "refused"
)

// Reasons lists every Reason.
func Reasons() []Reason {
	return []Reason{PermissionDenied, NotFound, NotAFile, ReadFailed, Corrupt, Gap, Unrecognized, Refused}
}

// Error is an error that knows its Reason.
type Error struct {
	Reason Reason
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// ReasonOf returns the Reason of the Error that err wraps, or else the one that
// fits an error of the system.
func ReasonOf(err error) Reason {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Reason
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return PermissionDenied
	case errors.Is(err, fs.ErrNotExist):
		return NotFound
	default:
		return ReadFailed
	}
}
