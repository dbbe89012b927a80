package lines

import "github.com/kubelogexporter/kubelog_exporter/internal/scan"

// Trim removes what is no part of a line though it stands at either end. It keeps the indentation.
func Trim(line []byte) []byte {
	// Files that were joined can have a byte order mark on any line.
	line = scan.TrimPrefix(scan.TrimEnd(line), "\uFEFF")
	// A crash, or truncation under a writer that does not append, leaves a hole before the next line.
	for len(line) > 0 && line[0] == 0 {
		line = line[1:]
	}
	// A quotation in Markdown, or the bullets of `minikube logs`.
	if scan.HasAnyPrefix(line, "> ", "* ") {
		line = line[2:]
	}
	return line
}
