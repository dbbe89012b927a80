package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// index finds the wordings that a message may fit, at a cost that hardly grows
// with the number of starts_with rules (see BenchmarkMayMatch). It holds only
// text that no log format escapes, so a message can be looked up before it is unescaped.
type index struct {
	// byFirstByte holds the roots of a radix tree of prefixes.
	byFirstByte [256]*prefixNode
	// unanchored holds the wordings that have no usable prefix. Each costs a search of every message.
	unanchored []unanchored
	// starts covers every wording that hasCandidate looks for, and startsOutsideEtcd those of the rules that are not etcd's alone.
	starts, startsOutsideEtcd Starts
}

// candidate is one wording of a rule. order is its place in the catalog.
type candidate struct {
	Hit
	order int
	// startFits is set if reaching the candidate proves that starts_with holds.
	startFits bool
}

type prefixNode struct {
	text       string
	candidates []candidate
	// children[i].text starts with childStarts[i].
	children    []*prefixNode
	childStarts []byte
}

type unanchored struct {
	needle    []byte
	candidate candidate
}

func indexRules(rules []*Rule) (counting, explaining *index) {
	yieldedTo := map[string]bool{}
	for _, rule := range rules {
		for _, name := range rule.YieldsTo {
			yieldedTo[name] = true
		}
	}
	var countingRules, explainingRules []*Rule
	for _, rule := range rules {
		if rule.OnlyExplains() && !yieldedTo[rule.Name] {
			explainingRules = append(explainingRules, rule)
		} else {
			countingRules = append(countingRules, rule)
		}
	}
	return newIndex(countingRules), newIndex(explainingRules)
}

func newIndex(rules []*Rule) *index {
	x := &index{}
	order := 0
	for _, rule := range rules {
		for _, wording := range rule.wordings() {
			x.add(candidate{Hit: Hit{Rule: rule, Wording: wording}, order: order})
			order++
		}
	}
	return x
}

func (x *index) add(c candidate) {
	if len(c.Wording.StartsWith) == 0 && len(c.Wording.Contains) == 0 {
		x.addUnanchored("", c)
	}
	if len(c.Wording.StartsWith) == 0 {
		for _, phrase := range c.Wording.Contains {
			x.addUnanchored(phrase, c)
		}
	}
	for _, phrase := range c.Wording.StartsWith {
		prefix := phrase
		if end := strings.IndexFunc(phrase, mayBeEscaped); end >= 0 {
			prefix = phrase[:end]
		}
		c.startFits = prefix == phrase
		if prefix == "" {
			x.addUnanchored(phrase, c)
			continue
		}
		x.addStart(prefix, c.Rule)
		if x.byFirstByte[prefix[0]] == nil {
			x.byFirstByte[prefix[0]] = &prefixNode{text: prefix}
		}
		x.byFirstByte[prefix[0]].insert(prefix, c)
	}
}

func (x *index) addStart(prefix string, rule *Rule) {
	x.starts.Add(prefix)
	if !slices.Equal(rule.Components, List{"etcd"}) {
		x.startsOutsideEtcd.Add(prefix)
	}
}

func (x *index) addUnanchored(phrase string, c candidate) {
	if c.Wording.fitsInfo() {
		x.addStart("", c.Rule)
	}
	longest := ""
	for run := range strings.FieldsFuncSeq(phrase, mayBeEscaped) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	x.unanchored = append(x.unanchored, unanchored{needle: []byte(longest), candidate: c})
}

func (w *Wording) fitsInfo() bool { return len(w.Levels) == 0 || slices.Contains(w.Levels, "info") }

func mayBeEscaped(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }

// insert adds a prefix that starts with the same byte as the node's text.
func (n *prefixNode) insert(prefix string, c candidate) {
	shared := 0
	for shared < min(len(prefix), len(n.text)) && prefix[shared] == n.text[shared] {
		shared++
	}
	if shared < len(n.text) {
		tail := *n
		tail.text = n.text[shared:]
		*n = prefixNode{text: n.text[:shared], children: []*prefixNode{&tail}, childStarts: []byte{tail.text[0]}}
	}
	rest := prefix[shared:]
	if rest == "" {
		n.candidates = append(n.candidates, c)
		return
	}
	child := n.child(rest[0])
	if child == nil {
		child = &prefixNode{text: rest}
		n.children = append(n.children, child)
		n.childStarts = append(n.childStarts, rest[0])
	}
	child.insert(rest, c)
}

func (n *prefixNode) child(start byte) *prefixNode {
	if i := slices.Index(n.childStarts, start); i >= 0 {
		return n.children[i]
	}
	return nil
}

// descend returns the first node, from n down, that has candidates and that the
// text leads to. It also returns the text after that node.
func (n *prefixNode) descend(text []byte) (found *prefixNode, rest []byte) {
	for n != nil && scan.HasPrefix(text, n.text) {
		text = text[len(n.text):]
		if len(n.candidates) > 0 {
			return n, text
		}
		if len(text) == 0 {
			break
		}
		n = n.child(text[0])
	}
	return nil, nil
}

// hasCandidate is for a record of level info, so a wording of other levels need not cost each of them a search.
func (x *index) hasCandidate(message []byte) bool {
	if len(message) == 0 || !x.starts.MayHave(message) {
		return false
	}
	if node, _ := x.byFirstByte[message[0]].descend(message); node != nil {
		return true
	}
	for i := range x.unanchored {
		if bytes.Contains(message, x.unanchored[i].needle) {
			return true
		}
	}
	return false
}

// appendAnchored appends the candidates whose prefix the message has.
func (x *index) appendAnchored(list []*candidate, message []byte) []*candidate {
	if len(message) == 0 || !x.starts.MayHave(message) {
		return list
	}
	node, rest := x.byFirstByte[message[0]].descend(message)
	for node != nil {
		for i := range node.candidates {
			list = append(list, &node.candidates[i])
		}
		if len(rest) == 0 {
			break
		}
		node, rest = node.child(rest[0]).descend(rest)
	}
	return list
}

// appendUnanchored appends the candidates whose needle the message holds.
func (x *index) appendUnanchored(list []*candidate, message []byte) []*candidate {
	if len(message) == 0 {
		return list
	}
	for i := range x.unanchored {
		if bytes.Contains(message, x.unanchored[i].needle) {
			list = append(list, &x.unanchored[i].candidate)
		}
	}
	return list
}
