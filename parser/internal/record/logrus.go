package record

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

func startsLikeLogrus(line []byte) bool { return scan.HasPrefix(line, `time="2`) }

// decodeLogrus reads `time="TIME" level=LEVEL msg="TEXT" ATTRIBUTES`, which logrus writes to a file or a pipe.
func decodeLogrus(r *Record, line []byte) Result {
	stamp, rest := CutPair(line)
	level, rest := CutPair(rest)
	if string(level.Key) != "level" {
		return NotARecord
	}
	r.Reset(Logrus, severityOfLevel(level.Value), nil)
	r.Stamp = clock.ISOStamp(stamp.Value)
	r.Attributes = rest
	if message, attributes := CutPair(rest); string(message.Key) == "msg" {
		r.Message = message.Value
		r.Quoted = true
		r.Attributes = attributes
	}
	return Decoded
}

func startsLikeLogrusTerminal(line []byte) bool {
	return len(line) > len("INFO[0000]") && line[4] == '[' && scan.IsDigit(line[5]) &&
		scan.HasAnyPrefix(line, "INFO", "WARN", "ERRO", "FATA", "PANI", "DEBU", "TRAC")
}

// decodeLogrusTerminal reads `FATA[0012] TEXT  ATTRIBUTES`, which logrus writes to a
// terminal. The brackets hold the seconds since the start, or else the time.
func decodeLogrusTerminal(r *Record, line []byte) Result {
	stamp, text, found := scan.Cut(line[len("INFO["):], "] ")
	if !found {
		return NotARecord
	}
	severity := SeverityOfLetter(line[0])
	if line[0] == 'P' {
		severity = Fatal
	}
	// Nothing marks the end of the message, but a short one is padded with spaces.
	r.Reset(Logrus, severity, scan.TrimEnd(text))
	if message, attributes, padded := scan.Cut(r.Message, "  "); padded && scan.Contains(attributes, "=") {
		r.Message = message
		r.Attributes = attributes
	}
	if scan.Contains(stamp, ":") {
		r.Stamp = clock.ISOStamp(stamp)
	}
	return Decoded
}
