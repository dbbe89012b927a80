package report

import "bytes"

// longestPattern is in bytes. Messages that agree this far are one pattern.
const longestPattern = 200

const wildcard = "*"

// appendMasked appends a message with a wildcard in place of each variable
// part: a word with a digit, a path or an address, and a word in quotes.
// Neighbouring parts share one wildcard, so that lists of any length agree.
func appendMasked(pattern, message []byte) []byte {
	start := len(pattern)
	afterWildcard := false
	for word := range bytes.FieldsSeq(message) {
		if len(pattern)-start >= longestPattern {
			break
		}
		kept, isVariable := constantPart(word)
		isBare := isVariable && len(kept) == 0
		if isBare && afterWildcard {
			continue
		}
		if len(pattern) > start {
			pattern = append(pattern, ' ')
		}
		pattern = append(pattern, kept...)
		if isVariable {
			pattern = append(pattern, wildcard...)
		}
		afterWildcard = isBare
	}
	return pattern[:min(len(pattern), start+longestPattern)]
}

// constantPart returns the whole of a constant word, the "key=" of an attribute, and otherwise nothing.
func constantPart(word []byte) (kept []byte, isVariable bool) {
	for i, c := range word {
		switch {
		case c == '=' && i > 0 && i+1 < len(word):
			return word[:i+1], true
		case c >= '0' && c <= '9', c == '/', c == '@':
			return nil, true
		}
	}
	if isQuoted(word) {
		return nil, true
	}
	return word, false
}

func isQuoted(word []byte) bool {
	word = bytes.TrimRight(word, ".,:;")
	if len(word) < 2 {
		return false
	}
	first := word[0]
	last := word[len(word)-1]
	return first == last && (first == '"' || first == '\'')
}
