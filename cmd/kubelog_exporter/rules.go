package main

import (
	"context"
	"fmt"
	"io"

	"github.com/alecthomas/kingpin/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/rulecheck"
)

// ruleFiles holds the paths and globs of the user's rule files.
type ruleFiles struct{ patterns []string }

func addRulesFlag(clause *kingpin.CmdClause) *ruleFiles {
	files := &ruleFiles{}
	clause.Flag("rules.file", "A YAML file of your own rules, or a glob of them. Repeatable.").
		PlaceHolder("PATH").StringsVar(&files.patterns)
	return files
}

// load returns the built-in rules and the user's, and warns of a glob that
// matches nothing. A file that does not load is a usage error.
func (f *ruleFiles) load(warnings io.Writer) (*catalog.Catalog, error) {
	rules, err := catalog.Load(f.patterns...)
	if err != nil {
		return nil, exitError{code: statusUsage, err: err}
	}
	for _, pattern := range f.unmatched() {
		fmt.Fprintf(warnings, "%s: warning: no rule file matches %s\n", program, pattern)
	}
	return rules, nil
}

func (f *ruleFiles) unmatched() []string {
	var unmatched []string
	for _, pattern := range f.patterns {
		names, err := catalog.Expand(pattern)
		if err == nil && len(names) == 0 {
			unmatched = append(unmatched, pattern)
		}
	}
	return unmatched
}

func newRulesCommands(app *kingpin.Application) []command {
	rules := app.Command("rules", "Check your own rules, or list all rules.")
	return []command{newRulesCheckCommand(rules), newRulesListCommand(rules)}
}

func newRulesListCommand(parent *kingpin.CmdClause) command {
	clause := parent.Command("list", "Print the built-in rules, and any of your own, as a rule file.")
	files := addRulesFlag(clause)
	run := func(_ context.Context, std streams) error {
		rules, err := files.load(std.err)
		if err != nil {
			return err
		}
		return rules.Write(std.out)
	}
	return command{clause: clause, run: run}
}

func newRulesCheckCommand(parent *kingpin.CmdClause) command {
	clause := parent.Command("check", "Load rule files and run their examples. Exits 1 if an example fails, and 2 if a file does not load.")
	files := &ruleFiles{}
	clause.Arg("file", "Rule files or globs, which are loaded together.").Required().StringsVar(&files.patterns)
	run := func(_ context.Context, std streams) error {
		if unmatched := files.unmatched(); len(unmatched) > 0 {
			return exitError{code: statusUsage, err: fmt.Errorf("no rule file matches %s", unmatched[0])}
		}
		rules, err := files.load(std.err)
		if err != nil {
			return err
		}
		return checkExamples(rules, std)
	}
	return command{clause: clause, run: run}
}

// checkExamples runs the examples of the user's rules, and prints each that fails.
func checkExamples(rules *catalog.Catalog, std streams) error {
	checker := rulecheck.New(rules)
	var loaded, passed, failed int
	for _, rule := range rules.Rules() {
		if rule.Builtin {
			continue
		}
		loaded++
		for _, example := range rule.Examples {
			if err := checker.Check(rule, example); err != nil {
				fmt.Fprintf(std.err, "%s: rule %q: example failed: %v\n", example.Position, rule.Name, err)
				failed++
			} else {
				passed++
			}
		}
	}
	fmt.Fprintf(std.out, "Rules loaded: %d. Examples passed: %d, failed: %d.\n", loaded, passed, failed)
	if failed > 0 {
		return exitError{code: statusFailed}
	}
	return nil
}
