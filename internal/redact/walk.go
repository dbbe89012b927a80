package redact

import (
	"reflect"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/report"
)

// eachText replaces every string in the report that may hold text from a log.
// A field that is added later is redacted too, unless it is listed here.
func eachText(r *report.Report, change func(string) string) {
	ownWords := []string{
		"Kind", "Kinds", "Lane", "Severity", "NextStep", "Remedy", "Component", "Traces", "Mode", "Reason", "Operation",
		"Verb", "Cause", "Outcome", "Caller", "Figure", "Folder", "Layout",
	}
	eachString(reflect.ValueOf(r), "", func(field string, value reflect.Value) {
		if !slices.Contains(ownWords, field) {
			value.SetString(change(value.String()))
		}
	})
}

// eachLocation visits the file of every report.Location.
func eachLocation(r *report.Report, visit func(file string)) {
	eachString(reflect.ValueOf(r), "", func(field string, value reflect.Value) {
		if field == "File" {
			visit(value.String())
		}
	})
}

// eachString visits the strings in a value, each with the name of the field that holds it.
func eachString(value reflect.Value, field string, visit func(field string, value reflect.Value)) {
	switch value.Kind() {
	case reflect.String:
		visit(field, value)
	case reflect.Pointer:
		if !value.IsNil() {
			eachString(value.Elem(), field, visit)
		}
	case reflect.Slice:
		for i := range value.Len() {
			eachString(value.Index(i), field, visit)
		}
	case reflect.Struct:
		for member, inner := range value.Fields() {
			if member.IsExported() {
				eachString(inner, member.Name, visit)
			}
		}
	default:
	}
}
