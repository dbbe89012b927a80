package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// schemaNode holds the parts of a JSON Schema that the test compares.
type schemaNode struct {
	Properties map[string]schemaNode
	Defs       map[string]schemaNode `json:"$defs"`
	AnyOf      []schemaNode
	Enum       []string
	MaxItems   int
	MaxLength  int
	Pattern    string
}

func yamlKeys(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			keys = append(keys, yamlKeys(field.Type)...)
		case name != "" && name != "-":
			keys = append(keys, name)
		}
	}
	slices.Sort(keys)
	return keys
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	text, err := os.ReadFile("../../docs/rules.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema schemaNode
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	keysOf := func(name string) []string { return slices.Sorted(maps.Keys(schema.Defs[name].Properties)) }
	rule := schema.Defs["rule"].Properties
	wording := schema.Defs["wording"].Properties
	for _, c := range []struct {
		what           string
		schema, loader any
	}{
		{"keys of a rule", keysOf("rule"), yamlKeys(reflect.TypeFor[Rule]())},
		{"keys of a wording", keysOf("wording"), yamlKeys(reflect.TypeFor[Wording]())},
		{"keys of a subject", keysOf("subject"), yamlKeys(reflect.TypeFor[Subject]())},
		{"keys of a reason", keysOf("reason"), yamlKeys(reflect.TypeFor[Reason]())},
		{"keys of an escalation", keysOf("escalation"), yamlKeys(reflect.TypeFor[Escalation]())},
		{"keys of a metric", keysOf("metric"), yamlKeys(reflect.TypeFor[Measure]())},
		{"keys of an example", keysOf("example"), yamlKeys(reflect.TypeFor[Example]())},
		{"severities", schema.Defs["severity"].Enum, severities()},
		{"meanings", rule["means"].Enum, meanings()},
		{"keys of a condition", keysOf("condition"), yamlKeys(reflect.TypeFor[Kind]())},
		{"keys of edges", keysOf("edges"), yamlKeys(reflect.TypeFor[Edges]())},
		{"causes", schema.Defs["condition"].Properties["cause"].Enum, causeNames()},
		{"components", rule["component"].AnyOf[0].Enum, components()},
		{"levels", wording["level"].AnyOf[0].Enum, levels()},
		{"echoes", wording["echo"].Enum, echoes()},
		{"most rules", schema.Properties["rules"].MaxItems, MaxRules},
		{"longest pattern", wording["pattern"].MaxLength, MaxPatternBytes},
		{"longest list", schema.Defs["phrases"].MaxItems, maxListLength},
		{"form of a name", schema.Defs["name"].Pattern, validName},
		{"form of a metric's name", schema.Defs["metric"].Properties["name"].Pattern, validMetricName},
	} {
		if fmt.Sprint(c.schema) != fmt.Sprint(c.loader) {
			t.Errorf("%s: the schema has %v, the loader %v", c.what, c.schema, c.loader)
		}
	}
}
