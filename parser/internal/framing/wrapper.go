package framing

import (
	"fmt"
	"strconv"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/record"
)

// Wrapped is a line of a child process, which its supervisor logged as a record of its own.
type Wrapped struct {
	// Child is the supervisor's name for the program.
	Child []byte
	// Line is as near as can be to what the program wrote.
	Line []byte
}

// wrappers are the supervisors that do so. Their records can stand inside any framing.
var wrappers = [...]struct {
	firstByte byte
	unwrap    func(r *Reader, line []byte) (Wrapped, bool)
}{
	{firstByte: 't', unwrap: unwrapK0s},
	{firstByte: '2', unwrap: unwrapVcluster},
}

// Unwrap takes a line without its framing, which is not empty. The result is valid until the next call.
func (r *Reader) Unwrap(line []byte) (Wrapped, bool) {
	for i := range wrappers {
		if wrappers[i].firstByte == line[0] {
			return wrappers[i].unwrap(r, line)
		}
	}
	return Wrapped{}, false
}

// unwrapK0s reads `time="TIME" level=info msg="LINE" component=CHILD stream=stderr`.
// Older versions leave out the stream, and k0s names a component in records of its own too.
func unwrapK0s(r *Reader, line []byte) (Wrapped, bool) {
	if !scan.HasPrefix(line, `time="`) {
		return Wrapped{}, false
	}
	var message, child, stream []byte
	for len(line) > 0 {
		var pair record.Pair
		pair, line = record.CutPair(line)
		switch string(pair.Key) {
		case "msg":
			message = pair.Value
		case "component":
			child = pair.Value
		case "stream":
			stream = pair.Value
		}
	}
	if len(child) == 0 {
		return Wrapped{}, false
	}
	message = jsonscan.Unescape(&r.unwrapped, message)
	return Wrapped{Child: child, Line: message}, stream != nil || record.Starts(message) || record.StartsBare(message)
}

// unwrapVcluster reads "TIME\tINFO\tcommandwriter/FILE\tMESSAGE\t{FIELDS}". vcluster
// has taken the child's record apart, so it is put together again. The
// severity of a klog record is lost for good, and becomes info.
func unwrapVcluster(r *Reader, line []byte) (Wrapped, bool) {
	const stampLen = len("2026-03-10 09:00:01")
	if len(line) <= stampLen || line[stampLen] != '\t' {
		return Wrapped{}, false
	}
	at, dated := clock.Parse(line[:stampLen])
	_, rest, _ := scan.CutByte(line[stampLen+1:], '\t')
	caller, rest, _ := scan.CutByte(rest, '\t')
	message, object, _ := scan.CutLastByte(rest, '\t')
	if !dated || !scan.HasAnyPrefix(caller, "commandwriter/", "loghelper/") {
		return Wrapped{}, false
	}
	f := r.vclusterFields(object)
	r.unwrapped = scan.Recycle(r.unwrapped)
	switch {
	case f.location != nil:
		r.unwrapped = at.Time().AppendFormat(r.unwrapped, "I0102 15:04:05.000000")
		r.unwrapped = fmt.Appendf(r.unwrapped, "       1 %s] ", f.location)
		if len(r.attributes) > 0 {
			r.unwrapped = strconv.AppendQuote(r.unwrapped, string(message))
		} else {
			r.unwrapped = append(r.unwrapped, message...)
		}
	case f.level != nil:
		r.unwrapped = fmt.Appendf(r.unwrapped, `time="%s" level=%s msg=%q`, f.time, f.level, message)
	default:
		r.unwrapped = append(r.unwrapped, message...)
	}
	r.unwrapped = append(r.unwrapped, r.attributes...)
	return Wrapped{Child: f.child, Line: r.unwrapped}, len(f.child) > 0
}

// vclusterFields are the parts of the child's header. Only klog has a location, and only logrus a time and level.
type vclusterFields struct{ child, location, time, level []byte }

// vclusterFields puts all other fields in r.attributes, as pairs.
func (r *Reader) vclusterFields(object []byte) (f vclusterFields) {
	r.attributes = scan.Recycle(r.attributes)
	for o := jsonscan.NewObject(object); o.Next(); {
		switch key := string(o.Key); {
		case key == "component" && (f.child == nil || string(f.child) == "vcluster"):
			f.child = o.Value
		case key == "location" && f.location == nil:
			f.location = o.Value
		case key == "time" && f.location == nil:
			f.time = o.Value
		case key == "level" && f.location == nil:
			f.level = o.Value
		default:
			r.attributes = fmt.Appendf(r.attributes, ` %s="%s"`, o.Key, o.Value)
		}
	}
	return f
}
