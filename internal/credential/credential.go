// Package credential masks the passwords, tokens and keys in log text, and
// leaves the words around them, which explain the fault.
//
// It knows a credential by its place or its form: see the table of cues. Text
// may be a message or a raw line, at any depth of escaping, and may be cut short.
package credential

import (
	"bytes"
	"math/bits"
	"strconv"
)

// Masked stands in the place of a credential.
const Masked = "***"

// span is a range of the text. The zero value says that there is no credential.
type span struct{ from, to int }

// cue is text, in any letter case, near which there may be credentials.
type cue struct {
	text string
	// find takes the place of the cue.
	find func(text []byte, at span) span
}

// cues is never changed. It holds at most 64, a bit of cueIndex for each.
var cues = []cue{
	{"://", urlUserinfo},
	{"@tcp(", dsnPassword},
	{"@unix(", dsnPassword},
	{"invalid port ", echoOfPassword},
	{"invalid url escape ", echoOfPassword},
	{"?", queryValue},
	{"&amp;", queryValue},
	{"&", queryValue},
	{`\u0026`, queryValue},

	{"password", passwordValue},
	{"passwd", passwordValue},
	{"passphrase", passwordValue},
	{"pass", passValue},
	{"pwd", passwordValue},
	{"token", tokenUnlessEtcds},
	{"credential", tokenValue},
	{"credentials", tokenValue},
	{"secret", secretValue},
	{"key", keyValue},
	{"key-data", tokenValue},
	{`"auth`, tokenValue},
	{"authorization", authorizationHeader},
	{"cookie", cookieHeader},
	{"bearer ", bearerToken},
	{"basic ", basicToken},

	{"eyj", jsonWebToken},
	{"k10", k3sToken},
	{"k8s-aws-v1.", prefixedToken},
	{"sha256~", prefixedToken},
	{"ya29.", prefixedToken},
	{"hvs.", prefixedToken},
	{"ghp_", prefixedToken},
	{"ghs_", prefixedToken},
	{"github_pat_", prefixedToken},
	{"glpat-", prefixedToken},
	{"xoxb-", prefixedToken},
	{"sk_live_", prefixedToken},
	{"hooks.slack.com/services/", prefixedToken},
	{"private key-----", privateKey},

	{"command", commandList},
	{"cmd", commandList},
	{"[", decimalBytes},
	{"{0x", hexadecimalBytes},
	{`"data`, secretData},
	{`"stringdata`, secretData},
	{`k8s\`, storedObject},
	{"6b387300", encodedObject},
	{"azhzaa", encodedObject},
}

// cueSets has, for each of the first three bytes of a cue, the set of the cues that allow each value there.
// It lets text without a cue pass at three look-ups a byte; see BenchmarkMask.
type cueSets [3][256]uint64

// at returns the cues that text may start with.
func (s *cueSets) at(text []byte) uint64 { return s[0][text[0]] & s[1][text[1]] & s[2][text[2]] }

var cueIndex = indexCues()

func indexCues() *cueSets {
	var index cueSets
	for n, c := range cues {
		for place := range index {
			for value := range index[place] {
				if place >= len(c.text) || lower(byte(value)) == c.text[place] {
					index[place][value] |= 1 << n
				}
			}
		}
	}
	return &index
}

// Mask returns text with Masked in the place of each credential. It never
// changes text, and returns text itself if that holds none.
func Mask(text []byte) []byte {
	var masked []byte
	done := 0
	for at := 0; ; at++ {
		var candidates uint64
		at, candidates = nextCue(text, at)
		if candidates == 0 {
			break
		}
		found := findAt(text, at, candidates)
		if found.to <= max(found.from, done) {
			continue
		}
		if found.from >= done {
			masked = append(masked, text[done:found.from]...)
			masked = append(masked, Masked...)
		}
		done = found.to
		at = max(at, done-1)
	}
	if masked == nil {
		return text
	}
	return append(masked, text[done:]...)
}

// MaskString is Mask for a string.
func MaskString(text string) string { return string(Mask([]byte(text))) }

// MaskValue is Mask for the value of an attribute, whose name may say that all of it is a credential.
func MaskValue(name string, value []byte) []byte {
	if len(value) == 0 || !hasCue([]byte(name)) {
		return Mask(value)
	}
	pair := strconv.AppendQuote([]byte(name+"="), string(value))
	if endsWith(Mask(pair), `="`+Masked+`"`) {
		return []byte(Masked)
	}
	return Mask(value)
}

func hasCue(text []byte) bool {
	_, candidates := nextCue(text, 0)
	return candidates != 0
}

// nextCue returns the next place at which cues may start, and the set of those.
func nextCue(text []byte, from int) (at int, candidates uint64) {
	index := cueIndex
	rest := text[min(from, len(text)):]
	// Four places a turn take a fifth fewer instructions than one.
	for len(rest) >= 6 && index.at(rest)|index.at(rest[1:])|index.at(rest[2:])|index.at(rest[3:]) == 0 {
		rest = rest[4:]
	}
	for ; len(rest) >= 3; rest = rest[1:] {
		if candidates := index.at(rest); candidates != 0 {
			return len(text) - len(rest), candidates
		}
	}
	return len(text), 0
}

func findAt(text []byte, at int, candidates uint64) span {
	for ; candidates != 0; candidates &= candidates - 1 {
		c := &cues[bits.TrailingZeros64(candidates)]
		if !startsWith(text[at:], c.text) {
			continue
		}
		if found := c.find(text, span{at, at + len(c.text)}); found.to > found.from {
			return found
		}
	}
	return span{}
}

// startsWith ignores the letter case of text. prefix is in lower case.
func startsWith(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func endsWith(text []byte, suffix string) bool {
	return startsWith(text[max(len(text)-len(suffix), 0):], suffix)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// byteSet is a class of bytes.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

const (
	digitBytes        = "0123456789"
	alphanumericBytes = digitBytes + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// wordEndBytes end a word that may itself stand in a quoted string.
	wordEndBytes = " \t\r\n\"'`\\"
)

var (
	digits        = setOf(digitBytes)
	alphanumerics = setOf(alphanumericBytes)
	nameBytes     = setOf(alphanumericBytes + "_-.")
	wordEnds      = setOf(wordEndBytes)
)

// skip returns the end of the run of members that starts at from.
func (s *byteSet) skip(text []byte, from int) int {
	for from < len(text) && s[text[from]] {
		from++
	}
	return from
}

// next returns the place of the next member, or the end of the text.
func (s *byteSet) next(text []byte, from int) int {
	for from < len(text) && !s[text[from]] {
		from++
	}
	return from
}

// reach bounds each search that may find nothing, so that no text takes quadratic time.
const reach = 512

// ahead cuts text a reach after a place, and behind returns the reach before it.
func ahead(text []byte, at int) []byte  { return text[:min(len(text), at+reach)] }
func behind(text []byte, at int) []byte { return text[max(at-reach, 0):at] }

// until returns the span up to a closing text, or to the end if that was cut off.
func until(text []byte, from int, closing string) span {
	inside, _, _ := bytes.Cut(text[from:], []byte(closing))
	return span{from, from + len(inside)}
}
