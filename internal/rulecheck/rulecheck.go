// Package rulecheck runs the examples of rules through the real parser.
package rulecheck

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// Checker checks examples against one catalog.
type Checker struct {
	// counting makes an event for routine rules too, which shows whether they fit.
	counting *catalog.Catalog
}

// New returns a checker for the rules of c.
func New(c *catalog.Catalog) *Checker { return &Checker{counting: c.CountingRoutine()} }

// outcome is what the parser made of an example.
type outcome struct {
	isRecord bool
	fits     bool
	reason   string
	subject  string
	labels   []string
	hasValue bool
}

// Check returns why the example fails, or nil.
func (c *Checker) Check(rule *catalog.Rule, example catalog.Example) error {
	got := c.parse(rule, example.Line)
	switch {
	case !got.fits && !got.isRecord:
		return errors.New("the line is not a log record; give it whole, with its header")
	case !got.fits:
		return errors.New("the line does not match; starts_with, contains and pattern see only the message, not its header or attributes")
	case example.Reason != "" && got.reason != example.Reason:
		return fmt.Errorf("the reason is %q, want %q", got.reason, example.Reason)
	case example.Subject != "" && got.subject != example.Subject:
		return fmt.Errorf("the subject is %q, want %q", got.subject, example.Subject)
	case rule.Metric != nil && rule.Metric.Histogram && !got.hasValue:
		return fmt.Errorf("the line has no group or attribute %q that is a duration or a number", rule.Measure.Observe)
	default:
		return checkLabels(rule, example, got.labels)
	}
}

func checkLabels(rule *catalog.Rule, example catalog.Example, got []string) error {
	var names []string
	if rule.Measure != nil {
		names = rule.Measure.Labels
	}
	for _, name := range slices.Sorted(maps.Keys(example.Labels)) {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("the rule has no metric with the label %q", name)
		}
		if got[i] != example.Labels[name] {
			return fmt.Errorf("the label %s is %q, want %q", name, got[i], example.Labels[name])
		}
	}
	return nil
}

func (c *Checker) parse(rule *catalog.Rule, line string) outcome {
	options := parser.Options{Component: parser.APIServer, Catalog: c.counting, Date: time.Now()}
	if len(rule.Components) > 0 {
		options.Component = parser.Component(rule.Components[0])
	}
	var got outcome
	p := parser.New(options, func(event parser.Event) {
		switch e := event.(type) {
		case *parser.Tally:
			got.isRecord = true
		case *parser.Match:
			if e.Rule.Name == rule.Name {
				got.fits = true
				got.reason = e.Value
				got.subject = e.Subject
				got.labels = slices.Clone(e.Labels)
				got.hasValue = e.HasAmount
			}
		}
	})
	// A parser's Write never fails.
	_, _ = p.Write([]byte(strings.TrimSpace(line) + "\n"))
	p.Close()
	return got
}
