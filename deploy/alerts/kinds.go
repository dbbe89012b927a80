package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

// kinds is a set of kinds of trouble, in the catalog's order. It prints as a regular expression.
type kinds []*catalog.Kind

func (ks kinds) String() string {
	var names []string
	for _, kind := range ks {
		names = append(names, kind.Name)
	}
	return strings.Join(names, "|")
}

func (ks kinds) has(kind *catalog.Kind) bool { return slices.Contains(ks, kind) }

func (ks kinds) where(keep func(*catalog.Kind) bool) kinds {
	return slices.DeleteFunc(slices.Clone(ks), func(kind *catalog.Kind) bool { return !keep(kind) })
}

func (ks kinds) without(others kinds) kinds {
	return ks.where(func(kind *catalog.Kind) bool { return !others.has(kind) })
}

// Among returns the kinds that are in both sets.
func (ks kinds) Among(others kinds) kinds { return ks.where(others.has) }

// And returns the kinds that are in either set.
func (ks kinds) And(others kinds) kinds { return slices.Concat(ks, others.without(ks)) }

// Causing returns the kinds that stand for a cause.
func (ks kinds) Causing(cause catalog.Cause) kinds {
	return ks.where(func(kind *catalog.Kind) bool { return kind.Cause == cause })
}

// Selector returns the label matcher of the kinds.
func (ks kinds) Selector() string {
	if len(ks) == 1 {
		return fmt.Sprintf("condition=%q", ks)
	}
	return fmt.Sprintf("condition=~%q", ks)
}

func (g *generator) all() kinds { return g.catalog.Kinds() }

// kinds panics at a name that the catalog has lost, since its alert could never fire.
func (g *generator) kinds(names ...string) kinds {
	var found kinds
	for _, name := range names {
		kind := g.catalog.Kind(name)
		if !g.all().has(kind) {
			panic("the catalog has no kind " + name)
		}
		found = append(found, kind)
	}
	return found
}

// severitiesOf returns those that a condition of the kind can have.
func severitiesOf(kind *catalog.Kind) []catalog.Severity {
	severities := []catalog.Severity{kind.Severity, kind.GoesOn}
	for _, step := range kind.Escalate {
		severities = append(severities, step.To)
	}
	for _, reason := range kind.Reasons {
		severities = append(severities, reason.Severity)
	}
	return severities
}

func (ks kinds) reaching(severity catalog.Severity) kinds {
	return ks.where(func(kind *catalog.Kind) bool { return slices.Contains(severitiesOf(kind), severity) })
}

// title turns a kind's title into the template of an annotation, leaving out the figures that the gauge does not have.
func title(kind *catalog.Kind) string {
	text := strings.NewReplacer(
		": {error}", "", ", with {count} fsync(s) of up to {longest}", "",
		" of up to {longest}", "", " for up to {longest}", "", " for {time}", "",
		"{count} ", "", "(s) {subject}", " {{ $labels.subject }}", "(s)", "s", "{time}", "long", "{longest}", "long",
		"{component}", programOf(kind), "{subject}", "{{ $labels.subject }}",
	).Replace(kind.Title)
	if strings.HasPrefix(kind.Title, "{count}") {
		return string(unicode.ToUpper(rune(text[0]))) + text[1:]
	}
	return text
}

// programOf stands for {component}.
func programOf(kind *catalog.Kind) string {
	if subjectIsProgram(kind) {
		return "{{ $labels.subject }}"
	}
	return "A program"
}

// subjectIsProgram reports whether the gauge gives the program as the subject, for want of another.
func subjectIsProgram(kind *catalog.Kind) bool { return kind.NamesComponent() && !kind.NamesSubject() }
