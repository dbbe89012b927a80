package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// prefix is a way of writing each message after its time. Further lines of a message have no prefix.
type prefix struct {
	// pattern is the time and the character after it. 0 is any digit, and + is either sign.
	pattern string
	// timeAt is where the time starts in the pattern.
	timeAt int
	// cutWriter takes off what stands between the time and the message, and adds it to the record as labels.
	cutWriter func(r *record, rest []byte) (message []byte, found bool)
}

var prefixes = []prefix{
	// aws logs tail
	{pattern: "0000-00-00T00:00:00.000000+00:00 ", cutWriter: cutStream},
	{pattern: "0000-00-00T00:00:00+00:00 ", cutWriter: cutStream},
	// aws logs tail --format short
	{pattern: "0000-00-00T00:00:00 "},
	// CloudWatch's export to S3
	{pattern: "0000-00-00T00:00:00.000Z "},
	// logcli
	{pattern: "0000-00-00T00:00:00Z ", cutWriter: cutLabels},
	{pattern: "0000-00-00T00:00:00+00:00 ", cutWriter: cutLabels},
	// Fluentd's files, on disk or in S3
	{pattern: "0000-00-00T00:00:00Z\t", cutWriter: cutTag},
	{pattern: "0000-00-00T00:00:00+00:00\t", cutWriter: cutTag},
	// Grafana Explore, older and newer
	{pattern: "0000-00-00 00:00:00.000\t"},
	{pattern: "0000-00-00 00:00:00\t"},
	{pattern: "0000000000000\t0000-00-00T00:00:00.000Z\t", timeAt: len("0000000000000\t")},
}

func (p *prefix) fits(text []byte) bool {
	if len(text) < len(p.pattern) {
		return false
	}
	// Patterns differ at their ends, so most text is turned away at once.
	for i := len(p.pattern) - 1; i >= 0; i-- {
		c, want := text[i], p.pattern[i]
		matches := c == want || want == '0' && scan.IsDigit(c) || want == '+' && c == '-'
		if !matches {
			return false
		}
	}
	return true
}

// readPrefix makes a record of Loki's shape from a message that has a prefix, and reports whether it has one.
func (r *record) readPrefix(text []byte, line int64) bool {
	for i := range prefixes {
		p := &prefixes[i]
		if !p.fits(text) {
			continue
		}
		r.reset()
		message, found := text[len(p.pattern):], true
		if p.cutWriter != nil {
			message, found = p.cutWriter(r, message)
		}
		if found {
			r.addText("timestamp", text[p.timeAt:len(p.pattern)-1], line)
			r.addText("line", message, line)
			return true
		}
	}
	return false
}

// isSurelyPrefixed is for a line that readPrefix has read. Other logs start with a time too, so
// the message or the writer must look right as well.
func (r *record) isSurelyPrefixed() bool {
	message := r.find("line").data
	return parser.StartsRecord(message) || scan.HasAnyPrefix(message, "\t", " >") ||
		r.find("labels").data != nil || isEKSStream(r.get("log_stream"))
}

func startsWithPrefix(line, _ []byte) bool {
	var r record
	return r.readPrefix(line, 0) && r.isSurelyPrefixed()
}

var eksStreamID = regexp.MustCompile(`-[0-9a-f]{4,}$`)

// cutStream takes off the name of a CloudWatch stream.
func cutStream(r *record, rest []byte) (message []byte, found bool) {
	name, message, _ := scan.CutByte(rest, ' ')
	if len(name) == 0 || bytes.ContainsAny(name, `:"{`) {
		return nil, false
	}
	// In a journal the host stands here, and "PROGRAM[PID]:" or "PROGRAM:" follows.
	program, _, _ := scan.CutByte(message, ' ')
	if scan.HasSuffix(program, ":") && !parser.StartsRecord(message) && !eksStreamID.Match(name) {
		return nil, false
	}
	r.addText("log_stream", name, 0)
	return message, true
}

// cutTag takes off the tag before a record of Fluentd. That of a container's log ends in its path, with dots for slashes.
func cutTag(r *record, rest []byte) (message []byte, found bool) {
	tag, message, _ := scan.CutByte(rest, '\t')
	if _, name, isContainer := scan.Cut(tag, "var.log.containers."); isContainer {
		r.addText("filename", append([]byte("/var/log/containers/"), name...), 0)
	}
	return message, scan.HasPrefix(message, "{")
}

// cutLabels takes off the {name="value", ...} of a Loki stream.
func cutLabels(r *record, rest []byte) (message []byte, found bool) {
	r.addText("labels", []byte("{}"), 0)
	pairs, found := scan.CutPrefix(rest, "{")
	for found && !scan.HasPrefix(pairs, "}") {
		var name, value []byte
		name, pairs, found = scan.Cut(scan.TrimPrefix(pairs, ", "), `="`)
		found = found && !bytes.ContainsAny(name, `" `)
		value, pairs, _ = scan.CutQuoted(pairs)
		r.add(field{path: r.pathOf([]byte("labels"), name), data: value, escaped: true}, maxFieldDepth)
	}
	return bytes.TrimLeft(scan.TrimPrefix(pairs, "}"), " "), found && scan.HasPrefix(pairs, "} ")
}

// withoutColour takes out what `aws logs tail` and logcli write to a terminal.
func withoutColour(line []byte) []byte {
	if !scan.HasEscape(line) {
		return line
	}
	return scan.AppendPlain(nil, line)
}

func readPrefixed(l *level, r io.Reader) error {
	starts := func(text []byte) bool { return l.readPrefix(scan.TrimIndent(text), 0) }
	return readMessages(l, r, starts, func(message []byte, line int64) {
		l.readPrefix(scan.TrimIndent(message), line)
		l.unwrap()
	})
}

// readBare reads messages that have nothing around them, but newlines or tabs between them.
func readBare(l *level, r io.Reader) error {
	starts := func(text []byte) bool { return l.glancer.At(text, time.Time{}).StartsRecord }
	return readMessages(l, r, starts, func(page []byte, line int64) {
		for len(page) > 0 {
			var message []byte
			message, page = cutTabbed(page)
			l.bareLine(message, line)
		}
	})
}

// cutTabbed cuts text at the first tab that stands for a newline, since a record follows it.
func cutTabbed(text []byte) (message, rest []byte) {
	for i := 1; i < len(text); i++ {
		if text[i] == '\t' && text[i-1] != '\n' && parser.StartsRecord(text[i+1:]) {
			return text[:i], text[i+1:]
		}
	}
	return text, nil
}

// startsTabbed reports whether a line is several records with tabs between them.
func startsTabbed(line, _ []byte) bool {
	_, second := cutTabbed(line)
	_, third := cutTabbed(second)
	return parser.StartsRecord(line) && third != nil
}

// readMessages gives take each line that starts a message, together with the lines after it that do not.
func readMessages(l *level, r io.Reader, starts func([]byte) bool, take func(message []byte, line int64)) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxRecord)
	var message []byte
	var line, firstLine int64
	for line = 1; l.stop == nil && lines.Scan(); line++ {
		text := withoutColour(lines.Bytes())
		if !starts(text) {
			if firstLine > 0 && len(message) < MaxRecord {
				message = append(append(message, '\n'), text...)
			}
			continue
		}
		if firstLine > 0 {
			take(message, firstLine)
		}
		message = append(message[:0], text...)
		firstLine = line
	}
	if firstLine > 0 {
		take(message, firstLine)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", line, errTooLarge)
	}
	return lines.Err()
}
