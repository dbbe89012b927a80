package identity

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Rotation is what rotating a file added to its name, such as ".1" or
// "-20261225".
type Rotation string

// Current is the Rotation of the file that is, or was last, written to.
const Current Rotation = ""

var (
	// logrotate, the kubelet and Docker add a number or a date to the end of the name.
	suffixedName = regexp.MustCompile(`^(.+?)(\.\d{1,3}|\.old|[.-]\d{8}[\d.-]*|[.-]\d{4}-\d\d-\d\d[\dT._-]*)$`)
	// lumberjack, which rotates audit logs, puts a time before the extension.
	lumberjackName = regexp.MustCompile(`^(.+)(-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3})(\.\w+)$`)
)

// SplitRotation returns the name that a file had before it was rotated, and
// what rotation added. The name must have no compression suffix. A number at the
// end need not be a rotation's, as in "node-10.0.0.1", so the caller decides
// whether current is plausible.
func SplitRotation(name string) (current string, rotation Rotation) {
	if m := lumberjackName.FindStringSubmatch(name); m != nil {
		return m[1] + m[3], Rotation(m[2])
	}
	if m := suffixedName.FindStringSubmatch(name); m != nil {
		return m[1], Rotation(m[2])
	}
	return name, Current
}

// Compare orders the files of one log from the oldest to the current one.
// Numbers grow with age, and dates sort as text.
func (r Rotation) Compare(other Rotation) int {
	switch {
	case r == other:
		return 0
	case r == Current:
		return 1
	case other == Current:
		return -1
	default:
		return cmp.Or(cmp.Compare(other.number(), r.number()), cmp.Compare(r, other))
	}
}

// number returns logrotate's number, or 0 for any other kind of rotation.
func (r Rotation) number() int {
	const highest = 999
	n, err := strconv.Atoi(strings.TrimPrefix(string(r), "."))
	if err != nil || n < 0 || n > highest {
		return 0
	}
	return n
}
