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
	c, err := loadBuiltin()
	if err != nil {
		// The files are part of the program, and every test loads them.
		panic(err)
	}
	return c
})

func loadBuiltin() (*Catalog, error) {
	names, err := fs.Glob(builtinFiles, "builtin/*.yaml")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == vocabularyFile }) {
		text, err := builtinFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Name: name, Text: text})
	}
	doc, err := join(files, decodeBuiltin)
	if err != nil {
		return nil, err
	}
	for _, rule := range doc.Rules {
		rule.Builtin = true
	}
	return assemble(doc)
}

func assemble(doc document) (*Catalog, error) {
	c := newCatalog(doc)
	if err := c.checkTogether(); err != nil {
		return nil, err
	}
	c.metrics = metricsOf(c.rules)
	return c, nil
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

// Parse returns the built-in rules and kinds together with those in the files. One
// with a built-in name takes that one's place. The error is an *Error.
func Parse(files ...File) (*Catalog, error) {
	if len(files) == 0 {
		return Builtin(), nil
	}
	added, err := join(files, decode)
	if err != nil {
		return nil, err
	}
	doc := document{Rules: slices.Clone(Builtin().rules), Conditions: slices.Clone(Builtin().declared)}
	for _, rule := range added.Rules {
		if err := rule.checkReleasedNames(); err != nil {
			return nil, err
		}
		doc.Rules = replaceOrAdd(doc.Rules, Builtin().Rule(rule.Name), rule)
		doc.Conditions = slices.DeleteFunc(doc.Conditions, func(kind *Kind) bool { return kind.Name == rule.Name })
	}
	for _, kind := range added.Conditions {
		if Builtin().Rule(kind.Name) != nil {
			return nil, kind.errorAt("name", "a built-in rule has this name; replace it under rules")
		}
		doc.Conditions = replaceOrAdd(doc.Conditions, Builtin().Kind(kind.Name), kind)
	}
	c, err := assemble(doc)
	if err != nil {
		return nil, err
	}
	c.files = files
	return c, nil
}

func replaceOrAdd[T any](list []*T, old, item *T) []*T {
	i := slices.Index(list, old)
	if i < 0 {
		return append(list, item)
	}
	list[i] = item
	return list
}

// join returns the rules and kinds of the files, each valid by itself and ready to use.
func join(files []File, decode func(File) (document, error)) (document, error) {
	var all document
	byName := map[string]*Kind{}
	admit := func(kind *Kind) error {
		if len(byName) == MaxRules {
			return kind.errorAt("name", "there are more rules than the limit of %d", MaxRules)
		}
		if first := byName[kind.Name]; first != nil {
			return kind.errorAt("name", "the name is a duplicate of the rule at %s", first.Position)
		}
		byName[kind.Name] = kind
		kind.Severity = cmp.Or(kind.Severity, Info)
		kind.Gap = cmp.Or(kind.Gap, DefaultGap)
		return nil
	}
	for _, file := range files {
		doc, err := decode(file)
		if err != nil {
			return document{}, err
		}
		for _, rule := range doc.Rules {
			if err := cmp.Or(admit(&rule.Kind), rule.prepare()); err != nil {
				return document{}, err
			}
		}
		for _, kind := range doc.Conditions {
			if err := cmp.Or(admit(kind), kind.check()); err != nil {
				return document{}, err
			}
		}
		all.add(doc)
	}
	return all, nil
}

func (r *Rule) prepare() error {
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
