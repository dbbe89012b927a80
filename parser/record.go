package parser

import "bytes"

type recordFormat uint8

const (
	klogText recordFormat = iota
	klogJSON
	zapJSON
	capnslog
)

// record is one log call, whatever its format. Its slices are valid only
// while it is being parsed.
type record struct {
	format   recordFormat
	severity Severity
	// caller is "file.go:LINE", after a directory in JSON.
	caller []byte
	// message is still escaped if quoted is set. The prefixes of rules hold
	// nothing that is escaped, so most messages never need resolving.
	message []byte
	quoted  bool
	// wrapped is set if message is the error of an "Unhandled Error" record.
	wrapped bool
	// attributes are the key="value" pairs after a structured klog message, or
	// the whole JSON object.
	attributes []byte
}

func (r *record) file() []byte {
	name, _, _ := cutByte(r.caller[bytes.LastIndexByte(r.caller, '/')+1:], ':')
	return name
}

// rawAttribute returns a value that is still escaped, or nil.
func (r *record) rawAttribute(key string) []byte {
	if r.format == klogJSON || r.format == zapJSON {
		for o := newObject(r.attributes); o.next(); {
			if string(o.key) == key && (o.whole || key == "err") {
				return o.value
			}
		}
		return nil
	}
	for rest := r.attributes; len(rest) > 0; {
		var name, value []byte
		name, rest, _ = cutByte(trimIndent(rest), '=')
		complete := true
		if hasPrefix(rest, `"`) {
			value, rest, complete = cutQuoted(rest[1:])
		} else {
			value, rest, _ = cutByte(rest, ' ')
		}
		// The start of an error is worth having. The start of a name is not.
		if string(name) == key && (complete || key == "err") {
			return value
		}
	}
	return nil
}

// attr returns an attribute of the record. It is valid until the next call.
func (p *Parser) attr(r *record, key string) []byte {
	return unescape(&p.attribute, r.rawAttribute(key))
}

// resolve makes r.message plain text.
func (p *Parser) resolve(r *record) {
	if r.quoted {
		// Up to Kubernetes 1.26, a printf message in JSON keeps its newline.
		r.message, r.quoted = bytes.TrimSuffix(unescape(&p.message, r.message), []byte("\n")), false
	}
}

const (
	klogStampLen   = len("I1225 10:06:34.726946")
	klogMinuteLen  = len("1225 10:06:")
	unhandledError = "Unhandled Error"
)

// klogMessageAt returns where the message starts after the header
// "Lmmdd hh:mm:ss.uuuuuu PID file.go:LINE] ", or 0 if line has no such header.
func klogMessageAt(line []byte) int {
	if len(line) <= klogStampLen || !startsLikeKlog(line) || line[11] != ':' ||
		uint(twoDigits(line[1:])-1) > 11 || uint(twoDigits(line[3:])-1) > 30 || twoDigits(line[6:]) > 23 || twoDigits(line[9:]) > 59 {
		return 0
	}
	return klogMessageAfterMinute(line)
}

// klogMessageAfterMinute is klogMessageAt for a line that is known to be right up to the seconds.
func klogMessageAfterMinute(line []byte) int {
	const longestHeader = 160
	if line[klogStampLen] != ' ' || line[14] != '.' || twoDigits(line[12:]) > 60 {
		return 0
	}
	end := klogStampLen + bytes.IndexByte(line[klogStampLen:], ']')
	if end < klogStampLen || end > longestHeader || !isDigit(line[end-1]) {
		return 0
	}
	return min(end+len("] "), len(line))
}

func startsLikeKlog(line []byte) bool {
	return len(line) > 8 && line[5] == ' ' && line[8] == ':' && isDigit(line[1]) && isSeverityLetter(line[0])
}

func isSeverityLetter(c byte) bool { return c == 'I' || c == 'E' || c == 'W' || c == 'F' }

func (p *Parser) klogRecord(line []byte, indent int) bool {
	at := klogMessageAt(line)
	if at == 0 {
		if !startsLikeKlog(line) {
			return false
		}
		p.malformed(BadRecord)
		return true
	}
	p.klogRecordAt(line, at, indent)
	return true
}

// klogRecordAt parses a line with a valid header, whose message starts at this index.
func (p *Parser) klogRecordAt(line []byte, at, indent int) {
	p.closeBlock()
	r := &p.record
	r.format, r.severity, r.quoted, r.wrapped = klogText, severityOfLetter(line[0]), false, false
	r.caller, r.message, r.attributes = line[klogStampLen:at], line[at:], nil
	if len(r.message) > 0 && r.message[0] == '"' {
		r.message, r.attributes, _ = cutQuoted(r.message[1:])
		r.quoted = true
	}
	p.klogMessage(r, klogStamp, line[1:klogStampLen])
	if s := p.current; hasSuffix(line, "=<") {
		s.inValue, s.valueIndent = true, indent
		s.wantError = r.wrapped && hasSuffix(line, " err=<")
	}
}

func severityOfLetter(letter byte) Severity {
	switch letter {
	case 'W':
		return Warning
	case 'E':
		return Error
	case 'F', 'C':
		return Fatal
	default:
		return Info
	}
}

