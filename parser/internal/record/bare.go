package record

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// StartsBare reports whether a line is what the Go runtime or a program's main
// function prints, with no header, as the process ends. Any program could have.
func StartsBare(line []byte) bool {
	return scan.HasAnyPrefix(line, "panic: ", "fatal error: ", "Error: ") || IsFlagError(line)
}

// IsFlagError recognizes the words in which Kubernetes and etcd refuse their command line.
func IsFlagError(line []byte) bool {
	return scan.HasAnyPrefix(line,
		"Error: unknown flag: ", "Error: unknown shorthand flag: ", "Error: bad flag syntax: ", "Error: flag needs an argument: ",
		`Error: invalid argument "`, "flag provided but not defined: ",
	) || scan.HasPrefix(line, `invalid value "`) && scan.Contains(line, `" for flag -`)
}

// decodeBare takes the whole line as the message.
func decodeBare(r *Record, line []byte) Result {
	r.Reset(Bare, Fatal, line)
	return Decoded
}

// IsAside recognizes lines that a component prints between its records and that say
// nothing to a rule: Go's stack traces, and notices of libraries that use Go's own logger.
func IsAside(line []byte) bool {
	word, _, _ := scan.CutByte(line, ' ')
	isCall := scan.Contains(word, "(") && scan.HasSuffix(line, ")")
	isSourceLine := scan.Contains(word, ".go:") || scan.Contains(word, ".s:")
	isStandardLog := len(word) == len("2026/12/25") && word[4] == '/' && word[7] == '/' && scan.Contains(line, " [core] ")
	return isCall || isSourceLine || isStandardLog || scan.HasAnyPrefix(line, "goroutine ", "created by ", "Flag --")
}
