package export

import (
	"bytes"
	"iter"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Limits on how much of one record is split into fields.
const (
	maxFields     = 1024
	maxFieldDepth = 5
)

// field is a value in a record. The zero field is absent.
type field struct {
	// path is in lower case, with a dot between the levels, so that nested JSON
	// and the dotted columns of its CSV form read the same.
	path, data []byte
	// escaped is set for the inside of a JSON string.
	escaped bool
	line    int64
}

// text returns the field without escapes. If it has any, the result is built in *buffer.
func (f field) text(buffer *[]byte) []byte {
	if !f.escaped {
		return f.data
	}
	return jsonscan.Unescape(buffer, f.data)
}

// paths are the places in which one thing may stand. The first that is there wins.
type paths []string

// record is a JSON object, a row of a table or a prefixed line. One value serves for all the records of a file.
type record struct {
	// fields starts with those of the batches around the record, which hold for it too. Its own begin at first.
	fields []field
	first  int
	// json is the whole record, if it is a JSON object.
	json []byte
	// derived holds the paths, and the values that are not in the input as they stand.
	derived []byte
	scratch []byte
}

// reset drops all fields, those of batches too.
func (r *record) reset() {
	*r = record{fields: r.fields[:0], derived: scan.Recycle(r.derived), scratch: r.scratch}
}

// find returns a field of the record or of its batches that is not empty.
func (r *record) find(candidates ...string) field { return findIn(r.fields, candidates) }

func findIn(fields []field, candidates paths) field {
	for _, path := range candidates {
		for i := len(fields) - 1; i >= 0; i-- {
			if f := &fields[i]; string(f.path) == path && len(f.data) > 0 {
				return *f
			}
		}
	}
	return field{}
}

// get returns the text of what find finds.
func (r *record) get(candidates ...string) string {
	return string(bytes.TrimSpace(r.find(candidates...).text(&r.scratch)))
}

// under yields the texts of the fields whose paths start with prefix, by the rest of their paths.
func (r *record) under(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, f := range r.fields {
			name, found := scan.CutPrefix(f.path, prefix)
			if found && len(f.data) > 0 && !yield(string(name), string(f.text(&r.scratch))) {
				return
			}
		}
	}
}

// pathOf returns the path of a member of the object at parent, which is empty for the record itself.
func (r *record) pathOf(parent, name []byte) []byte {
	start := len(r.derived)
	if len(parent) > 0 {
		r.derived = append(append(r.derived, parent...), '.')
	}
	r.derived = append(r.derived, jsonscan.Unescape(&r.scratch, name[:min(len(name), scan.MaxText)])...)
	path := r.derived[start:]
	for i := len(parent); i < len(path); i++ {
		if scan.IsUpper(path[i]) {
			path[i] += 'a' - 'A'
		}
	}
	return path
}

// addText adds a field that is no JSON string.
func (r *record) addText(name string, text []byte, line int64) {
	r.add(field{path: r.pathOf(nil, []byte(name)), data: text, line: line}, 0)
}

// addJSON adds a field whose value is valid JSON.
func (r *record) addJSON(path, value []byte, line int64) {
	f := field{path: path, data: value, line: line}
	if string(value) == "null" {
		return
	}
	if value[0] == '"' {
		f.data = value[1 : len(value)-1]
		f.escaped = true
	}
	r.add(f, 0)
}

// add adds a field and, if it is a JSON object, those inside it.
func (r *record) add(f field, depth int) {
	// Azure's CLI writes None for a column that a row lacks.
	if len(r.fields) >= maxFields || string(f.data) == "None" {
		return
	}
	r.fields = append(r.fields, f)
	if depth == maxFieldDepth || len(f.data) == 0 || f.data[0] != '{' && f.data[0] != '[' {
		return
	}
	for members := jsonscan.NewObject(r.objectIn(f)); members.Next() && len(r.fields) < maxFields; {
		isString := members.Kind == jsonscan.String
		if isString || string(members.Value) != "null" {
			r.add(field{path: r.pathOf(f.path, members.Key), data: members.Value, escaped: isString, line: f.line}, depth+1)
		}
	}
}

// objectIn returns the JSON object whose members are fields too, or nil.
func (r *record) objectIn(f field) []byte {
	start := len(r.derived)
	switch name := f.path[bytes.LastIndexByte(f.path, '.')+1:]; string(name) {
	case "@message", "message", "line", "body", "requestobject", "responseobject", "request", "response":
		// These are lines, or the bodies of requests.
		return nil
	case "properties", "user", "objectref", "responsestatus", "annotations":
		// Azure puts these objects in strings.
		if f.escaped {
			r.derived = append(r.derived, f.text(&r.scratch)...)
			return r.derived[start:]
		}
	case "attributes":
		if f.data[0] == '[' {
			r.derived = appendOTLPPairs(r.derived, f.data, 0)
			return r.derived[start:]
		}
	}
	if f.escaped {
		return nil
	}
	return f.data
}
