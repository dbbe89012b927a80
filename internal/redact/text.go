package redact

import (
	"slices"
	"strings"
)

// Text takes quoted log text. It keeps numbers, and the words that the control plane's own messages are
// made of. Where such a word stands as a value (in quotes, in a path, or after "key="), it is a name too.
func (r *Redactor) Text(text string) string {
	if r == nil {
		return text
	}
	// A quoted value is open while at least this much text follows.
	afterValue := len(text)
	valueKind := anyName
	return replaceWords(text, func(w word) string {
		if rest, opens := w.opensQuotedValue(); opens {
			afterValue = len(rest)
			valueKind = w.kindOr(anyName)
		}
		if isKey := strings.HasPrefix(w.rest, "="); isKey && isOfMessages(w.text) {
			return w.text
		}
		if len(w.rest) >= afterValue {
			return r.name(w.text, w.kindOr(valueKind))
		}
		if w.isValue() || r.isNamedAgain(w) || !isOfMessages(w.text) {
			return r.name(w.text, w.kindOr(anyName))
		}
		return w.text
	})
}

// opensQuotedValue reports whether the word is the first of a quoted value, and returns what follows
// the value. Several words in quotes are a message, unless the word before says otherwise.
func (w word) opensQuotedValue() (rest string, opens bool) {
	quote := w.gap[max(len(w.gap)-1, 0):]
	isApostrophe := w.gap == "'" && w.previous != ""
	if quote != `"` && quote != "'" && quote != "`" || isApostrophe || w.followsMessageKey() {
		return "", false
	}
	inside, rest, _ := strings.Cut(w.rest, quote)
	isJSONKey := inside == "" && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, ": ")
	_, isAnnounced := kindAfter[w.previous]
	isAnnounced = isAnnounced && !strings.ContainsAny(w.gap, ",;.")
	return rest, !isJSONKey && (isAnnounced || !strings.Contains(inside, " "))
}

// followsMessageKey is true of the first word in err="...", and the like.
func (w word) followsMessageKey() bool {
	return slices.Contains([]string{"err", "error", "msg", "message", "reason", "desc", "level"}, w.previous)
}

// afterNamespace are the words with which a sentence goes on after "namespace". Any other is the namespace's name.
var afterNamespace = strings.Fields("and because cannot controller deletion does for from has in is may must not of on or to was with")

// isValue reports whether the word is a part of a path, the value of a key, a namespace, or a host that is dialed.
func (w word) isValue() bool {
	if strings.HasSuffix(w.gap, "/") || strings.HasPrefix(w.rest, "/") || strings.Contains(w.gap, "%") {
		return true
	}
	if strings.HasSuffix(w.gap, "@") || strings.HasPrefix(w.rest, "@") {
		return true
	}
	if key := strings.TrimRight(w.gap, "[{("); strings.HasSuffix(key, "=") || strings.HasSuffix(key, ":") {
		return !w.followsMessageKey()
	}
	if w.gap == " " && w.previous == "namespace" {
		return !slices.Contains(afterNamespace, w.text)
	}
	isDialed := w.gap == " " && slices.Contains([]string{"lookup", "tcp", "udp"}, w.previous)
	return isDialed && (strings.HasPrefix(w.rest, ":") || strings.HasPrefix(w.rest, " on "))
}

// isNamedAgain is true of "storage" in "node storage", if that was met as a name.
func (r *Redactor) isNamedAgain(w word) bool {
	k, isAnnounced := kindAfter[w.previous]
	return isAnnounced && w.gap == " " && strings.HasPrefix(r.standIns[w.text], string(k))
}
