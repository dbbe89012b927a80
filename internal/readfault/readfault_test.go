package readfault

import (
	"fmt"
	"io/fs"
	"syscall"
	"testing"
)

func TestReasonOf(t *testing.T) {
	for want, err := range map[Reason]error{
		PermissionDenied: &fs.PathError{Op: "open", Path: "a.log", Err: syscall.EACCES},
		NotFound:         &fs.PathError{Op: "open", Path: "a.log", Err: syscall.ENOENT},
		ReadFailed:       &fs.PathError{Op: "read", Path: "a.log", Err: syscall.EIO},
		Gap:              fmt.Errorf("a.log: %w", &Error{Reason: Gap, Err: fs.ErrNotExist}),
	} {
		if got := ReasonOf(err); got != want {
			t.Errorf("%v: got %s, want %s", err, got, want)
		}
	}
}
