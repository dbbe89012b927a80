package redact

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

const (
	// name is that of an object or a host. quote opens or closes one, at any depth of escaping.
	name  = `[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?`
	quote = `\\*["']`
	// objectKey is NAMESPACE/NAME. A name of two letters is more likely a version or the "o" of "i/o".
	objectKey = `[a-z][a-z0-9-]+/[a-z][a-z0-9.-]+[a-z0-9]`
)

// place is where a message holds a name: in the first group of the pattern.
type place struct {
	pattern *regexp.Regexp
	learn   func(found string, names *standIns)
}

func placeOf(pattern string, learn func(string, *standIns)) place {
	return place{pattern: regexp.MustCompile(pattern), learn: learn}
}

func as(k kind) func(string, *standIns) {
	return func(found string, names *standIns) { names.hide(k, found) }
}

// places is never changed. A name takes its kind from the first place that it is found in.
var places = []place{
	placeOf(`(\b\d{1,3}(?:\.\d{1,3}){3}\b)`, learnAddress),
	placeOf(`((?i:[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*))`, learnAddress),
	placeOf(`([\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,})\b`, as(user)),
	placeOf(`\b(system:(?:serviceaccount|node|bootstrap):[\w.:-]*\w)`, learnUser),
	placeOf(`\b(?:[Uu]ser|[Uu]sername)[ =:]+`+quote+`([^"'\\]+)`, learnUser),
	placeOf(`\b((?:API )?[Gg]roup[ =:]+`+quote+`[^"'\\]+)`, learnGroup),
	placeOf(`\b(?:CN|OU?)=([\w.:@-]*\w)`, learnUser),
	placeOf(`/(?:home|Users)/(`+name+`)`, as(user)),
	placeOf(`\b(arn:aws[\w:/+=,.@-]*\w)`, as(user)),

	placeOf(`[Ww]ebhook `+quote+`([^"'\\]+)`, as(webhook)),
	placeOf(`\b[a-z0-9+]+://(?:[^/@\s"]*@)?(`+name+`)`, learnHost),
	placeOf(`\b[a-z0-9+]+://([^/@\s"]+)@`, as(user)),
	placeOf(`\b(?:lookup|dial tcp|ServerName:? ?`+quote+`|Addr:? ?`+quote+`) ?(`+name+`)(?::\d| on |: no such|`+quote+`)`, learnHost),
	placeOf(`\bvalid for ([^"]*?, not `+name+`)`, learnHosts),
	placeOf(`\b(?:etcd member|peer|[Mm]ember named) (`+name+`)`, learnMember),
	placeOf(`(?:^|[^\w.-])((?:[a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]*[a-z0-9])(?:$|[^\w(])`, learnDottedName),

	placeOf(`/apis?/((?:[\w.:%@-]+/?)+)`, learnAPIPath),
	placeOf(`(?:/registry/|/kubernetes\.io/|\bkey: ?\\*"?/)((?:[\w.:@-]+/?)+)`, learnStorageKey),
	placeOf(`\b(?:fieldSelector|labelSelector)=([^&\s"]+)`, learnSelector),
	placeOf(`\b(?:[Nn]amespaces?|ns)(?:[ =:]+`+quote+`|[=:])(`+name+`)`, as(namespace)),
	placeOf(`\b(?:[Nn]odes?|[Nn]odeName|[Hh]ost(?:name)?)(?:[ =:]+`+quote+`|[=:])(`+name+`)`, learnHost),
	placeOf(`\b(?:[Nn]ame|[Pp]od|[Ss]ervice|[Ss]ecret|key|lock|object|configuration)(?:[ =:]+`+quote+`|[=:])(`+name+`(?:/`+name+`)?)`, learnObject),
	placeOf(`\b(?:[Ll]ease|[Ll]ock|[Pp]od|[Ss]ervice|[Ee]ndpoints|[Ss]ecret|[Aa]ccount|[Dd]eployment|scheduling|for) (`+name+`/`+name+`)`, learnObject),
	placeOf(`(?:`+quote+`|\()(`+objectKey+`)(?:`+quote+`|\))`, learnObject),
	placeOf(`\((?:get|put|post|patch|delete) [a-z0-9.]+ (`+name+`)\)`, learnObject),
	// The kubelet's paths name a namespace, a pod and a container.
	placeOf(`/(?:containerLogs|exec|attach|portForward)/(`+objectKey+`(?:/`+name+`)?)`, learnObject),
	// The apiserver's errors read `pods "NAME" not found`, for every resource.
	placeOf(`\b[a-z.0-9]+(?:s|\.io|\.[a-z]+) `+quote+`([\w.:@/-]+)`+quote, learnObject),
	placeOf(`(?:Policy|binding) '([^']+)'`, as(object)),
}

