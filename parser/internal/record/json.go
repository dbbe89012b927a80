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

	// The logger's own members end with the message, unless a shipper or `jq -S` has changed their order.
	var own ownMembers
	o := jsonscan.NewObject(line)
	for r.Message == nil && o.Next() {
		own.take(r, &o)
	}
	r.members = o.Unread()
	lacksLevel := own.level == nil && clock.DatedStamp(own.stamp).Format != clock.Epoch
	if own.stamp == nil || own.sawOther || lacksLevel || r.Caller == nil {
		r.members = line[1:]
		for o.Next() {
			own.take(r, &o)
		}
	}
	complete := r.Cut || scan.HasSuffix(scan.TrimEnd(line), "}")
	if r.Message == nil || own.stamp == nil || !complete {
		// A log shipper may have put an audit event's members in another order.
		if decodeAudit(r, line) == Decoded {
			return Decoded
		}
		if r.Message != nil && complete && scan.HasPrefix(line, `{"level":`) {
			r.Format = Zap
			r.Severity = severityOfLevel(own.level)
			return Undated
		}
		if scan.HasAnyPrefix(line, `{"ts":`, `{"level":`) {
			return Damaged
		}
		return NotARecord
	}
	r.Stamp = clock.DatedStamp(own.stamp)
	if own.level != nil {
		r.Format = Zap
		r.Severity = severityOfLevel(own.level)
		return Decoded
	}
	r.Severity = klogJSONSeverity(r.Members())
	r.unwrap()
	return Decoded
}

// ownMembers holds those of the logger's own members that a Record has no field for.
type ownMembers struct {
	stamp, level []byte
	sawOther     bool
}

// take keeps the first member of each name, since an attribute may have the same.
func (own *ownMembers) take(r *Record, o *jsonscan.Object) {
	var field *[]byte
	switch string(o.Key) {
	case "ts":
		field = &own.stamp
	case "level":
		field = &own.level
	case "logger":
		field = &r.Logger
	case "caller":
		field = &r.Caller
	case "msg":
		field = &r.Message
	default:
		own.sawOther = true
		return
	}
	if *field == nil {
		*field = o.Value
	}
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

// klogJSONSeverity looks for a verbosity. Every record but an error has
// one. A record that was cut before it could show that is no error.
func klogJSONSeverity(o jsonscan.Object) Severity {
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
