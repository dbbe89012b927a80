package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// kind is what a name stands for, and the word that its stand-in starts with.
type kind string

const (
	address   kind = "address"
	loopback  kind = "loopback"
	host      kind = "host"
	user      kind = "user"
	namespace kind = "namespace"
	object    kind = "name"
	webhook   kind = "webhook"
	file      kind = "file"
)

// standIns holds the names to hide.
type standIns struct {
	byName map[string]string
	counts map[kind]int
	issued map[string]bool
	// longest is the length of the longest name.
	longest int
}

func newStandIns() *standIns {
	return &standIns{byName: map[string]string{}, counts: map[kind]int{}, issued: map[string]bool{}}
}

// hide gives a name its stand-in, unless it has one or is no secret.
func (s *standIns) hide(k kind, name string) {
	if s.byName[name] == "" && !s.issued[name] && !isPublic(name) {
		s.byName[name] = s.issue(k)
		s.longest = max(s.longest, len(name))
	}
}

func (s *standIns) issue(k kind) string {
	s.counts[k]++
	standIn := fmt.Sprintf("%s-%d", k, s.counts[k])
	s.issued[standIn] = true
	return standIn
}

// ownName matches a name of Kubernetes' own, which stays whole even if a word of it is also a name to hide.
var ownName = regexp.MustCompile(`^` + ownNames + `\b`)

const ownNames = `kube-(system|public|node-lease|apiserver|scheduler|controller-manager|proxy|dns)`

// publicName is what every cluster has, and words that a place for a name can also hold.
var publicName = regexp.MustCompile(`^(.?|\d+|` + ownNames + `|` +
	`([a-z0-9.-]+\.)?(k8s|kubernetes|etcd)\.io|[a-z]+\.(apps|batch|policy|autoscaling)|kubernetes\.default(\.svc(\.cluster\.local)?)?)$`)

func isPublic(name string) bool {
	return publicName.MatchString(name) || slices.Contains([]string{
		"default", "kubernetes", "etcd", "apiserver", "localhost", "unknown", "other", "unauthenticated", "status", "nil",
	}, name)
}

// replace takes the longest name that starts at each word. A name must not be
// part of a longer word, but a node's is part of its pods' names, after a hyphen.
func (s *standIns) replace(text string) string {
	var out strings.Builder
	for start := 0; start < len(text); {
		name := s.nameAt(text, start)
		if name == "" {
			out.WriteByte(text[start])
			start++
			continue
		}
		out.WriteString(s.replacementOf(name))
		start += len(name)
	}
	return out.String()
}

// replacementOf leaves alone a stand-in, since parts of a report share their text, and a name that every cluster has.
func (s *standIns) replacementOf(name string) string { return cmp.Or(s.byName[name], name) }

func (s *standIns) nameAt(text string, start int) string {
	const longestStandIn = len("namespace-1000000")
	if start > 0 && isWordByte(text[start-1]) && !followsEscape(text[:start]) {
		return ""
	}
	shortest := len(ownName.FindString(text[start:]))
	for end := min(len(text), start+max(s.longest, longestStandIn)); end > start+shortest; end-- {
		if end < len(text) && isWordByte(text[end]) {
			continue
		}
		if name := text[start:end]; s.byName[name] != "" || s.issued[name] {
			return name
		}
	}
	return text[start : start+shortest]
}

func isWordByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// followsEscape reports whether text ends in an escape of a URL, such as %3D, or of a string, such as \n.
func followsEscape(text string) bool {
	n := len(text)
	return n >= 3 && text[n-3] == '%' || n >= 2 && text[n-2] == '\\'
}
