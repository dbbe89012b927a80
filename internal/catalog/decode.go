package catalog

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is the top of a rule file.
type document struct {
	Rules []*Rule `yaml:"rules"`
}

// decode reads each YAML document of a file twice: strictly into rules, and
// as a tree that has their lines. The library handles byte order marks, UTF-16 and CRLF.
func decode(file File) ([]*Rule, error) {
	values := yaml.NewDecoder(bytes.NewReader(file.Text))
	values.KnownFields(true)
	trees := yaml.NewDecoder(bytes.NewReader(file.Text))
	var rules []*Rule
	for {
		var doc document
		err := values.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return rules, nil
		}
		if err != nil {
			return nil, yamlError(file, err)
		}
		var tree struct{ Rules []yaml.Node }
		if err := trees.Decode(&tree); err != nil {
			return nil, yamlError(file, err)
		}
		for i, rule := range doc.Rules {
			position := Position{File: file.Name, Line: tree.Rules[i].Line}
			if rule == nil {
				return nil, &Error{Position: position, Cause: "a rule is empty"}
			}
			rule.locate(position, &tree.Rules[i])
			rules = append(rules, rule)
		}
	}
}

// decodeBuiltin is decode for a file that tests have found valid. It reads the
// file only once, which shortens every start; BenchmarkDecode compares the two.
func decodeBuiltin(file File) ([]*Rule, error) {
	var tree struct{ Rules []yaml.Node }
	if err := yaml.Unmarshal(file.Text, &tree); err != nil {
		return nil, yamlError(file, err)
	}
	var rules []*Rule
	for i := range tree.Rules {
		node := &tree.Rules[i]
		rule := &Rule{}
		if err := node.Decode(rule); err != nil {
			return nil, yamlError(file, err)
		}
		rule.locate(Position{File: file.Name, Line: node.Line}, node)
		rules = append(rules, rule)
	}
	return rules, nil
}

func (r *Rule) locate(position Position, node *yaml.Node) {
	r.Position = position
	r.keyLines = map[string]int{}
	noteLines(r.keyLines, "", node)
	for i := range r.Examples {
		r.Examples[i].Position = position
		if line, found := r.keyLines["examples."+strconv.Itoa(i)]; found {
			r.Examples[i].Position.Line = line
		}
	}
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
	{`^field (.*) not found in type .*`, `unknown key "$1"`},
	{`^cannot unmarshal .* into catalog.document$`, `a file starts with "rules:"`},
	{`^cannot unmarshal .* into time.Duration$`, `expected a duration, such as 90s or 5m`},
	{`^cannot unmarshal !!(map|seq) into (\[\])?string$`, `expected text; quote text that holds ": " or starts with [ or {`},
	{`^cannot unmarshal .* into \[\].*`, `expected a list, each item after "- "`},
	{`^cannot unmarshal .* into catalog\.(Severity|Meaning|Rank|Echo)$`, `expected one word`},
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
