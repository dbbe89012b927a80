package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

var validName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]*$`)

func components() []identity.Component {
	return []identity.Component{identity.APIServer, identity.Etcd, identity.ControllerManager, identity.Scheduler, identity.Unknown}
}

func levels() []string { return []string{"info", "warning", "error", "fatal"} }

func echoes() []Echo { return []Echo{Leading, Trailing, StandIn, Repeating} }

// check returns the first fault of a rule by itself, and compiles its patterns.
func (r *Rule) check() error {
	if err := r.Kind.check(); err != nil {
		return err
	}
	for _, component := range r.Components {
		if err := checkChoice(&r.Kind, "component", identity.Component(component), components()); err != nil {
			return err
		}
	}
	if max(len(r.Also), len(r.Examples), len(r.YieldsTo)) > maxListLength {
		return r.errorAt("name", "one of its lists is longer than the limit of %d", maxListLength)
	}
	for i, wording := range r.wordings() {
		path := ""
		if i > 0 {
			path = fmt.Sprintf("also.%d.", i-1)
		}
		if err := r.checkWording(path, wording); err != nil {
			return err
		}
	}
	return cmp.Or(r.checkMeaning("means", r.Means), r.checkSignal(), r.checkMeasure(), r.checkExamples())
}

// checkChoice accepts an empty value, which is a key that was left out.
func checkChoice[T ~string](k *Kind, key string, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	lastKey := key[strings.LastIndexByte(key, '.')+1:]
	return k.errorAt(key, "%s is %q, but must be one of %s", lastKey, value, strings.Join(words, ", "))
}

func (r *Rule) checkWording(path string, w *Wording) error {
	// Only records that nothing else explains are tried against a routine rule, so it can afford to search them all.
	searchesAll := r.OnlyExplains() && len(w.Mentions) > 0
	if len(w.StartsWith) == 0 && len(w.Contains) == 0 && !searchesAll {
		return r.errorAt(path+"starts_with", "a rule needs starts_with or contains")
	}
	for _, level := range w.Levels {
		if err := checkChoice(&r.Kind, path+"level", level, levels()); err != nil {
			return err
		}
	}
	var err error
	w.mentions, err = r.withErrors(path+"error", w.Mentions, w.Error)
	return cmp.Or(
		err,
		r.checkPhrases(path, "starts_with", w.StartsWith),
		r.checkPhrases(path, "contains", w.Contains),
		r.checkPhrases(path, "mentions", w.Mentions),
		r.checkPhrases(path, "unless", w.Unless),
		r.checkPhrases(path, "caller", w.Callers),
		checkChoice(&r.Kind, path+"echo", w.Echo, echoes()),
		r.compilePattern(path+"pattern", w),
	)
}

func (k *Kind) checkPhrases(path, key string, phrases List) error {
	if len(phrases) > maxListLength {
		return k.errorAt(path+key, "%s has more phrases than the limit of %d", key, maxListLength)
	}
	for _, phrase := range phrases {
		switch {
		case phrase == "":
			return k.errorAt(path+key, "%s is empty, so it would fit every record", key)
		case len(phrase) > MaxPatternBytes:
			return k.errorAt(path+key, "%s is longer than the limit of %d bytes", key, MaxPatternBytes)
		case strings.Contains(phrase, noBreakSpace):
			return k.errorAt(path+key, "%s has a no-break space, as text copied from a web page does; type a plain one", key)
		case strings.HasSuffix(phrase, "\n"):
			return k.errorAt(path+key, "%s ends in a line break, which no message does; write >- in place of > or |", key)
		}
	}
	return nil
}

func (r *Rule) compilePattern(key string, w *Wording) error {
	if w.Pattern == "" {
		return nil
	}
	if len(w.Pattern) > MaxPatternBytes {
		return r.errorAt(key, "pattern is longer than the limit of %d bytes", MaxPatternBytes)
	}
	if strings.HasSuffix(w.Pattern, "\n") {
		return r.errorAt(key, "pattern ends in a line break, which no message does; write >- in place of > or |")
	}
	parsed, err := syntax.Parse(w.Pattern, syntax.Perl)
	if err != nil {
		return r.errorAt(key, "pattern is not valid RE2: %v", err)
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > maxPatternSteps {
		return r.errorAt(key, "pattern compiles to more than the limit of %d steps; lower its repeat counts", maxPatternSteps)
	}
	w.pattern, err = regexp.Compile(w.Pattern)
	return err
}

func (r *Rule) checkSignal() error {
	if r.Signal == "" {
		if r.Value != "" || len(r.Reasons) > 0 {
			return r.errorAt("signal", "value and reasons need a signal")
		}
		return nil
	}
	if r.Measure != nil {
		return r.errorAt("metric", "a rule with a signal counts in that signal's metric, and cannot have its own")
	}
	for i, reason := range r.Reasons {
		isLast := i == len(r.Reasons)-1
		fitsEverything := len(reason.phrases) == 0
		if isLast != fitsEverything {
			return r.errorAt(fmt.Sprintf("reasons.%d.name", i), "every reason but the last needs contains")
		}
	}
	return nil
}

func (r *Rule) checkExamples() error {
	for i, example := range r.Examples {
		key := fmt.Sprintf("examples.%d", i)
		if strings.TrimSpace(example.Line) == "" {
			return r.errorAt(key, "an example needs a line")
		}
	}
	return nil
}

// checkReleasedNames keeps a user's rule from changing the labels of a built-in metric.
func (r *Rule) checkReleasedNames() error {
	if r.Measure != nil && r.Measure.Builtin {
		fits := func(m *Metric) bool { return m.Name == r.Metric.Name && m.accepts(r.Metric) }
		if !slices.ContainsFunc(Builtin().metrics, fits) {
			return r.errorAt("metric.builtin", "no built-in rule has a metric of this name and these labels; leave out builtin")
		}
	}
	if r.Signal == "" {
		return nil
	}
	if !slices.ContainsFunc(Builtin().rules, func(b *Rule) bool { return b.Signal == r.Signal }) {
		return r.errorAt("signal", "no built-in rule has the signal %q", r.Signal)
	}
	allowed := SignalValues(r.Signal)
	used := signalValues([]*Rule{r}, r.Signal)
	if allowed == nil {
		return nil
	}
	if used == nil {
		return r.errorAt("signal", "this signal needs a value or reasons")
	}
	for _, value := range used {
		if err := checkChoice(&r.Kind, "value", value, allowed); err != nil {
			return err
		}
	}
	return nil
}

// checkTogether returns the first fault that takes two rules or kinds.
func (c *Catalog) checkTogether() error {
	for _, rule := range c.rules {
		for _, name := range rule.YieldsTo {
			if name == rule.Name || c.Rule(name) == nil {
				return rule.errorAt("yields_to", "no other rule is named %q", name)
			}
		}
		err := cmp.Or(c.checkNames(&rule.Kind, "condition", List{rule.Condition}), c.checkNames(&rule.Kind, "ends", rule.Ends))
		if err != nil {
			return err
		}
	}
	for _, kind := range c.kinds {
		if err := c.checkNamesIn(kind); err != nil {
			return err
		}
	}
	return checkSharedMetrics(c.rules)
}
