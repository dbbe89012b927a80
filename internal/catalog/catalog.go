// Package catalog declares what the exporter knows: the rules that recognise log
// records, the kinds of trouble with their severity and advice, and what can cause
// what. The built-in ones are the YAML files in builtin/, and users add theirs in the same form.
package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Catalog is a set of rules and kinds of trouble. It never changes, so goroutines may share it.
// Callers must not modify what its methods return.
type Catalog struct {
	rules  []*Rule
	byName map[string]*Rule
	// declared holds the kinds that are no rule's, and kinds holds them all.
	declared, kinds []*Kind
	kindsByName     map[string]*Kind
	graph           *Graph
	metrics         []*Metric
	fingerprint     string
	files           []File
	// counting holds the rules that make an event or take one from another rule, and explaining the rest.
	counting, explaining *index
}

func newCatalog(doc document) *Catalog {
	rules := doc.Rules
	c := &Catalog{rules: rules, byName: map[string]*Rule{}, declared: doc.Conditions, kindsByName: map[string]*Kind{}}
	c.kinds = slices.Clone(doc.Conditions)
	var fingerprints []string
	for _, rule := range rules {
		c.byName[rule.Name] = rule
		fingerprints = append(fingerprints, rule.fingerprint)
		c.kinds = append(c.kinds, &rule.Kind)
	}
	for _, kind := range c.kinds {
		c.kindsByName[kind.Name] = kind
	}
	c.graph = NewGraph(c.kinds, edgesOf(c.kinds))
	c.counting, c.explaining = indexRules(rules)
	slices.Sort(fingerprints)
	c.fingerprint = digest([]byte(strings.Join(fingerprints, " ")))
	return c
}

// Rules returns the built-in rules and then the users' further ones, in the order of their files.
func (c *Catalog) Rules() []*Rule { return c.rules }

// Rule returns the rule of this name, or nil.
func (c *Catalog) Rule(name string) *Rule { return c.byName[name] }

// Kinds returns the kinds that can be trouble: those of no rule, and then those of the rules that feed their own.
func (c *Catalog) Kinds() []*Kind {
	return slices.DeleteFunc(slices.Clone(c.kinds), func(kind *Kind) bool {
		rule := c.Rule(kind.Name)
		isNeverTrouble := kind.Severity == Routine && (rule != nil || len(kind.Escalate) == 0)
		return isNeverTrouble || rule != nil && rule.Condition != ""
	})
}

// Kind returns the kind of this name, or nil.
func (c *Catalog) Kind(name string) *Kind { return c.kindsByName[name] }

// Graph returns what can cause what.
func (c *Catalog) Graph() *Graph { return c.graph }

// Metrics returns each metric that rules define, once.
func (c *Catalog) Metrics() []*Metric { return c.metrics }

// Fingerprint changes when a rule is added or removed, or its fingerprint changes.
func (c *Catalog) Fingerprint() string { return c.fingerprint }

// HasUserRules reports whether the catalog holds more than the built-in rules.
func (c *Catalog) HasUserRules() bool { return len(c.files) > 0 }

// Files returns the users' files that the catalog was parsed from.
func (c *Catalog) Files() []File { return c.files }

// CountingRoutine returns a catalog in which the routine rules make events too.
func (c *Catalog) CountingRoutine() *Catalog {
	var rules []*Rule
	for _, rule := range c.rules {
		counting := *rule
		if rule.OnlyExplains() {
			counting.Severity = Info
		}
		rules = append(rules, &counting)
	}
	counting := newCatalog(document{Rules: rules, Conditions: c.declared})
	counting.metrics = c.metrics
	counting.files = c.files
	return counting
}

// SignalValues lists, in order, every value that a signal of this kind can
// have. It is nil for the kinds whose values come from the log. Users' rules
// cannot add a value.
func SignalValues(kind string) []string {
	return signalValues(Builtin().rules, kind)
}

func signalValues(rules []*Rule, kind string) []string {
	var values []string
	for _, rule := range rules {
		if rule.Signal != kind {
			continue
		}
		if rule.Value != "" {
			values = append(values, rule.Value)
		}
		for _, reason := range rule.Reasons {
			values = append(values, reason.Name)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
