package identity

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// Writer is what the lines of a log say about the program that wrote them. Any part may be empty.
type Writer struct {
	// Host is the node that a journal, a pod's prefix or an export names.
	Host string `json:"host,omitempty"`
	// Member is an etcd member's own ID, in hexadecimal as etcd logs it, and MemberName its --name.
	Member     string `json:"member,omitempty"`
	MemberName string `json:"member_name,omitempty"`
}

// Learn takes the parts that are set in later.
func (w *Writer) Learn(later Writer) {
	w.Host = cmp.Or(later.Host, w.Host)
	w.Member = cmp.Or(later.Member, w.Member)
	w.MemberName = cmp.Or(later.MemberName, w.MemberName)
}

// k3sSuffix is what k3s and RKE2 add to a host's name to name its member.
var k3sSuffix = regexp.MustCompile(`-[0-9a-f]{8}$`)

// memberNode returns the node that the member is named after, if it has a name.
func (w Writer) memberNode() string {
	if w.MemberName == "default" {
		return ""
	}
	return k3sSuffix.ReplaceAllString(strings.ToLower(w.MemberName), "")
}

// Log is all that is known of where one program ran.
type Log struct {
	Place
	Writer
	Component Component
	// First and Last are the times of its records, in any one unit.
	First, Last int64
}

// provenNode returns the node that more than a name chosen by a person shows, or nothing.
func (l *Log) provenNode() string {
	if l.Host == "" || strings.HasPrefix(l.Host, "localhost") {
		return strings.ToLower(l.Node)
	}
	return strings.ToLower(l.Host)
}

// MayBeSame compares the names of two nodes or members. It is true unless both are known and differ.
func MayBeSame(a, b string) bool { return a == b || a == "" || b == "" }

// Nodes returns the node of each log, or "" where nothing says. It takes all
// the logs at once, because one may tell the node of another. Their order does not matter.
func Nodes(logs []Log) []string {
	n := newNaming(logs)
	nodes := make([]string, len(logs))
	ofMember := map[string]string{}
	for i := range logs {
		log := &logs[i]
		nodes[i] = cmp.Or(log.provenNode(), n.nodeByPath(log, n.hints[i]))
		if log.Member != "" {
			ofMember[log.Member] = max(ofMember[log.Member], nodes[i])
		}
	}
	for i, log := range logs {
		nodes[i] = cmp.Or(nodes[i], ofMember[log.Member], log.memberNode())
	}
	unifySpellings(logs, nodes)
	return nodes
}

// naming is what a set of logs says about the names in their paths.
type naming struct {
	hints [][]hint
	// proven holds the nodes that a pod, a journal or a layout names. known
	// also holds those of members and of logs that ran side by side. Both go by shortName.
	proven, known map[string]bool
	// ofTree holds the node of each Place.Tree, or "" if the tree has several.
	ofTree map[string]string
}

func newNaming(logs []Log) *naming {
	n := &naming{hints: make([][]hint, len(logs)), proven: map[string]bool{}, known: map[string]bool{}, ofTree: map[string]string{}}
	for i, log := range logs {
		n.known[shortName(log.memberNode())] = true
		node := log.provenNode()
		if node == "" {
			n.hints[i] = log.hints()
			continue
		}
		n.proven[shortName(node)] = true
		n.known[shortName(node)] = true
		if other, isShared := n.ofTree[log.Tree]; isShared && shortName(other) != shortName(node) {
			node = ""
		}
		n.ofTree[log.Tree] = node
	}
	for i := range logs {
		if n.runsBesideAnother(logs, i) {
			n.known[shortName(n.hints[i][0].name)] = true
		}
	}
	return n
}

// runsBesideAnother reports whether another log of the component covers the same
// time under another name. The two are then of two machines, and the names tell them apart.
func (n *naming) runsBesideAnother(logs []Log, i int) bool {
	log := &logs[i]
	if len(n.hints[i]) == 0 || startsWithDigit(n.hints[i][0].name) || log.memberNode() != "" || log.Component == Unknown {
		return false
	}
	for j := range logs {
		other := &logs[j]
		isConcurrent := other.Component == log.Component && max(log.First, other.First) < min(log.Last, other.Last)
		if isConcurrent && len(n.hints[j]) > 0 && n.hints[j][0].name != n.hints[i][0].name && isAlike(log.Path, other.Path) {
			return true
		}
	}
	return false
}

// isAlike reports whether two paths differ only in the file's name, or only in their folders.
func isAlike(a, b string) bool { return path.Dir(a) == path.Dir(b) || path.Base(a) == path.Base(b) }

// nodeByPath goes by the file's name, the machine's tree that it lies in, and its folder.
func (n *naming) nodeByPath(log *Log, hints []hint) string {
	for _, h := range hints {
		if n.proven[shortName(h.name)] {
			return h.name
		}
	}
	if member := log.memberNode(); n.proven[shortName(member)] {
		return member
	}
	if node := n.nodeOfTree(log); node != "" {
		return node
	}
	for _, h := range hints {
		if h.isHost || n.known[shortName(h.name)] {
			return h.name
		}
	}
	return ""
}

// nodeOfTree returns the node of the machine among whose files the log lies, unless a name on the way shows another.
func (n *naming) nodeOfTree(log *Log) string {
	for dir := log.Path; strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndexByte(dir, '/')]
		node, isTree := n.ofTree[dir+"/"]
		if !isTree {
			continue
		}
		below := Place{Path: strings.TrimPrefix(log.Path, dir)}
		for _, h := range below.hints() {
			if h.isHost {
				return ""
			}
		}
		return node
	}
	return ""
}

var ipAddress = regexp.MustCompile(`^[\d.]+$`)

// shortName returns a host's name without its domain.
func shortName(host string) string {
	short, _, hasDomain := strings.Cut(host, ".")
	if hasDomain && ipAddress.MatchString(host) {
		return host
	}
	return short
}

// unifySpellings gives one name to a machine that is named both with and without
// its domain: that of its pods, which is the one that kubectl knows, or else the full one.
func unifySpellings(logs []Log, nodes []string) {
	full := map[string]string{}
	ambiguous := map[string]bool{}
	ofPods := map[string]string{}
	for i, node := range nodes {
		short := shortName(node)
		if node != short {
			ambiguous[short] = ambiguous[short] || full[short] != "" && full[short] != node
			full[short] = node
		}
		if node == logs[i].Node {
			ofPods[short] = max(ofPods[short], node)
		}
	}
	for i, node := range nodes {
		if short := shortName(node); !ambiguous[short] {
			nodes[i] = cmp.Or(ofPods[short], full[short], node)
		}
	}
}
