// Package catalog says once what each one-line signal is: how it is matched,
// its metric, its severity and thresholds, its title and its advice. The
// built-in rules are the YAML files in builtin/, and users add theirs in the
// same form.
package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Catalog is a set of rules. It never changes, so goroutines may share it.
// Callers must not modify what its methods return.
type Catalog struct {
	rules       []*Rule
	byName      map[string]*Rule
	metrics     []*Metric
	fingerprint string
	files       []File
	// counting holds the rules that make an event or take one from another rule, and explaining the rest.
	counting, explaining *index
}

func newCatalog(rules []*Rule) *Catalog {
	c := &Catalog{rules: rules, byName: map[string]*Rule{}, metrics: metricsOf(rules)}
	var fingerprints []string
	for _, rule := range rules {
		c.byName[rule.Name] = rule
		fingerprints = append(fingerprints, rule.fingerprint)
	}
	c.counting, c.explaining = indexRules(rules)
	slices.Sort(fingerprints)
	c.fingerprint = digest([]byte(strings.Join(fingerprints, " ")))
	return c
}

// Rules returns the built-in rules and then the users' further ones, in the order of their files.
func (c *Catalog) Rules() []*Rule { return c.rules }

// Rule returns the rule of this name, or nil.
func (c *Catalog) Rule(name string) *Rule { return c.byName[name] }

// Metrics returns each metric that rules define, once.
func (c *Catalog) Metrics() []*Metric { return c.metrics }

// Fingerprint changes when a rule is added or removed, or its fingerprint changes.
func (c *Catalog) Fingerprint() string { return c.fingerprint }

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
	return newCatalog(rules)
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
