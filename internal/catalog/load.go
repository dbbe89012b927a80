package catalog

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"
	"sync"
)

// Limits on users' rules. They bound the memory and the time that a rule can cost.
const (
	// MaxBytes is for all files together, and so is MaxRules.
	MaxBytes = 1 << 20
	MaxRules = 1000
	// MaxPatternBytes is for a pattern as it is written, and for each phrase.
	MaxPatternBytes = 1000

	// maxPatternSteps is for a compiled pattern, which repeat counts multiply.
	maxPatternSteps = 5000
	maxListLength   = 100
	maxNameLength   = 100
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() *Catalog {
	rules, err := builtinRules()
	if err != nil {
		// The files are part of the program, and every test loads them.
		panic(err)
	}
	return newCatalog(rules)
})

func builtinRules() ([]*Rule, error) {
	names, err := fs.Glob(builtinFiles, "builtin/*.yaml")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, name := range names {
		text, err := builtinFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Name: name, Text: text})
	}
	rules, err := rulesOf(files, decodeBuiltin)
	if err != nil {
		return nil, err
	}
	for _, rule := range rules {
		rule.Builtin = true
	}
	return rules, checkTogether(rules)
}

// Builtin returns the catalog of built-in rules.
func Builtin() *Catalog { return builtin() }

// Load returns the built-in rules together with those in the files that these paths and globs name.
func Load(patterns ...string) (*Catalog, error) {
	files, err := Read(patterns...)
	if err != nil {
		return nil, err
	}
	return Parse(files...)
}

// Parse returns the built-in rules together with those in the files. A rule
// with a built-in rule's name takes its place. The error is an *Error.
func Parse(files ...File) (*Catalog, error) {
	if len(files) == 0 {
		return Builtin(), nil
	}
	added, err := rulesOf(files, decode)
	if err != nil {
		return nil, err
	}
	rules := slices.Clone(Builtin().rules)
	for _, rule := range added {
		if err := rule.checkReleasedNames(); err != nil {
			return nil, err
		}
		replaced := slices.Index(rules, Builtin().Rule(rule.Name))
		if replaced >= 0 {
			rules[replaced] = rule
		} else {
			rules = append(rules, rule)
		}
	}
	if err := checkTogether(rules); err != nil {
		return nil, err
	}
	c := newCatalog(rules)
	c.files = files
	return c, nil
}

// rulesOf returns the rules of the files, each valid by itself and ready to use.
func rulesOf(files []File, decode func(File) ([]*Rule, error)) ([]*Rule, error) {
	var rules []*Rule
	byName := map[string]*Rule{}
	for _, file := range files {
		decoded, err := decode(file)
		if err != nil {
			return nil, err
		}
		for _, rule := range decoded {
			if len(rules) == MaxRules {
				return nil, rule.errorAt("name", "there are more rules than the limit of %d", MaxRules)
			}
			if first := byName[rule.Name]; first != nil {
				return nil, rule.errorAt("name", "the name is a duplicate of the rule at %s", first.Position)
			}
			if err := rule.prepare(); err != nil {
				return nil, err
			}
			byName[rule.Name] = rule
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func (r *Rule) prepare() error {
	r.fillDefaults()
	if err := r.check(); err != nil {
		return err
	}
	if r.Measure != nil {
		r.Metric = r.Measure.metric(r.Name)
	}
	var err error
	r.fingerprint, err = r.computeFingerprint()
	return err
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
}
