package catalog

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() *Catalog {
	names, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	var rules []*Rule
	for _, name := range names {
		data, _ := builtinFiles.ReadFile(name)
		var file struct{ Rules []*Rule }
		if err := yaml.Unmarshal(data, &file); err != nil {
			panic(fmt.Errorf("%s: %w", name, err))
		}
		rules = append(rules, file.Rules...)
	}
	for _, rule := range rules {
		rule.Builtin = true
		rule.fillDefaults()
		rule.fingerprint, _ = rule.computeFingerprint()
	}
	return newCatalog(rules)
})

// Builtin returns the catalog of built-in rules.
func Builtin() *Catalog { return builtin() }

// Load returns the built-in rules together with those in the files that these globs name.
func Load(patterns ...string) (*Catalog, error) {
	if len(patterns) > 0 {
		return nil, errors.New("rule files cannot be loaded yet")
	}
	return Builtin(), nil
}

// Position is a line of a rule file.
type Position struct {
	File string
	Line int
}

func (r *Rule) fillDefaults() {
	r.Severity = cmp.Or(r.Severity, Info)
	r.Gap = cmp.Or(r.Gap, BurstGap)
	r.Finding = cmp.Or(r.Finding, r.Name)
	r.Rank = cmp.Or(r.Rank, RankDependency)
	for i := range r.Reasons {
		reason := &r.Reasons[i]
		reason.Severity = cmp.Or(reason.Severity, r.Severity)
		reason.GoesOn = cmp.Or(reason.GoesOn, r.GoesOn)
		reason.Gap = cmp.Or(reason.Gap, r.Gap)
		reason.Finding = cmp.Or(reason.Finding, r.Finding)
		reason.Rank = cmp.Or(reason.Rank, r.Rank)
	}
	if r.Measure != nil {
		r.Metric = r.Measure.metric(r.Name)
	}
}
