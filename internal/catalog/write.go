package catalog

import (
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// Write prints the rules in the form that Parse reads.
func (c *Catalog) Write(w io.Writer) error {
	var doc document
	for _, rule := range c.rules {
		doc.Rules = append(doc.Rules, rule.withoutDefaults())
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(doc); err != nil {
		return fmt.Errorf("writing the rules: %w", err)
	}
	return encoder.Close()
}

// withoutDefaults undoes fillDefaults on a copy. It keeps the rule's severity, which a reader wants to see.
func (r *Rule) withoutDefaults() *Rule {
	short := *r
	short.dropInherited(&Explanation{Gap: BurstGap, Finding: r.Name, Rank: RankDependency})
	short.Reasons = nil
	for _, reason := range r.Reasons {
		reason.dropInherited(&r.Explanation)
		short.Reasons = append(short.Reasons, reason)
	}
	return &short
}

func (e *Explanation) dropInherited(from *Explanation) {
	if e.Severity == from.Severity {
		e.Severity = ""
	}
	if e.GoesOn == from.GoesOn {
		e.GoesOn = ""
	}
	if e.Gap == from.Gap {
		e.Gap = 0
	}
	if e.Finding == from.Finding {
		e.Finding = ""
	}
	if e.Rank == from.Rank {
		e.Rank = ""
	}
}
