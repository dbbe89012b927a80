package catalog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parseText(text string) (*Catalog, error) {
	return Parse(File{Name: "my.yaml", Text: []byte(text)})
}

func mustParse(t testing.TB, text string) *Catalog {
	t.Helper()
	c, err := parseText(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// oneRule is three lines long.
const oneRule = "rules:\n  - name: mine\n    starts_with: Check failed\n"

func TestBadFilesNameTheirLineAndCause(t *testing.T) {
	const counter = "    metric: {name: a_total}\n"
	const second = "  - name: second\n    starts_with: x\n"
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{oneRule + "    severty: info\n", 4, `unknown key "severty"`},
		{oneRule + "    metric:\n      name: a\n      label: [x]\n", 6, `unknown key "label"`},
		{"- name: mine\n", 1, `starts with "rules:"`},
		{"```yaml\n" + oneRule, 1, "cannot start any token"},
		{oneRule + "    contains: a\u00a0b\n", 4, "no-break space"},
		{oneRule + "    severity:\u00a0info\n    title: x\n", 4, "no-break spaces"},
		{"groups: []\n", 1, `starts with "rules:"`},
		{"rules:\n  name: mine\n", 2, "expected a list"},
		{"rules:\n  -\n", 2, "empty"},
		{"rules:\n\t- name: mine\n", 2, "not tabs"},
		{oneRule + "    title: a: b\n", 4, "quote text"},
		{oneRule + "    contains:\n      a: b\n", 5, "quote text"},
		{oneRule + `    pattern: "\d+"` + "\n", 4, "single quotes"},
		{oneRule + "    starts_with: again\n", 4, "already defined"},
		{oneRule + "    title: caf\xe9 x\n", 0, "save the file as UTF-8"},
		{oneRule + "    severity: fatal\n", 4, "must be one of routine, info, warning, critical"},
		{oneRule + "    component: kubelet\n", 4, "must be one of kube-apiserver"},
		{oneRule + "    pattern: '(a'\n", 4, "missing closing )"},
		{oneRule + "    pattern: '(?=a)'\n", 4, "not valid RE2"},
		{oneRule + "    pattern: " + strings.Repeat("a", MaxPatternBytes+1) + "\n", 4, "limit of 1000 bytes"},
		{oneRule + "    pattern: " + strings.Repeat("a{1000}", 6) + "\n", 4, "repeat counts"},
		{oneRule + "    contains: ''\n", 4, "every record"},
		{oneRule + "    contains: |\n      a\n", 4, "line break"},
		{oneRule + "    gap: soon\n", 4, "expected a duration"},
		{oneRule + "    also:\n      - pattern: a\n", 2, "needs starts_with or contains"},
		{oneRule + "    yields_to: nobody\n", 4, "no other rule"},
		{oneRule + "    examples:\n      - labels: {a: b}\n", 5, "needs a line"},
		{oneRule + "  - name: mine\n    contains: x\n", 4, "duplicate of the rule at my.yaml:2"},
		{"rules:\n  - contains: x\n", 2, "needs a name"},
		{"rules:\n  - name: my rule\n    contains: x\n", 2, "letters, digits"},
		{"rules:\n  - name: mine\n", 2, "needs starts_with or contains"},
		{oneRule + "    metric: {name: a-b}\n", 4, "letters, digits"},
		{oneRule + "    metric: {name: a_total, observe: took}\n", 4, "cannot end in _total"},
		{oneRule + "    metric:\n      name: a\n      labels: [le]\n", 6, "reserved"},
		{oneRule + "    metric: {name: a, labels: [job]}\n", 4, "reserved"},
		{oneRule + "    metric: {name: a, labels: [__name__]}\n", 4, "reserved"},
		{oneRule + "    metric: {name: a, labels: [x, x]}\n", 4, "twice"},
		{oneRule + "    metric: {name: a, labels: [a, b, c, d, e]}\n", 4, "limit of 4"},
		{oneRule + "    severity: routine\n" + counter, 5, "routine rule counts nothing"},
		{oneRule + counter + second + "    metric: {name: a, labels: [x]}\n", 7, "other labels"},
		{oneRule + counter + second + "    metric: {name: a, observe: x}\n", 7, "collides"},
		{oneRule + "    metric: {name: a, observe: x}\n" + second + "    metric: {name: a_sum, observe: x}\n", 7, "collides"},
		{oneRule + "    metric: {name: log_lines_total, builtin: true}\n", 4, "no built-in rule has a metric"},
		{oneRule + "    signal: new_kind\n", 4, "no built-in rule has the signal"},
		{oneRule + "    signal: apiserver_event\n    value: new_value\n", 5, "must be one of"},
	} {
		_, err := parseText(c.text)
		position := Position{File: "my.yaml", Line: c.line}.String() + ": "
		if err == nil || !strings.HasPrefix(err.Error(), position) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.200q\ngot %v\nwant %s...%s", c.text, err, position, c.cause)
		}
	}
}

func TestAFileLoadsHoweverItWasSaved(t *testing.T) {
	text := oneRule + "    advice: |-\n      Café\n      closed\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	want := mustParse(t, text).Fingerprint()
	for name, saved := range map[string]string{
		"byte order mark":  "\ufeff" + text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":           utf16,
		"no last newline":  strings.TrimSuffix(text, "\n"),
		"several sections": "---\nrules: []\n---\n" + text + "---\n",
	} {
		c := mustParse(t, saved)
		if c.Fingerprint() != want || c.Rule("mine").Advice != "Café\nclosed" {
			t.Errorf("%s gives another rule: %+v", name, c.Rule("mine"))
		}
	}
}