// klogMessage counts a klog record of either format and looks for its event.
func (p *Parser) klogMessage(r *record, format stampFormat, stamp []byte) {
	who := p.current.who
	if !who.named && who.component != APIServer {
		r.caller = trimEnd(r.caller)
		r.caller = r.caller[bytes.LastIndexByte(r.caller, ' ')+1:]
		who.inferFromRecord(r)
	}
	p.count(who.component, r.severity, format, stamp)
	if string(r.message) == unhandledError {
		r.message, r.wrapped = r.rawAttribute("err"), true
	}
	if !r.wrapped && p.openTrace(r) {
		return
	}
	p.applyRules(r)
}

// jsonRecord parses a record of klog's JSON format or of zap, which etcd and
// its client use. Only zap has a level.
func (p *Parser) jsonRecord(line []byte) bool {
	if head, isCut := trimPagerMark(line); isCut && !p.cut {
		p.cut = true
		defer func() { p.cut = false }()
		line = head
	}
	var stamp, level, logger []byte
	verbose := false
	r := &p.record
	*r = record{format: klogJSON, quoted: true, attributes: line}
	o := newObject(line)
	// The logger's own members come first, and win over attributes of the same name.
	for o.next() && r.message == nil {
		switch string(o.key) {
		case "ts":
			stamp = o.value
		case "level":
			level = o.value
		case "logger":
			logger = o.value
		case "caller":
			r.caller = o.value
		case "msg":
			r.message = o.value
		}
	}
	for more := level == nil && !o.closed; more && !verbose; more = o.next() {
		verbose = string(o.key) == "v"
	}
	if r.message == nil || stamp == nil || !p.cut && !hasSuffix(trimEnd(line), "}") {
		if !hasAnyPrefix(line, `{"ts":`, `{"level":`) {
			return false
		}
		p.malformed(BadRecord)
		return true
	}
	format := isoStamp
	if len(stamp) > 4 && isDigit(stamp[4]) {
		format = epochStamp
	}
	if level != nil {
		r.format, r.severity = zapJSON, severityOfLevel(level)
		p.etcdMessage(r, logger, format, stamp)
		return true
	}
	if !verbose && o.closed {
		r.severity = Error
	}
	p.closeBlock()
	p.klogMessage(r, format, stamp)
	return true
}

func severityOfLevel(level []byte) Severity {
	switch string(level) {
	case "warn", "warning":
		return Warning
	case "error":
		return Error
	case "dpanic", "panic", "fatal":
		return Fatal
	default:
		return Info
	}
}

// crashLine reads what the Go runtime prints as it ends a process. It has no time of its own.
func (p *Parser) crashLine(line []byte) bool {
	if !hasAnyPrefix(line, "panic: ", "fatal error: ") || p.current.who.component != APIServer || len(p.current.block.held) > 0 {
		return false
	}
	p.flushTally()
	p.record, p.tally.Component = record{message: line}, APIServer
	p.applyRules(&p.record)
	return true
}

const capnslogStampLen = len("2020-09-01 12:00:00.000000")

func isCapnslog(line []byte) bool {
	return len(line) > capnslogStampLen+len(" W | ") && line[4] == '-' && line[10] == ' ' && hasPrefix(line[capnslogStampLen+2:], " | ")
}

// capnslogRecord parses the two forms of etcd 3.4: "DATE TIME W | PKG: TEXT",
// and "raftDATE TIME INFO: TEXT".
func (p *Parser) capnslogRecord(line []byte) bool {
	const raftStampEnd = len("raft2020/09/01 12:00:00")
	r := &p.record
	var stamp []byte
	switch {
	case isCapnslog(line):
		stamp = line[:capnslogStampLen]
		*r = record{format: capnslog, severity: severityOfLetter(line[capnslogStampLen+1])}
		r.caller, r.message, _ = cut(line[capnslogStampLen+len(" W | "):], ": ")
	case len(line) > raftStampEnd+1 && hasPrefix(line, "raft2") && line[8] == '/':
		stamp = line[len("raft"):raftStampEnd]
		*r = record{format: capnslog, severity: severityOfLetter(line[raftStampEnd+1]), caller: line[:len("raft")]}
		_, r.message, _ = cut(line[raftStampEnd:], ": ")
	default:
		return false
	}
	p.etcdMessage(r, nil, isoStamp, stamp)
	return true
}

// etcdMessage counts a record of etcd or of its client, and looks for its
// event. The client writes past klog's lock, so an open block stays open.
func (p *Parser) etcdMessage(r *record, logger []byte, format stampFormat, stamp []byte) {
	who := p.current.who
	retry := hasPrefix(r.message, etcdClientRetry)
	client := retry || hasSuffix(logger, "client")
	p.clientLogs = p.clientLogs || retry
	first := !who.etcd && !client && (who.component == Etcd || isEtcdPackage(r.caller) || string(logger) == "raft")
	who.etcd = who.etcd || first
	component := who.component
	if who.etcd && !client {
		component = Etcd
	}
	p.count(component, r.severity, format, stamp)
	if component == Etcd && r.format == zapJSON && p.clock.frame == nil && len(stamp) > len("+0100") {
		// In a combined log this is the zone of the klog records too, which a short journal line does not give.
		p.clock.zone = parseZone(stamp[len(stamp)-len("+0100"):])
	}
	if first && r.format == zapJSON {
		p.emit(&TxnLogging{p.origin()})
	}
	p.applyRules(r)
}
