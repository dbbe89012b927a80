package credential

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// This file finds the value that follows a name such as DB_PASSWORD or --token. The name must end in
// its cue, so --token-auth-file is none. The same words stand in sentences ("get token: i/o timeout"),
// so how sure we must be of a value depends on what binds it to the name.

// binding is what stands between a name and its value.
type binding int

const (
	unbound binding = iota
	// assigned is NAME=VALUE or "NAME": VALUE.
	assigned
	// field is NAME:VALUE, as Go prints a struct.
	field
	// loose is NAME: VALUE or NAME VALUE, which may be a sentence.
	loose
)

const closingPunctuation = ",;:.)]}"

var (
	// assignment is any but a bare "=". The last form leads from the name of an environment variable to its value.
	assignment = regexp.MustCompile(`^(?:%3[Dd]| = |\\*["'](?::| =>) ?|(?:\\*")?,? ?(?:\\*")?[Vv]alue(?:\\*")?: ?)`)
	// nameEnding may follow the cue, as in PASSWORD_2.
	nameEnding = regexp.MustCompile(`^(?:_?\d+|_VALUE)`)
	// valueInWords leads from a name to its value in a sentence.
	valueInWords = regexp.MustCompile(`^\\*["']? (?:with value|has value|(?:is )?set to) `)
	// nextArgument leads from a flag to its value in a list of strings.
	nextArgument = regexp.MustCompile(`^\\*"[, ] ?`)
	// listStart opens the values of a header.
	listStart = regexp.MustCompile(`^(?:\[\]string\{|\[)`)
	// objectName is NAMESPACE/NAME.
	objectName = regexp.MustCompile(`^[a-z0-9-]+/[a-z0-9.-]+$`)
	// partOfSentence is a Go type, an aside, a URL, an API's version, or the start of an error, such as "oauth2:".
	partOfSentence = regexp.MustCompile(`^[*(]|://|/v\d\w*$|:$`)
	filePath       = regexp.MustCompile(`^(/[\w.-]+){2,}$`)

	backslashes = setOf(`\`)
	valueEnds   = setOf(" \t\r\n\"`\\")
	fieldEnds   = setOf(wordEndBytes + ",")
	symbols     = setOf(digitBytes + "!#$%&*+@^")
)

// bindingAt returns the binding that follows a name, and where the value starts.
func bindingAt(text []byte, name span) (binding, int) {
	const longestBinding = 40
	if name.to < len(text) && nameBytes[text[name.to]] {
		name.to, _ = after(text, name, nameEnding)
	}
	rest := text[name.to:min(len(text), name.to+longestBinding)]
	if len(rest) < 2 || nameBytes[rest[0]] {
		return unbound, 0
	}
	if rest[0] == '=' {
		return assigned, name.to + 1
	}
	if match := assignment.Find(rest); match != nil {
		// `secret "db-password": not found` quotes a name in a sentence.
		if endsWith(match, `": `) && !isQuote(text, name.to+len(match)) {
			return unbound, 0
		}
		if endsWith(match, "value:") {
			return field, name.to + len(match)
		}
		return assigned, name.to + len(match)
	}
	before := behind(text, name.from)
	for len(before) > 0 && nameBytes[before[len(before)-1]] {
		before = before[:len(before)-1]
		name.from--
	}
	isFlag := startsWith(text[name.from:], "--")
	isVariableOrHeader := bytes.IndexByte(text[name.from:name.to], '_') >= 0 || startsWith(text[name.from:], "x-")
	switch {
	case isVariableOrHeader && valueInWords.Match(rest):
		return assigned, name.to + len(valueInWords.Find(rest))
	case isVariableOrHeader && startsWith(rest, ": ") && valueEnds.next(rest, 2) >= 2+shortestLikely:
		return assigned, name.to + 2
	case isFlag && nextArgument.Match(rest):
		return assigned, name.to + len(nextArgument.Find(rest))
	case rest[0] == ' ':
		return loose, name.to + 1
	case startsWith(rest, ": "):
		return loose, name.to + 2
	case rest[0] == ':' && !endsWith(before, ":") && !endsWith(before, "/"):
		// Otherwise it is a part of a name, as in system:serviceaccount:token:reader.
		return field, name.to + 1
	default:
		return unbound, 0
	}
}

// valueOf returns what is bound to a name. isLikely judges a word that may as well be part of a sentence.
func valueOf(text []byte, name span, isLikely func(text []byte, word span) bool) span {
	bound, from := bindingAt(text, name)
	if bound == unbound {
		return span{}
	}
	if inside, ok := quoted(text, from); ok {
		if bound == loose && inside.to-inside.from < shortestLikely {
			return span{}
		}
		return inside
	}
	if bound == loose && !isLikely(text, span{from, valueEnds.next(ahead(text, from), from)}) {
		return span{}
	}
	if start, isList := after(text, span{to: from}, listStart); isList && bound != loose {
		return bracketed(text, start)
	}
	isNested := from < len(text) && strings.IndexByte("{[<", text[from]) >= 0 || startsWith(text[from:], "(*")
	if isNested {
		return span{}
	}
	ends := valueEnds
	if bound == field {
		ends = fieldEnds
	}
	value := bytes.TrimRight(text[from:ends.next(text, from)], closingPunctuation)
	isPort := bound == field && digits.skip(value, 0) == len(value)
	if isPort || slices.Contains([]string{"true", "false", "nil", "null"}, string(value)) {
		return span{}
	}
	return span{from, from + len(value)}
}

func isQuote(text []byte, at int) bool {
	at = backslashes.skip(text, at)
	return at < len(text) && (text[at] == '"' || text[at] == '\'')
}

// quoted returns the inside of the string that opens at from. It closes at the same quote with the same escaping.
func quoted(text []byte, from int) (inside span, ok bool) {
	if !isQuote(text, from) {
		return span{}, false
	}
	start := backslashes.skip(text, from) + 1
	quote := text[from:start]
	if startsWith(text[start:], " ") {
		// The quote closes the string that the name stands in.
		return span{}, true
	}
	for end := start; end < len(text); end++ {
		if bytes.HasPrefix(text[end:], quote) && text[end-1] != '\\' {
			return span{start, end}, true
		}
	}
	return span{start, len(text)}, true
}

const shortestLikely = 6

// looksRandom is true of a word with letters and also digits or symbols.
func looksRandom(text []byte, word span) bool {
	value := bytes.TrimRight(text[word.from:word.to], ",;.)]}")
	isMixed := symbols.next(value, 0) < len(value) && bytes.ContainsFunc(value, isLetter)
	return isMixed && len(value) >= shortestLikely && !partOfSentence.Match(value) && !filePath.Match(value)
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// looksLikePassword also takes a plain word after a flag, or one that ends its line after a colon, as in YAML.
func looksLikePassword(text []byte, word span) bool {
	before := text[:word.from]
	endsLine := word.to == len(text) || text[word.to] != ' '
	isSet := endsWith(before, "--password ") || endsWith(before, ": ") && endsLine
	return isSet && word.to-word.from >= shortestLikely || looksRandom(text, word)
}

func passwordValue(text []byte, at span) span { return valueOf(text, at, looksLikePassword) }
func tokenValue(text []byte, at span) span    { return valueOf(text, at, looksRandom) }

// passValue takes DB_PASS and pass=, but neither bypass nor the verb.
func passValue(text []byte, at span) span {
	if bound, _ := bindingAt(text, at); bound == loose || !startsWord(text, at.from) {
		return span{}
	}
	return tokenValue(text, at)
}

// tokenUnlessEtcds leaves etcd's --initial-cluster-token, which only tells clusters apart.
func tokenUnlessEtcds(text []byte, at span) span {
	if endsWith(text[:at.from], "initial-cluster-") {
		return span{}
	}
	return tokenValue(text, at)
}

// secretValue leaves the name of a Secret, which stands in a sentence or has its namespace.
func secretValue(text []byte, at span) span {
	isWordOfItsOwn := at.from == 0 || !nameBytes[text[at.from-1]]
	if bound, _ := bindingAt(text, at); bound == loose && isWordOfItsOwn {
		return span{}
	}
	found := tokenValue(text, at)
	if objectName.Match(text[found.from:found.to]) {
		return span{}
	}
	return found
}

// secretKeys are the words before "key" that make it a credential. Most keys are those of objects, maps and labels.
var secretKeys = []string{
	"api", "app", "access", "account", "auth", "certificate", "client", "encryption", "license", "master", "private", "secret",
	"shared", "signing",
}

// keyValue leaves the path of a key's file.
func keyValue(text []byte, at span) span {
	before := bytes.TrimRight(behind(text, at.from), "_- ")
	isVariable := bytes.HasSuffix(text[:at.to], []byte("_KEY"))
	if !isVariable && !slices.ContainsFunc(secretKeys, func(word string) bool { return endsWith(before, word) }) {
		return span{}
	}
	found := tokenValue(text, at)
	if filePath.Match(text[found.from:found.to]) {
		return span{}
	}
	return found
}
