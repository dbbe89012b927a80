package framing

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// usualTimestampLen is that of nine in ten of containerd's timestamps. The others have lost trailing zeros.
const usualTimestampLen = len("2026-12-25T10:06:34.123456789Z")

func hasUsualTimestamp(line []byte) bool {
	return len(line) > usualTimestampLen && line[29] == 'Z' && line[30] == ' ' && line[28] > ' ' && line[19] == '.' && startsWithDate(line)
}

func startsWithDate(line []byte) bool {
	return line[13] == ':' && line[10] == 'T' && line[4] == '-' && scan.IsDigit(line[0])
}

// timestampLen returns the length of the RFC 3339 time that is the first word of line, or 0.
func timestampLen(line []byte) int {
	const shortest, longest = len("2026-12-25T10:06:34Z"), len("2026-12-25T10:06:34.123456789+01:00")
	if hasUsualTimestamp(line) {
		return usualTimestampLen
	}
	if len(line) < shortest || !startsWithDate(line) {
		return 0
	}
	for end := shortest; end <= longest; end++ {
		if end == len(line) || line[end] == ' ' || line[end] == '\t' {
			return end
		}
	}
	return 0
}

// cutTimestamp splits off an RFC 3339 time and the space after it. Without one, the stamp is nil.
func cutTimestamp(line []byte) (stamp, rest []byte) {
	if n := timestampLen(line); n > 0 {
		return line[:n], line[min(n+1, len(line)):]
	}
	return nil, line
}
