package input

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// lookalike is something that gets taken for a log.
type lookalike struct {
	pattern *regexp.Regexp
	what    string
}

var (
	emptyText   = regexp.MustCompile(`\A\s*\z`)
	legacyAudit = regexp.MustCompile(`\A\S+ AUDIT: id=`)
	fetchError  = regexp.MustCompile(`\A\W{0,3}(Error from server|error: |Unable to connect|The connection to the server|` +
		`unable to retrieve container logs|failed to try resolving symlinks|previous terminated container)`)
)

// The first match wins.
var lookalikes = []lookalike{
	{pattern: emptyText, what: "an empty file"},
	{pattern: fetchError, what: "the error message of the command that was to fetch the log"},
	{pattern: legacyAudit, what: "an audit log in the legacy text format; set --audit-log-format=json on kube-apiserver"},
	{pattern: regexp.MustCompile(`(?m)^-- No entries --`), what: "an empty journal"},
	{pattern: regexp.MustCompile(`(?m)^# (HELP|TYPE) `), what: "Prometheus metrics"},
	{
		pattern: regexp.MustCompile(`(?m)^__CURSOR=|^\s+MESSAGE=`),
		what:    "a journal in export or verbose form; save it with journalctl -o short-iso",
	},
	{pattern: regexp.MustCompile(`(?m)^(insertId|logName): `), what: "the YAML of gcloud logging read; run it with --format=json"},
	{pattern: regexp.MustCompile(`(?m)^EVENTS\t|\Aevents:\s`), what: "the text or YAML of the AWS CLI; run it with --output json"},
	{pattern: regexp.MustCompile(`(?m)\A---\s|^\W{0,3}(apiVersion|kind|metadata):\s`), what: "YAML"},
	{pattern: regexp.MustCompile(`(?i)\A\W*<(!doctype|html|\?xml)`), what: "HTML or XML; save the raw log"},
	{pattern: regexp.MustCompile(`\A\s*(\{\s*"|\[\s*\{)`), what: "JSON, but not that of a log or of a known export"},
	{
		pattern: regexp.MustCompile(`\A"?(@timestamp|@logStream|TimeGenerated)\b`),
		what:    "an export without the column of the log lines, such as @message, Message or log_s",
	},
}

// describe completes "it looks like".
func describe(head []byte) string {
	switch {
	case scan.HasPrefix(head, "LPKSHHRH"):
		return "a binary journal; pipe it through journalctl --file"
	case scan.HasPrefix(head, "7z\xbc\xaf"), scan.HasPrefix(head, "Rar!\x1a"), scan.HasPrefix(head, "\x04\x22\x4d\x18"):
		return "a binary 7z, RAR or LZ4 file; unpack it first"
	case isBinary(head):
		return "a binary file, or UTF-16 with no byte order mark; convert that with iconv"
	}
	start := head[:min(len(head), bufferSize/4)]
	for _, l := range lookalikes {
		if l.pattern.Match(start) {
			return l.what
		}
	}
	if parser.IndexKlogHeader(start) > 0 || bytes.Contains(start, []byte("audit.k8s.io/v1")) {
		return "log lines inside a prefix, quotes or columns of an unknown form; save the bare lines, or export them as JSON"
	}
	return "text of some other kind"
}

// isAbsentLog reports whether a file only stands where a container had no log to give.
func isAbsentLog(head []byte) bool {
	return emptyText.Match(head) || fetchError.Match(head)
}

func isBinary(head []byte) bool {
	head = head[:min(len(head), bufferSize)]
	odd := 0
	for _, r := range string(head) {
		if r == utf8.RuneError || r < '\a' {
			odd++
		}
	}
	return bytes.IndexByte(head, 0) >= 0 || odd > len(head)/8
}
