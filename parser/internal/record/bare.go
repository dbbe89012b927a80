package record

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

func startsLikeCrash(line []byte) bool { return scan.HasAnyPrefix(line, "panic: ", "fatal error: ") }

// decodeCrash reads what the Go runtime prints as it ends a process. The whole line is the message.
func decodeCrash(r *Record, line []byte) Result {
	r.Reset(Bare, Fatal, line)
	return Decoded
}
