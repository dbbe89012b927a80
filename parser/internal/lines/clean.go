package lines

import (
	"bytes"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

const escape = 0x1b

// NeedsCleaning reports whether Clean could change a line of this text.
func NeedsCleaning(text []byte) bool { return bytes.IndexByte(text, escape) >= 0 }

// Clean appends line to dst without its terminal control sequences.
func Clean(dst, line []byte) []byte {
	for {
		before, sequence, found := bytes.Cut(line, []byte{escape, '['})
		dst = append(dst, before...)
		if !found {
			return dst
		}
		line = bytes.TrimLeft(sequence, "0123456789;:?")
		if len(line) > 0 && scan.IsLetter(line[0]) {
			line = line[1:]
		}
	}
}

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
