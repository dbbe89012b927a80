package reliability

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const (
	problems    = "kubelog_problems_total"
	unexplained = "kubelog_unexplained_records_total"
	reloaded    = "kubelog_rules_last_reload_successful"
)

func problem(name string) harness.Labels { return harness.Labels{"problem": harness.Value(name)} }

// rule matches the warnings that start with a phrase, and has a counter of its own.
func rule(name, phrase string) string {
	const form = "  - {name: %s, starts_with: %s, severity: warning, title: Title of %[1]s, metric: {name: %[1]s_total}}\n"
	return fmt.Sprintf(form, name, phrase)
}

func ruleFile(rules ...string) []byte { return []byte("rules:\n" + strings.Join(rules, "")) }

// warnings returns n lines for each message.
func warnings(n int, messages ...string) string {
	var lines strings.Builder
	for _, message := range messages {
		lines.WriteString(strings.Repeat(harness.KlogLine('W', time.Now(), "fruit.go:1", message), n))
	}
	return lines.String()
}

func expectRule(m harness.Metrics, name string, want float64) error {
	return errors.Join(m.Expect(problems, problem(name), want), m.Expect("kubelog_custom_"+name+"_total", nil, want))
}

// configMap is a directory that changes as the kubelet changes a mounted ConfigMap: by swapping one link.
type configMap struct {
	t   *testing.T
	dir string
}

func (c configMap) set(files map[string][]byte) {
	c.t.Helper()
	version, err := os.MkdirTemp(c.dir, "..version")
	harness.Must(c.t, err)
	for name, text := range files {
		harness.Must(c.t, os.WriteFile(filepath.Join(version, name), text, 0o644))
	}
	harness.Must(c.t, os.Symlink(version, filepath.Join(c.dir, "..data_tmp")))
	harness.Must(c.t, os.Rename(filepath.Join(c.dir, "..data_tmp"), filepath.Join(c.dir, "..data")))
	for name := range files {
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(c.dir, name)); !errors.Is(err, os.ErrExist) {
			harness.Must(c.t, err)
		}
	}
}

func TestRulesAreReloadedWhenTheirFilesChange(t *testing.T) {
	t.Parallel()
	pods := t.TempDir()
	log := podLog(t, pods, "kube-apiserver")
	rules := configMap{t: t, dir: t.TempDir()}
	apples := ruleFile(rule("apples", "Apple"))
	rules.set(map[string][]byte{"a.yaml": apples})
	e := harness.StartExporter(t, "serve", "--source.pods-dir="+pods, "--rules.file="+rules.dir+"/*.yaml", "--web.enable-report")
	log.Print(warnings(3, "Apple", "Pear"))
	harness.Must(t, expectRule(e.WaitForSum(t, unexplained, nil, 3), "apples", 3))

	rules.set(map[string][]byte{"a.yaml": []byte("rules:\n  - name: apples\n    start_with: Apple\n")})
	e.WaitForSum(t, reloaded, nil, 0)
	log.Print(warnings(1, "Apple"))
	e.WaitForSum(t, problems, problem("apples"), 4)
	if report := get(t, e, "/report?output=text"); !strings.Contains(report, "title of apples") {
		t.Errorf("the report does not use the rules in force:\n%s", report)
	}

	rules.set(map[string][]byte{"a.yaml": apples, "new.yaml": ruleFile(rule("pears", "Pear"))})
	e.WaitForSum(t, "kubelog_custom_pears_total", nil, 0)
	log.Print(warnings(2, "Apple", "Pear"))
	m := e.WaitForSum(t, problems, problem("pears"), 2)
	harness.Must(t, errors.Join(expectRule(m, "apples", 6), m.Expect(unexplained, nil, 3), m.Expect(reloaded, nil, 1)))
	if refusals := strings.Count(e.Output(t), "a.yaml:3: "); refusals != 1 {
		t.Errorf("the refused file was logged %d times", refusals)
	}
}

