package redact

import (
	"net/netip"
	"regexp"
	"strings"
)

// cutMark stands where the report has shortened a long text.
const cutMark = "…"

// word is a run of letters and digits, with the dots, hyphens and underscores inside it, or an address.
type word struct {
	text string
	// previous is the word before, in lower case, and gap is what stands between the two.
	previous, gap string
	// rest is all that follows.
	rest string
}

// token matches an escape, which parts words, or an e-mail address, or a word. Any character outside ASCII counts as a letter.
var token = regexp.MustCompile(`(\\[nrt]|\\u00[0-7][0-9a-f]|%[2357][0-9A-F]|[“”])|` +
	`[\w.+-]+@[\w-]+(?:\.[\w-]+)+|` + letter + `+(?:[-._+~]+` + letter + `+)*`)

const letter = `[^\x00-/:-@\[-\x60{-\x7f“”]`

var mayBeIPv6 = regexp.MustCompile(`^[0-9a-fA-F]{0,4}:[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]*[0-9a-fA-F]`)

// replaceWords leaves only ASCII's punctuation and spaces as they are.
func replaceWords(text string, replace func(word) string) string {
	var out strings.Builder
	previous := ""
	for {
		start, end, found := nextWord(text)
		if !found {
			return out.String() + text
		}
		w := word{text: text[start:end], previous: previous, gap: text[:start], rest: text[end:]}
		out.WriteString(w.gap)
		out.WriteString(replace(w))
		previous = strings.ToLower(w.text)
		text = w.rest
	}
}

func nextWord(text string) (start, end int, found bool) {
	for {
		match := token.FindStringSubmatchIndex(text[end:])
		if match == nil {
			return 0, 0, false
		}
		start, end = end+match[0], end+match[1]
		if isEscape := match[2] >= 0; !isEscape {
			break
		}
	}
	from := start
	if strings.HasSuffix(text[:start], "::") {
		from -= len("::")
	}
	candidate := mayBeIPv6.FindString(text[from:])
	if _, err := netip.ParseAddr(candidate); err == nil && from+len(candidate) >= end {
		return from, from + len(candidate), true
	}
	return start, end, true
}

// kindAfter says what a name is by the word before it.
var kindAfter = map[string]kind{
	"user": user, "username": user, "users": user, "home": user, "cn": user,
	"namespace": namespace, "namespaces": namespace, "serviceaccount": namespace,
	"node": host, "nodes": host, "minions": host, "host": host, "member": host, "peer": host,
	"http": host, "https": host, "tcp": host, "udp": host, "lookup": host,
	"webhook": webhook,
	"name":    anyName, "value": anyName,
}

func (w word) kindOr(usual kind) kind {
	if k, found := kindAfter[w.previous]; found {
		return k
	}
	return usual
}
