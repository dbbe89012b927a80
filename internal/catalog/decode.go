package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is the top of a rule file.
type document struct {
	Rules      []*Rule `yaml:"rules"`
	Conditions []*Kind `yaml:"conditions,omitempty"`
}

func (d *document) add(other document) {
	d.Rules = append(d.Rules, other.Rules...)
	d.Conditions = append(d.Conditions, other.Conditions...)
}

// decode reads each YAML document of a file twice: strictly into rules, and
// as a tree that has their lines. The library handles byte order marks, UTF-16 and CRLF.
func decode(file File) (document, error) {
	values := yaml.NewDecoder(bytes.NewReader(file.Text))
	values.KnownFields(true)
	trees := yaml.NewDecoder(bytes.NewReader(file.Text))
	var all document
	for {
		var doc document
		err := values.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		var tree yaml.Node
		if err := cmp.Or(err, trees.Decode(&tree)); err != nil {
			return document{}, yamlError(file, err)
		}
		if err := doc.locate(file, &tree); err != nil {
			return document{}, err
		}
		all.add(doc)
	}
}

// decodeBuiltin is decode for a file that tests have found valid. It reads the
// file only once, which shortens every start; BenchmarkDecode compares the two.
func decodeBuiltin(file File) (document, error) {
	var tree yaml.Node
	var doc document
	if err := cmp.Or(yaml.Unmarshal(file.Text, &tree), tree.Decode(&doc)); err != nil {
		return document{}, yamlError(file, err)
	}
	return doc, doc.locate(file, &tree)
}

// locate tells each rule and kind where it was written.
func (d *document) locate(file File, root *yaml.Node) error {
	var tree struct{ Rules, Conditions []yaml.Node }
	if err := root.Decode(&tree); err != nil {
		return yamlError(file, err)
	}
	isEmpty := func(node yaml.Node) bool { return node.ShortTag() == "!!null" }
	nodes := slices.Concat(tree.Rules, tree.Conditions)
	if i := slices.IndexFunc(nodes, isEmpty); i >= 0 {
		return &Error{Position: Position{File: file.Name, Line: nodes[i].Line}, Cause: "a rule is empty"}
	}
	for i, kind := range d.Conditions {
		kind.locate(file, &tree.Conditions[i])
	}
	for i, rule := range d.Rules {
		rule.locate(file, &tree.Rules[i])
		for j := range rule.Examples {
			line := cmp.Or(rule.keyLines["examples."+strconv.Itoa(j)], rule.Position.Line)
			rule.Examples[j].Position = Position{File: file.Name, Line: line}
		}
	}
	return nil
}

func (k *Kind) locate(file File, node *yaml.Node) {
	k.Position = Position{File: file.Name, Line: node.Line}
	k.keyLines = map[string]int{}
	noteLines(k.keyLines, "", node)
}

// noteLines records the line of every key and item below a node, under its path.
func noteLines(lines map[string]int, prefix string, node *yaml.Node) {
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && child.Kind == yaml.MappingNode:
			lines[prefix+strconv.Itoa(i)] = child.Line
			noteLines(lines, prefix+strconv.Itoa(i)+".", child)
		case node.Kind == yaml.MappingNode && i%2 == 1:
			key := node.Content[i-1]
			lines[prefix+key.Value] = key.Line
			noteLines(lines, prefix+key.Value+".", child)
		}
	}
}

const noBreakSpace = "\u00a0"

var (
	yamlLine = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	// placeless fits the messages that the library gives without a line, wherever the fault is.
	placeless = regexp.MustCompile(`UTF-|Unicode|control characters|anchor|alias|merge`)
)

// yamlWordings put the library's messages into the terms of a rule file.
// Each is an expression and its replacement, and the first that fits is used.
var yamlWordings = []struct {
	library, ours string
}{
	{`^field (.*) not found in type catalog.document$`, `unknown key "$1"; a file starts with "rules:"`},
	{`^field rank not found .*`, `the key "rank" was removed; say what the rule explains with "cause" and "causes"`},
	{`^field finding not found .*`, `the key "finding" was removed; name the kind that the rule feeds with "condition"`},
	{`^field (goes_on|escalate|gap) not found in type catalog.Reason$`, `a reason no longer takes "$1"; give it a "condition" that has it`},
	{`^field (.*) not found in type .*`, `unknown key "$1"`},
	{`^cannot unmarshal .* into catalog.document$`, `a file starts with "rules:"`},
	{`^cannot unmarshal .* into time.Duration$`, `expected a duration, such as 90s or 5m`},
	{`^cannot unmarshal !!(map|seq) into (\[\])?string$`, `expected text; quote text that holds ": " or starts with [ or {`},
	{`^cannot unmarshal .* into \[\].*`, `expected a list, each item after "- "`},
	{`^cannot unmarshal .* into catalog\.(Severity|Meaning|Cause|SubjectType|Echo)$`, `expected one word`},
	{`^cannot unmarshal .* into (catalog\.|map\[).*`, `expected keys and values, each as "key: value"`},
	{`^mapping values are not allowed.*`, `$0; check the indentation, and quote text that holds ": "`},
	{`^found character that cannot start any token`, "$0; indent with spaces, not tabs, and quote text that starts with @, ` or %"},
	{`^found unknown escape character`, `$0; put text with a backslash in single quotes`},
	{`.*(UTF-8|Unicode|control characters).*`, `$0; save the file as UTF-8 text`},
}

// yamlError keeps the first of the library's complaints.
func yamlError(file File, err error) error {
	message := err.Error()
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typeError.Errors[0]
	}
	head := yamlLine.FindStringSubmatch(message)
	line, _ := strconv.Atoi(head[1])
	cause := strings.TrimPrefix(message, head[0])
	if line == 0 && !placeless.MatchString(cause) {
		// The library leaves the number out for the first line.
		line = 1
	}
	for _, wording := range yamlWordings {
		library := regexp.MustCompile(wording.library)
		if library.MatchString(cause) {
			cause = library.ReplaceAllString(cause, wording.ours)
			break
		}
	}
	if bytes.Contains(file.Text, []byte(noBreakSpace)) {
		cause += "; the file has no-break spaces, as text copied from a web page does"
	}
	return &Error{Position: Position{File: file.Name, Line: line}, Cause: cause}
}
