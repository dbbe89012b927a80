package export

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Limits on how much of one record is split into fields.
const (
	maxFields     = 1024
	maxFieldDepth = 5
)

// record is a JSON object or a row of a CSV file. A field's path is in lower case, with a dot
// between the levels, so that nested JSON and the dotted columns of its CSV form read the same.
type record struct {
	fields map[string]field
	// batch is the object in whose array this record stands. Its fields hold for this record too.
	batch *record
	// members are those of a JSON object, as they stand.
	members []member
}

type member struct {
	key   string
	value json.RawMessage
}

type field struct {
	data []byte
	// escaped is set for the inside of a JSON string.
	escaped bool
	line    int64
}

func (f field) text() []byte {
	if !f.escaped {
		return f.data
	}
	var buffer []byte
	return jsonscan.Unescape(&buffer, f.data)
}

// paths are the places in which one thing may stand. The first that is there wins.
type paths []string

func newRecord(batch *record) *record {
	return &record{fields: make(map[string]field, 16), batch: batch}
}

// own returns a field of the record itself.
func (r *record) own(candidates paths) (field, bool) {
	for _, path := range candidates {
		if f, found := r.fields[path]; found {
			return f, true
		}
	}
	return field{}, false
}

// find returns a field of the record or of its batches that is not empty.
func (r *record) find(candidates ...string) (field, bool) {
	for ; r != nil; r = r.batch {
		for _, path := range candidates {
			if f := r.fields[path]; len(f.data) > 0 {
				return f, true
			}
		}
	}
	return field{}, false
}

// get returns the text of what find finds.
func (r *record) get(candidates ...string) string {
	f, _ := r.find(candidates...)
	return strings.TrimSpace(string(f.text()))
}

// under returns the fields whose paths start with prefix, by the rest of their paths.
func (r *record) under(prefix string) map[string]string {
	found := map[string]string{}
	for path, f := range r.fields {
		if name, ok := strings.CutPrefix(path, prefix); ok && len(f.data) > 0 {
			found[name] = string(f.text())
		}
	}
	return found
}

// addJSON adds a member whose value is valid JSON.
func (r *record) addJSON(key string, value json.RawMessage, line int64) {
	if len(r.members) == maxFields {
		return
	}
	value = onOneLine(value)
	r.members = append(r.members, member{key: key, value: value})
	switch {
	case scan.HasPrefix(value, `"`):
		r.add(strings.ToLower(key), field{data: value[1 : len(value)-1], escaped: true, line: line}, 0)
	case string(value) != "null":
		r.add(strings.ToLower(key), field{data: value, line: line}, 0)
	}
}

// wholeFields are never split: they are lines, or the bodies of requests.
var wholeFields = []string{"@message", "message", "line", "requestobject", "responseobject", "request", "response"}

// quotedObjects hold JSON as a string in Azure's records and tables.
var quotedObjects = []string{"properties", "user", "objectref", "responsestatus", "annotations"}

// add adds a field and, if it is a JSON object, those inside it.
func (r *record) add(path string, f field, depth int) {
	if len(r.fields) >= maxFields {
		return
	}
	r.fields[path] = f
	if depth == maxFieldDepth {
		return
	}
	name := path[strings.LastIndexByte(path, '.')+1:]
	isObject := scan.HasPrefix(f.data, "{")
	switch {
	case name == "attributes" && scan.HasPrefix(f.data, "["):
		r.addAttributes(path, f)
	case isObject && f.escaped && slices.Contains(quotedObjects, name):
		r.addMembers(path, field{data: f.text(), line: f.line}, depth)
	case isObject && !f.escaped && !slices.Contains(wholeFields, name):
		r.addMembers(path, f, depth)
	}
}

func (r *record) addMembers(path string, f field, depth int) {
	object := jsonscan.NewObject(onOneLine(f.data))
	for object.Next() {
		if object.Kind == jsonscan.Literal && string(object.Value) == "null" {
			continue
		}
		key := field{data: object.Key, escaped: true}.text()
		inner := field{data: object.Value, escaped: object.Kind == jsonscan.String, line: f.line}
		r.add(path+"."+strings.ToLower(string(key)), inner, depth+1)
	}
}

// onOneLine takes the indentation out of JSON. Other text stays as it is.
func onOneLine(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 {
		return text
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return text
	}
	return compact.Bytes()
}
