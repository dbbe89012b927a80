package credential

import "bytes"

var (
	userEnds     = setOf(wordEndBytes + ":/?#[")
	spaces       = setOf(" \t\r\n")
	stringEnds   = setOf("\"`\n")
	addressEnds  = setOf(" \t\r\n\"`")
	portEnds     = setOf(wordEndBytes + "/?#,;:)]}>")
	argumentEnds = setOf(" \t\r\n\"`\\&")
)

// urlUserinfo finds the password in "://USER:PASSWORD@", or the token in "://TOKEN@". A URL is often logged
// because its password has a character that no URL may have, so the password runs to the last "@".
func urlUserinfo(text []byte, at span) span {
	near := ahead(text, at.to)
	userEnd := userEnds.next(near, at.to)
	if userEnd+1 >= len(near) || near[userEnd] != ':' || isPort(near, userEnd+1, at) {
		return span{at.to, at.to + bytes.LastIndexByte(near[at.to:userEnd], '@')}
	}
	from := userEnd + 1
	wordEnd := addressEnds.next(near, from)
	if wordEnd == from {
		return span{}
	}
	if length := bytes.LastIndexByte(near[from:wordEnd], '@'); length >= 0 {
		return span{from, from + length}
	}
	if wordEnd == len(near) {
		// The text was cut, or the password is a long token.
		return until(text, from, "@")
	}
	// The password may hold a quote, or a space.
	end := max(spaces.next(near, from), stringEnds.next(near, from))
	return span{from, from + bytes.IndexByte(near[from:end], '@')}
}

// isPort tells a port from a password that starts with digits. An "@" further on can be part of a path, but not a database's.
func isPort(text []byte, from int, scheme span) bool {
	end := digits.skip(text, from)
	if end == from || end < len(text) && !portEnds[text[end]] {
		return false
	}
	isDatabase := endsWith(text[:scheme.from], "sql") || endsWith(text[:scheme.from], "postgres")
	return !isDatabase || bytes.IndexByte(text[end:addressEnds.next(text, end)], '@') < 0
}

// dsnPassword finds the password in MySQL's "USER:PASSWORD@tcp(HOST)".
func dsnPassword(text []byte, at span) span {
	word := behind(text, at.from)
	word = word[bytes.LastIndexAny(word, " \t\"`")+1:]
	if _, afterScheme, found := bytes.Cut(word, []byte("://")); found {
		word = afterScheme
	}
	_, password, _ := bytes.Cut(word, []byte(":"))
	return span{at.from - len(password), at.from}
}

// echoOfPassword finds the part of a password that Go quotes when it cannot parse the URL before it.
func echoOfPassword(text []byte, at span) span {
	if bytes.IndexByte(behind(text, at.from), '@') < 0 {
		return span{}
	}
	inside, _ := quoted(text, at.to)
	return inside
}

// queryValue finds the value of any parameter that is not known to be harmless, such as the command of an exec.
func queryValue(text []byte, at span) span {
	nameEnd := nameBytes.skip(text, at.to)
	if nameEnd == at.to || !startsWith(text[nameEnd:], "=") || isHarmlessParameter(text[at.to:nameEnd]) {
		return span{}
	}
	from := nameEnd + 1
	value := text[from:argumentEnds.next(text, from)]
	// The fields of a trace follow its URL with no space.
	value, _, _ = bytes.Cut(value, []byte(",user-agent:"))
	return span{from, from + len(bytes.TrimRight(value, closingPunctuation))}
}

// isHarmlessParameter knows those of the Kubernetes API, of the kubelet, of etcd's probes and of kine's databases.
func isHarmlessParameter(name []byte) bool {
	switch string(name) {
	case "timeout", "timeoutSeconds", "limit", "watch", "allowWatchBookmarks", "sendInitialEvents", "resourceVersion",
		"resourceVersionMatch", "labelSelector", "fieldSelector", "fieldManager", "fieldValidation", "force", "dryRun", "pretty",
		"propagationPolicy", "gracePeriodSeconds", "includeObject", "container", "stdin", "stdout", "stderr", "tty", "input",
		"output", "error", "follow", "previous", "tailLines", "limitBytes", "sinceSeconds", "sinceTime", "timestamps", "port", "ports",
		"verbose", "exclude", "serializable", "api-version", "sslmode", "connect_timeout", "tls", "cache", "mode",
		"_journal", "_busy_timeout", "_txlock":
		return true
	default:
		return false
	}
}
