package record

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

func startsLikeJSON(line []byte) bool { return scan.HasPrefix(line, "{") }

// decodeJSON reads a record of klog's JSON format or of zap. Only zap has a level.
func decodeJSON(r *Record, line []byte) Result {
	if !r.Cut {
		line, r.Cut = scan.TrimPagerMark(line)
	}
	r.Reset(KlogJSON, Info, nil)
	r.Quoted = true
	r.Attributes = line

	// The logger's own members end with the message, and win over attributes of the same name.
	var stamp, level []byte
	onlyOwn := true
	o := jsonscan.NewObject(line)
	for r.Message == nil && o.Next() {
		switch string(o.Key) {
		case "ts":
			stamp = o.Value
		case "level":
			level = o.Value
		case "logger":
			r.Logger = o.Value
		case "caller":
			r.Caller = o.Value
		case "msg":
			r.Message = o.Value
		default:
			onlyOwn = false
		}
	}
	r.members = line[1:]
	if onlyOwn {
		r.members = line[len(line)-o.Unread():]
	}
	complete := r.Cut || scan.HasSuffix(scan.TrimEnd(line), "}")
	if r.Message == nil || stamp == nil || !complete {
		// A log shipper may have put an audit event's members in another order.
		if decodeAudit(r, line) == Decoded {
			return Decoded
		}
		if scan.HasAnyPrefix(line, `{"ts":`, `{"level":`) {
			return Damaged
		}
		return NotARecord
	}
	r.Stamp = clock.DatedStamp(stamp)
	if level != nil {
		r.Format = Zap
		r.Severity = severityOfLevel(level)
		return Decoded
	}
	r.Severity = klogJSONSeverity(&o)
	r.unwrap()
	return Decoded
}

// Members walks the members of a JSON record. It may leave out the logger's own, which were read already.
func (r *Record) Members() jsonscan.Object { return jsonscan.Resume(r.members) }

func (r *Record) findMember(key string) (value []byte, whole bool) {
	o := r.Members()
	switch key {
	case "ts", "level", "logger", "caller", "msg":
		o = jsonscan.NewObject(r.Attributes)
	}
	for o.Next() {
		if string(o.Key) == key {
			return o.Value, o.Whole
		}
	}
	return nil, false
}

// klogJSONSeverity reads the members after the message. Every record but an
// error has a verbosity. One that was cut before it could show that is no error.
func klogJSONSeverity(o *jsonscan.Object) Severity {
	for o.Next() {
		if string(o.Key) == "v" {
			return Info
		}
	}
	if o.Closed {
		return Error
	}
	return Info
}
