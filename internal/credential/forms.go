package credential

import (
	"bytes"
	"encoding/base64"
	"regexp"
)

// This file finds the credentials that are known by their own form, or by that of the data around them.

var (
	tokenBytes   = setOf(alphanumericBytes + "_-.~+/=%")
	hexBytes     = setOf(digitBytes + "abcdef")
	decimalList  = setOf(digitBytes + " ,")
	headerEnds   = setOf("\r\n\"\\]")
	headerStart  = regexp.MustCompile(`^(?:\\*")?[:=] ?(?:\[\]string\{|\[)?(?:\\*")?`)
	scheme       = regexp.MustCompile(`^(?i:bearer|basic|token|negotiate|splunk|apikey) `)
	afterBearer  = regexp.MustCompile(`^(?i:tokens?|auth[a-z]*|realm|error|scheme|prefix|header|credentials?)\b`)
	commandStart = regexp.MustCompile(`^(?:\\*")?[:= ] ?(?:\[\]string\{|\[)`)
	dataStart    = regexp.MustCompile(`^\\*": ?\{`)
	objectStart  = regexp.MustCompile(`^\\*(?:x00|000|u0000)`)
)

// after returns where a pattern ends that follows a cue.
func after(text []byte, at span, pattern *regexp.Regexp) (end int, found bool) {
	const longestPattern = 32
	match := pattern.Find(text[at.to:min(len(text), at.to+longestPattern)])
	return at.to + len(match), match != nil
}

// tokenFrom returns the token that starts at from, without the full stop of its sentence.
func tokenFrom(text []byte, from int) span {
	return span{from, from + len(bytes.TrimRight(text[from:tokenBytes.skip(text, from)], "."))}
}

func authorizationHeader(text []byte, at span) span {
	from, isHeader := after(text, at, headerStart)
	// An audit event has the annotation apiserver.latency.k8s.io/authorization.
	if !isHeader || endsWith(text[:at.from], "/") {
		return span{}
	}
	if end, hasScheme := after(text, span{to: from}, scheme); hasScheme {
		return bearerToken(text, span{to: end})
	}
	return tokenValue(text, at)
}

func cookieHeader(text []byte, at span) span {
	from, isHeader := after(text, at, headerStart)
	if !isHeader || !startsWith(text[nameBytes.skip(text, from):], "=") {
		return span{}
	}
	return span{from, headerEnds.next(text, from)}
}

func bearerToken(text []byte, at span) span {
	if _, isSentence := after(text, at, afterBearer); isSentence {
		return span{}
	}
	if token := tokenFrom(text, at.to); token.to-token.from >= shortestLikely {
		return token
	}
	return span{}
}

// basicToken tells a token from the next word of a sentence by decoding it.
func basicToken(text []byte, at span) span {
	token := tokenFrom(text, at.to)
	decoded, err := base64.StdEncoding.AppendDecode(nil, text[token.from:token.to])
	if err != nil || !bytes.Contains(decoded, []byte(":")) {
		return span{}
	}
	return token
}

// startsWord is true after an escape too, such as %20 or \n.
func startsWord(text []byte, at int) bool {
	return at == 0 || !alphanumerics[text[at-1]] || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
}

// prefixedToken finds what follows the prefix by which an issuer marks its tokens.
func prefixedToken(text []byte, at span) span {
	if !startsWord(text, at.from) {
		return span{}
	}
	return longToken(text, at.to)
}

func longToken(text []byte, from int) span {
	const shortest = 16
	if token := tokenFrom(text, from); token.to-token.from >= shortest {
		return token
	}
	return span{}
}

// jsonWebToken finds JSON in base64, which is how such a token starts.
func jsonWebToken(text []byte, at span) span {
	if string(text[at.from:at.to]) != "eyJ" {
		return span{}
	}
	return prefixedToken(text, span{at.from, at.from})
}

// k3sToken finds the end of "K10HASH::USER:PASSWORD", by which a node joins k3s or RKE2.
func k3sToken(text []byte, at span) span {
	end := hexBytes.skip(text, at.to)
	if end-at.to < 32 || !startsWith(text[end:], "::") {
		return span{}
	}
	return span{end + 2, wordEnds.next(text, end)}
}

func privateKey(text []byte, at span) span {
	before := behind(text, at.from)
	if !startsWith(before[bytes.LastIndexByte(before, '-')+1:], "begin ") {
		return span{}
	}
	return until(text, at.to, "-----END")
}

// commandList finds the arguments of a command, any of which may be a password.
func commandList(text []byte, at span) span {
	from, isList := after(text, at, commandStart)
	if !isList {
		return span{}
	}
	return bracketed(text, from)
}

// secretData finds the data of a Secret in JSON, as an audit log may hold it.
func secretData(text []byte, at span) span {
	from, isObject := after(text, at, dataStart)
	if !isObject {
		return span{}
	}
	return bracketed(text, from)
}

// bracketed returns the inside of the bracket that opens just before from.
func bracketed(text []byte, from int) span {
	depth := 1
	for at := from; at < len(text); at++ {
		switch text[at] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"', '\\':
			if inside, ok := quoted(text, at); ok && inside.to > 0 {
				at = backslashes.skip(text, inside.to)
			}
		}
		if depth == 0 {
			return span{from, at}
		}
	}
	return span{from, len(text)}
}

// decimalBytes finds "[107 56 115 0 ...]", as kine logs an object in its SQL. A short list may be an address or ports.
func decimalBytes(text []byte, at span) span {
	const fewestBytes = 6
	end := decimalList.skip(text, at.to)
	count := 0
	for number := range bytes.FieldsSeq(text[at.to:end]) {
		if digits.skip(number, 0) > len("255") {
			return span{}
		}
		count++
	}
	if count < fewestBytes {
		return span{}
	}
	return span{at.to, end}
}

// hexadecimalBytes finds "[]byte{0x6b, 0x38}".
func hexadecimalBytes(text []byte, at span) span {
	if !endsWith(text[:at.from], "]byte") && !endsWith(text[:at.from], "]uint8") {
		return span{}
	}
	return until(text, at.from+1, "}")
}

// encodedObject finds an object as etcd stores it, by how its first bytes read in hexadecimal or base64.
func encodedObject(text []byte, at span) span {
	if !startsWord(text, at.from) && !endsWith(text[:at.from], "0x") {
		return span{}
	}
	return longToken(text, at.from)
}

// storedObject finds an object as etcd stores it, printed as a string. Nothing marks its end but that of the string.
func storedObject(text []byte, at span) span {
	if _, isObject := after(text, at, objectStart); !isObject {
		return span{}
	}
	opening := len(bytes.TrimRight(text[:max(at.from-1, 0)], `\`))
	if inside, ok := quoted(text, opening); ok {
		return inside
	}
	return span{at.from, len(text)}
}