func TestAFileWithNoRulesAddsNone(t *testing.T) {
	for _, text := range []string{"", "# later\n", "rules:\n", "rules: []\n"} {
		if mustParse(t, text).Fingerprint() != Builtin().Fingerprint() {
			t.Errorf("%q changes the catalog", text)
		}
	}
}

func TestABuiltinNameReplacesThatRule(t *testing.T) {
	c := mustParse(t, "rules:\n  - {name: panic, starts_with: x, severity: routine}\n")
	if rule := c.Rule("panic"); len(c.Rules()) != len(Builtin().Rules()) || rule.Builtin || rule.Signal != "" {
		t.Errorf("got %d rules, and %+v", len(c.Rules()), rule)
	}
	if !Builtin().Rule("panic").Builtin {
		t.Error("the built-in catalog changed")
	}
}

func TestFingerprintFollowsWhatIsCounted(t *testing.T) {
	fingerprint := func(more string) string { return mustParse(t, oneRule+more).Rule("mine").Fingerprint() }
	// Checkpoints hold fingerprints, so a release must not change them.
	const plain = "f97c92c80b4d4533"
	for more, same := range map[string]bool{
		"": true,
		"    title: T\n    advice: A\n    severity: critical\n    examples: [{line: x}]\n": true,
		"    severity: routine\n":    false,
		"    pattern: a\n":           false,
		"    component: etcd\n":      false,
		"    metric: {name: mine}\n": false,
	} {
		if got := fingerprint(more); (got == plain) != same {
			t.Errorf("with %q the fingerprint is %s, and without it %s", more, got, plain)
		}
	}
}

func TestRulesShareAMetric(t *testing.T) {
	c := mustParse(t, `rules:
  - {name: a, contains: a, metric: {name: shared, help: Both., labels: [kind, who], fixed: {kind: a, who: me}}}
  - {name: b, contains: b, metric: {name: shared_total, labels: [kind, who], fixed: {kind: b}}}
`)
	want := &Metric{
		Name:   "kubelog_custom_shared_total",
		Help:   "Both.",
		Labels: []Label{{Name: "kind", Values: []string{"a", "b"}}, {Name: "who"}},
	}
	if got := c.Metrics()[len(Builtin().Metrics()):]; !reflect.DeepEqual(got, []*Metric{want}) {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
}

func TestWrittenCatalogLoadsAsItself(t *testing.T) {
	original := mustParse(t, oneRule+"    metric: {name: a, labels: [x], observe: took}\n")
	var text bytes.Buffer
	if err := original.Write(&text); err != nil {
		t.Fatal(err)
	}
	loaded := mustParse(t, text.String())
	if loaded.Fingerprint() != original.Fingerprint() || !reflect.DeepEqual(loaded.Metrics(), original.Metrics()) {
		t.Error("the loaded catalog counts something else")
	}
	for _, want := range original.Rules() {
		got := loaded.Rule(want.Name)
		if got.Builtin {
			t.Errorf("%s was not replaced", got.Name)
		}
	}
	for _, kind := range original.Kinds() {
		got := *loaded.Kind(kind.Name)
		got.Position = kind.Position
		got.keyLines = kind.keyLines
		if !reflect.DeepEqual(&got, kind) {
			t.Errorf("got %+v, want %+v", got, kind)
		}
	}
}

func manyRules(n int) string {
	var text strings.Builder
	text.WriteString("rules:\n")
	for i := range n {
		fmt.Fprintf(&text, "  - {name: r%d, starts_with: 'Starting thing %d failed'}\n", i, i)
	}
	return text.String()
}

func TestLimitOnRules(t *testing.T) {
	mustParse(t, manyRules(MaxRules))
	if _, err := parseText(manyRules(MaxRules + 1)); err == nil || !strings.Contains(err.Error(), "limit of 1000") {
		t.Errorf("got %v", err)
	}
}

func TestReadingPathsAndGlobs(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	for name, text := range map[string]string{"a.yaml": oneRule, ".a.yaml": "{", "big.txt": strings.Repeat("#", MaxBytes)} {
		if err := os.WriteFile(at(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load(at("*.yaml"), at("a.yaml"), at("*.yml"))
	if err != nil || len(c.Files()) != 1 || c.Rule("mine") == nil {
		t.Fatalf("a file named twice, a hidden one and an empty glob give %v", err)
	}
	for path, cause := range map[string]string{at("gone.yaml"): "no such file", dir: "is a directory", at("big.txt"): "limit of 1 MiB"} {
		_, err := Load(at("a.yaml"), path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s", path, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(oneRule + "    metric: {name: a, labels: [x], observe: y}\n    examples: [{line: x}]\n")
	f.Add("rules: &all [&one {name: a, contains: b, subject: &s {or: *s}}, *one]")
	f.Add("rules:\n- <<: {name: a, contains: '\"'}\n  also: [null]\n  reasons: [null]\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "my.yaml") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		var m Matcher
		m.Match(c, &fakeRecord{message: text})
	})
}