func TestHangupReloadsAndAKillKeepsEachLineWithItsRules(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	pods := t.TempDir()
	log := podLog(t, pods, "kube-apiserver")
	rules := harness.TempFile(t, "rules.yaml", string(ruleFile(rule("apples", "Apple"))))
	flags := []string{"--source.pods-dir=" + pods, "--rules.file=" + rules}
	e := state.start(flags...)
	e.Signal(t, syscall.SIGHUP)
	e.WaitForOutput(t, "Reloaded the rules")
	log.Print(warnings(5, "Apple", "Pear"))
	e.WaitForSum(t, unexplained, nil, 5)

	harness.Must(t, os.WriteFile(rules, ruleFile(rule("apples", "Apple"), rule("pears", "Pear")), 0o644))
	e.Signal(t, syscall.SIGHUP)
	e.WaitForOutput(t, "(?s)Reloaded the rules.*Reloaded the rules")
	state.killBeforeItSaves(e, func() {
		log.Print(warnings(2, "Apple", "Pear"))
		e.WaitForSum(t, problems, problem("pears"), 2)
	})

	m := state.start(flags...).Scrape(t)
	harness.Must(t, errors.Join(expectRule(m, "apples", 7), expectRule(m, "pears", 2), m.Expect(unexplained, nil, 5)))
}

func TestRulesChangeBetweenAKillAndTheNextStart(t *testing.T) {
	t.Parallel()
	state := newStateDir(t)
	pods := t.TempDir()
	log := podLog(t, pods, "kube-apiserver")
	rules := harness.TempFile(t, "rules.yaml", string(ruleFile(rule("apples", "Apple"), rule("plums", "Plum"), rule("figs", "Fig"))))
	flags := []string{"--source.pods-dir=" + pods, "--rules.file=" + rules}
	e := state.start(flags...)
	log.Print(warnings(100, "Apple", "Pear", "Plum", "Fig", "Kiwi"))
	e.WaitForSum(t, unexplained, nil, 200)
	e.Stop(t)
	e = state.start(flags...)
	state.killBeforeItSaves(e, func() {
		log.Print(warnings(10, "Apple", "Pear", "Plum", "Fig", "Kiwi"))
		e.WaitForSum(t, unexplained, nil, 220)
	})

	// One rule stays, one is new, one changes and one goes.
	harness.Must(t, os.WriteFile(rules, ruleFile(rule("apples", "Apple"), rule("pears", "Pear"), rule("plums", "Plu")), 0o644))
	e = state.start(flags...)
	m := e.Scrape(t)
	harness.Must(t, errors.Join(
		expectRule(m, "apples", 110),
		expectRule(m, "pears", 10),
		expectRule(m, "plums", 10),
		m.Expect(problems, nil, 130),
		m.Expect(unexplained, nil, 220),
		m.Expect("kubelog_log_lines_total", nil, 550),
	))

	// From then on only the new rules apply, through another kill too.
	state.killBeforeItSaves(e, func() {
		log.Print(warnings(1, "Pear", "Fig", "Fig"))
		e.WaitForSum(t, unexplained, nil, 222)
	})
	m = state.start(flags...).Scrape(t)
	harness.Must(t, errors.Join(expectRule(m, "pears", 11), m.Expect(unexplained, nil, 222)))
}

func TestBadRuleFileAtTheStart(t *testing.T) {
	t.Parallel()
	rules := harness.TempFile(t, "rules.yaml", "rules:\n  - name: apples\n    start_with: Apple\n")
	result := harness.Run(t, harness.Command{
		Path: harness.ExporterPath(t),
		Args: []string{"serve", "--source.pods-dir=" + t.TempDir(), "--web.listen-address=127.0.0.1:0", "--rules.file=" + rules},
	})
	if result.ExitCode != 2 || !strings.Contains(result.Stderr, rules+":3: ") || !strings.Contains(result.Stderr, "start_with") {
		t.Errorf("exit status %d, and %s", result.ExitCode, result.Stderr)
	}
}
