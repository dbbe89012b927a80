package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// prefix is a shape in which each message follows its time. Further lines of a message have no prefix.
type prefix struct {
	// pattern is the time and the character after it; see fits.
	pattern string
	// timeAt is where the time starts in the pattern.
	timeAt int
	// cutWriter takes off what stands between the time and the message.
	cutWriter func(rest []byte) (w writer, message []byte, found bool)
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

// cutPrefix takes the prefix off a line. Other logs start with a time too, so unless the file is
// known to be an export, the writer or the message must look right as well.
func cutPrefix(line []byte, isExport bool, outer envelope) (message []byte, e envelope, found bool) {
	for i := range prefixes {
		p := &prefixes[i]
		if !fits(line, p.pattern) {
			continue
		}
		e = outer
		e.depth++
		e.time = field{data: line[p.timeAt : len(p.pattern)-1]}
		message = line[len(p.pattern):]
		if p.cutWriter != nil {
			e.writer, message, found = p.cutWriter(message)
			if !found {
				continue
			}
		}
		named := p.cutWriter != nil && (e.writer.stream == "" || isEKSStream(e.writer.stream))
		if isExport || named || startsRecord(message) || scan.HasAnyPrefix(message, "\t", " >") {
			return message, e, true
		}
	}
	return nil, envelope{}, false
}

// cutStream takes off the name of a CloudWatch stream.
func cutStream(rest []byte) (writer, []byte, bool) {
	name, message, _ := scan.CutByte(rest, ' ')
	if len(name) == 0 || bytes.ContainsAny(name, `:"{`) {
		return writer{}, nil, false
	}
	// In a journal the host stands here, and "PROGRAM[PID]:" or "PROGRAM:" follows.
	program, _, _ := scan.CutByte(message, ' ')
	if scan.HasSuffix(program, ":") && !scan.HasPrefix(program, "Trace[") && !eksStreamID.Match(name) {
		return writer{}, nil, false
	}
	return writer{stream: string(name)}, message, true
}

// cutTag takes off the tag before a record of Fluentd. That of a container's log ends in its path, with dots for slashes.
func cutTag(rest []byte) (writer, []byte, bool) {
	tag, message, _ := scan.CutByte(rest, '\t')
	var w writer
	if _, name, found := scan.Cut(tag, "var.log.containers."); found {
		w.file = "/var/log/containers/" + string(name)
	}
	return w, message, scan.HasPrefix(message, "{")
}

var (
	eksStreamID = regexp.MustCompile(`-[0-9a-f]{4,}$`)
	labelSet    = regexp.MustCompile(`^\{((?:\w+="(?:[^"\\]|\\.)*"(?:, )?)*)\} +`)
	label       = regexp.MustCompile(`(\w+)="((?:[^"\\]|\\.)*)"`)
	logcliPaths = labelsUnder("")
	colourCode  = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// cutLabels takes off the labels of a Loki stream.
func cutLabels(rest []byte) (writer, []byte, bool) {
	if !scan.HasPrefix(rest, "{") {
		return writer{}, nil, false
	}
	set := labelSet.FindSubmatch(rest)
	if set == nil {
		return writer{}, nil, false
	}
	r := newRecord(nil)
	for _, pair := range label.FindAllSubmatch(set[1], maxFields) {
		r.fields[string(pair[1])] = field{data: pair[2], escaped: true}
	}
	return logcliPaths.read(r, writer{}), rest[len(set[0]):], true
}

// withoutColour takes out what `aws logs tail` and logcli write to a terminal.
func withoutColour(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) < 0 {
		return line
	}
	return colourCode.ReplaceAll(line, nil)
}

// readText reads messages that each start with a prefix or, if bare is set, with a record.
func (d *decoder) readText(r io.Reader, bare bool, outer envelope) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxRecord)
	var message []byte
	var current envelope
	var number int64
	for lines.Scan() {
		number++
		line := withoutColour(lines.Bytes())
		start, e, found := cutPrefix(scan.TrimIndent(line), true, outer)
		if bare {
			start = line
			e = envelope{depth: 1}
			found = startsRecord(line) || journalHeader.Match(line)
		}
		if !found {
			if current.line > 0 && len(message) < MaxRecord {
				message = append(append(message, '\n'), line...)
			}
			continue
		}
		if err := d.message(message, current); err != nil {
			return err
		}
		message = append(message[:0], start...)
		current = e
		current.line = number
		// The time lies in the scanner's buffer.
		current.time.data = bytes.Clone(e.time.data)
	}
	if err := d.message(message, current); err != nil {
		return err
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number+1, errTooLarge)
	}
	return lines.Err()
}
