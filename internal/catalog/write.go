package catalog

import (
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// Write prints the rules and kinds in the form that Parse reads.
func (c *Catalog) Write(w io.Writer) error {
	var doc document
	for _, rule := range c.rules {
		short := *rule
		short.dropDefaults()
		doc.Rules = append(doc.Rules, &short)
	}
	for _, kind := range c.declared {
		short := *kind
		short.dropDefaults()
		doc.Conditions = append(doc.Conditions, &short)
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(doc); err != nil {
		return fmt.Errorf("writing the rules: %w", err)
	}
	return encoder.Close()
}

// dropDefaults keeps the severity, which a reader wants to see.
func (k *Kind) dropDefaults() {
	if k.Gap == DefaultGap {
		k.Gap = 0
	}
}
