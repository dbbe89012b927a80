package trace

import (
	"bytes"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// header is `ROOT (START) (total time: TOTAL):`.
type header struct{ root, start, total []byte }

// read reports whether a line ends as a header does, and fills in as much as it found.
// It reads from the right, since the root may hold anything that a client sent.
func (h *header) read(line []byte) bool {
	const label = ") (total time:"
	if !scan.HasSuffix(line, "):") {
		return false
	}
	rest, total, _ := scan.CutLastByte(line[:len(line)-len("):")], ' ')
	if !scan.HasSuffix(rest, label) {
		return false
	}
	h.total = total
	rest = rest[:len(rest)-len(label)]
	if at := len(rest) - clock.TraceStartLen - 1; at > 0 && rest[at] == '(' {
		h.root = rest[:at-1]
		h.start = rest[at+1:]
		return true
	}
	rest, start, found := scan.CutLastByte(rest, '(')
	h.root = scan.TrimEnd(rest)
	h.start = start
	return found
}

func (a *Assembler) readHeader(line []byte) (complete bool) {
	var h header
	ok := h.read(line)
	if !ok {
		return false
	}
	b := &a.block
	a.readRoot(h.root, false)
	b.root.total, b.root.hasTotal = clock.ParseDuration(h.total, clock.MaxTrace)
	if !b.root.hasTotal {
		b.faults = append(b.faults, BadDuration)
	}
	if start, ok := a.readStart(h.start); ok {
		b.root.start = start
		a.context.Clock.Anchor = start
	}
	return true
}

// readStart reads a start in local time or, before Kubernetes 1.19, with its zone.
func (a *Assembler) readStart(text []byte) (clock.Instant, bool) {
	if withZone, found := scan.CutPrefix(text, "started: "); found {
		start, ok := clock.Parse(withZone)
		if ok {
			a.context.Clock.Show(clock.DatedStamp(withZone).Zone(), start)
		}
		return start, ok
	}
	local, ok := a.context.starts.Parse(text)
	if !ok {
		return clock.Never, false
	}
	// The header is logged as the trace ends, which gives the zone at its start.
	b := &a.block
	zone, isZone := clock.ZoneBetween(local.Add(b.root.total), b.logged)
	switch {
	case !isZone:
		// The header was logged late, which says nothing about the zone.
	case b.inOneRecord:
		a.context.Clock.Show(zone, b.logged)
		b.zone = zone
	case isClockChange(zone - b.zone):
		b.zone = zone
	}
	return local.Add(-b.zone), true
}

// clockChanges are the steps by which daylight-saving time moves a clock.
var clockChanges = [...]time.Duration{time.Hour, -time.Hour, 30 * time.Minute, -30 * time.Minute}

func isClockChange(d time.Duration) bool { return slices.Contains(clockChanges[:], d) }

// readRoot reads `"NAME" FIELDS`.
func (a *Assembler) readRoot(text []byte, cut bool) {
	name, fields, complete := scan.CutQuoted(scan.TrimPrefix(text, `"`))
	if !complete {
		return
	}
	name, fields = splitOldName(name, scan.TrimIndent(fields))
	r := &a.block.root
	r.name, r.request.Verb = requestOfName(name)
	if r.request.Verb != "" && r.name != "WatchList" && isLongRunning(fields) {
		r.request.Verb = ""
		return
	}
	if r.request.Verb != "" {
		a.readRequest(fields, cut)
		return
	}
	r.name = a.context.Names.Get(name)
	if rest, found := scan.CutPrefix(fields, "audit-id:"); found {
		r.setAuditID(rest)
	}
	r.storage.role = roleOfSpan(name)
	if r.storage.role.writes() {
		r.storage.resource = storageResource(a.context.Resources, fields, cut)
	}
}

// isLongRunning reports whether a request lasts as long as its client wants, so that it cannot be slow.
// Before Kubernetes 1.26 a trace has no verb, and of such requests only that for a pod's log is traced.
func isLongRunning(fields []byte) bool {
	fromURL, urlFirst := scan.CutPrefix(fields, "url:")
	if !urlFirst {
		return scan.HasSuffix(fields, ",verb:CONNECT") || scan.HasSuffix(fields, ",verb:WATCH")
	}
	url, _, _ := scan.CutByte(fromURL, ',')
	pod, isLog := bytes.CutSuffix(url, []byte("/log"))
	collection, _, _ := scan.CutLastByte(pod, '/')
	return isLog && scan.HasSuffix(collection, "/pods")
}

// splitOldName makes a field of the URL or type that was part of the name until mid-2019.
func splitOldName(name, fields []byte) (newName, newFields []byte) {
	if verb, url, found := scan.CutByte(name, ' '); found && scan.HasPrefix(url, "/") {
		return verb, append([]byte("url:"), url...)
	}
	if goType, found := scan.CutPrefix(name, "GuaranteedUpdate etcd3: "); found {
		return name[:len("GuaranteedUpdate etcd3")], append([]byte("type:"), goType...)
	}
	return name, fields
}

// requestOfName recognizes the traces of the apiserver's handlers. For any other it returns nothing.
func requestOfName(name []byte) (traceName, verb string) {
	switch string(name) {
	case "Get":
		return "Get", "get"
	case "List":
		return "List", "list"
	case "WatchList":
		// From 1.36 a controller gets its first list as the start of a watch.
		return "WatchList", "list"
	case "Create":
		return "Create", "create"
	case "Update":
		return "Update", "update"
	case "Patch":
		return "Patch", "patch"
	case "Delete":
		return "Delete", "delete"
	default:
		return "", ""
	}
}
