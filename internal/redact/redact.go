// Package redact replaces the names and addresses from a log with stand-ins,
// so that a report can be shown in public.
//
// It does not look for names. It replaces every word that is not known to be
// harmless, so a name in a place that nobody foresaw is hidden too. Give it
// each value from a log once, and never the report's own words.
package redact

import (
	"fmt"
	"net/netip"
	"strings"
)

// Redactor gives each name one stand-in, whichever method meets it. Stand-ins are numbered, not hashed,
// because a hash of an address can be reversed by trying them all. A stand-in says what its name was
// first met as, so give the nodes before any text. A nil Redactor returns its input.
type Redactor struct {
	standIns map[string]string
	counts   map[kind]int
}

// New returns a Redactor that has met no name.
func New() *Redactor { return &Redactor{standIns: map[string]string{}, counts: map[kind]int{}} }

// kind is what a name stands for, and the word that its stand-in starts with.
type kind string

const (
	address   kind = "address"
	loopback  kind = "loopback"
	id        kind = "id"
	host      kind = "host"
	user      kind = "user"
	client    kind = "client"
	namespace kind = "namespace"
	webhook   kind = "webhook"
	file      kind = "file"
	anyName   kind = "name"
)

// Node takes the name of a node, a host or an etcd member.
func (r *Redactor) Node(name string) string { return r.names(name, host) }

// User keeps the users that Kubernetes itself has, and the form of the others: system:serviceaccount:namespace-1:user-2.
func (r *Redactor) User(name string) string { return r.names(name, user) }

// Client takes a client program's name, or its whole user agent.
func (r *Redactor) Client(agent string) string { return r.names(agent, client) }

// Webhook takes the name of a webhook.
func (r *Redactor) Webhook(name string) string { return r.names(name, webhook) }

// Namespace takes the name of a namespace.
func (r *Redactor) Namespace(name string) string { return r.names(name, namespace) }

// Address takes an IP address or a host, with or without a port.
func (r *Redactor) Address(text string) string { return r.names(text, host) }

// File takes a path. It keeps the folders apart, so the path of a folder still starts those of its files.
func (r *Redactor) File(path string) string { return r.names(path, file) }

// Subject takes any other name, or several: an object, NAMESPACE/NAME, a resource, an ID, a version or a URL.
func (r *Redactor) Subject(name string) string { return r.names(name, anyName) }

// names takes text in which no word is part of a sentence.
func (r *Redactor) names(text string, k kind) string {
	if r == nil {
		return text
	}
	return replaceWords(text, func(w word) string { return r.name(w.text, w.kindOr(k)) })
}

// name returns the stand-in of one word, or the word if every cluster has it.
func (r *Redactor) name(text string, k kind) string {
	if standIn, met := r.standIns[text]; met {
		return standIn
	}
	if strings.Contains(text, cutMark) {
		// What a cut has left of a name is not that name.
		return cutMark
	}
	if isPublic(text) || k == anyName && isIdentifier(text) {
		return text
	}
	if parsed, err := netip.ParseAddr(text); err == nil {
		return r.address(text, parsed)
	}
	if isEmail(text) {
		return r.issue(text, user)
	}
	if stem, extension, found := cutExtension(text); found {
		return r.name(stem, k) + extension
	}
	if first, rest, found := strings.Cut(text, "_"); found {
		return r.name(first, k) + "_" + r.name(rest, k)
	}
	if component, node, found := cutStaticPod(text); found && r.standIns[node] != "" {
		return component + r.standIns[node]
	}
	if randomID.MatchString(text) {
		return r.issue(text, id)
	}
	return r.issue(text, k)
}

func (r *Redactor) address(text string, parsed netip.Addr) string {
	switch {
	case parsed.IsUnspecified():
		return text
	case parsed.IsLoopback():
		return r.issue(text, loopback)
	default:
		return r.issue(text, address)
	}
}

func (r *Redactor) issue(name string, k kind) string {
	r.counts[k]++
	r.standIns[name] = fmt.Sprintf("%s-%d", k, r.counts[k])
	return r.standIns[name]
}
