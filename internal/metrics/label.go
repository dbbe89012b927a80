package metrics

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// CleanLabel makes log text fit for a label value: at most 253 bytes of valid
// UTF-8, cut between runes, with U+FFFD for anything that is not printable.
func CleanLabel(value string) string {
	const longest = 253
	if len(value) <= longest && wording.IsPrintableASCII(value) {
		return value
	}
	var clean strings.Builder
	for _, r := range value {
		if !unicode.IsPrint(r) {
			r = utf8.RuneError
		}
		if clean.Len()+utf8.RuneLen(r) > longest {
			break
		}
		clean.WriteRune(r)
	}
	return clean.String()
}