func learnText(text string, names *standIns) {
	for _, p := range places {
		for _, match := range p.pattern.FindAllStringSubmatch(text, -1) {
			p.learn(match[1], names)
		}
	}
}

func learnAddress(text string, names *standIns) {
	for _, candidate := range []string{text, strings.TrimSuffix(text, ":"), strings.TrimPrefix(text, ":")} {
		parsed, err := netip.ParseAddr(candidate)
		switch {
		case err != nil || parsed.IsUnspecified():
		case parsed.IsLoopback():
			names.hide(loopback, candidate)
		default:
			names.hide(address, candidate)
		}
	}
}

func learnHost(text string, names *standIns) {
	learnAddress(text, names)
	names.hide(host, text)
}

// learnHosts takes "a, b, not c" from an error about a certificate.
func learnHosts(list string, names *standIns) {
	for one := range strings.SplitSeq(list, ", ") {
		learnHost(strings.TrimPrefix(one, "not "), names)
	}
}

// learnMember leaves out the words of a sentence that goes on without a name.
func learnMember(text string, names *standIns) {
	if !isSentenceWord(text) {
		names.hide(host, text)
	}
}

var sentenceWord = regexp.MustCompile(`^(a|an|the|is|was|has|had|and|or|of|to|for|from|that|with|could|did|does|in|on|at|by|` +
	`lost|found|left|[a-z]+(ed|ing)|URLs?|TLS|ports?|certificates?|connections?|traffic|handler)$`)

func isSentenceWord(word string) bool { return sentenceWord.MatchString(word) }

var fileExtension = regexp.MustCompile(`\.(go|log|gz|crt|key|pem|conf|ya?ml|json|sock|db|wal|snap|txt|node|md|tmp)$`)

func learnDottedName(text string, names *standIns) {
	if !fileExtension.MatchString(text) {
		names.hide(host, text)
	}
}

// learnGroup takes `group "NAME`. An API group is no group of users, and a private one is hidden as a dotted name.
func learnGroup(text string, names *standIns) {
	if !strings.HasPrefix(text, "API ") {
		learnUser(text[strings.LastIndexAny(text, `"'`)+1:], names)
	}
}

func learnObject(text string, names *standIns) {
	if strings.HasPrefix(text, "system:") {
		learnUser(text, names)
	} else if !strings.HasPrefix(text, "/") {
		learnPath(strings.Split(text, "/"), names)
	}
}

var apiVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// learnAPIPath takes "[GROUP/]VERSION/[namespaces/NAMESPACE/]RESOURCE/NAME/SUBRESOURCE".
func learnAPIPath(path string, names *standIns) {
	parts := strings.Split(strings.TrimRight(path, "/:."), "/")
	for len(parts) > 0 && !apiVersion.MatchString(parts[0]) {
		parts = parts[1:]
	}
	if len(parts) > 1 && parts[1] == "watch" {
		parts = parts[1:]
	}
	if len(parts) > 2 && parts[1] == "namespaces" {
		names.hide(namespace, parts[2])
		parts = parts[2:]
	}
	if len(parts) > 2 {
		names.hide(object, parts[2])
	}
}

// learnStorageKey takes "[GROUP/]RESOURCE/[NAMESPACE/]NAME".
func learnStorageKey(key string, names *standIns) {
	parts := strings.Split(strings.TrimRight(key, "/:."), "/")
	if parts[0] == "registry" {
		parts = parts[1:]
	}
	if len(parts) > 2 && (strings.Contains(parts[0], ".") || parts[0] == "services") {
		parts = parts[1:]
	}
	if len(parts) > 1 {
		learnPath(parts[1:], names)
	}
}

// learnSelector takes the values of "a=b,c=d", which is escaped for a URL.
func learnSelector(selector string, names *standIns) {
	plain, err := url.QueryUnescape(selector)
	if err != nil {
		plain = selector
	}
	for term := range strings.SplitSeq(plain, ",") {
		if at := strings.LastIndexByte(term, '='); at >= 0 {
			names.hide(object, term[at+1:])
		}
	}
}

// cutWords matches the place where a long message was shortened, with the word on each side.
var cutWords = regexp.MustCompile(`[^\s"]*…[^\s"]*`)

// widenCuts takes out what a cut has left of a name, a path or an address, since that could not be recognized.
func widenCuts(text string) string { return cutWords.ReplaceAllString(text, "…") }
