package export

import (
	"encoding/json"
	"strings"
)

// otlpValue is OTLP's AnyValue, of which one member is set.
type otlpValue struct {
	String json.RawMessage `json:"stringValue"`
	Bool   json.RawMessage `json:"boolValue"`
	Double json.RawMessage `json:"doubleValue"`
	Int    json.Number     `json:"intValue"`
	Array  *struct {
		Values []otlpValue `json:"values"`
	} `json:"arrayValue"`
	Object *struct {
		Values []otlpPair `json:"values"`
	} `json:"kvlistValue"`
}

type otlpPair struct {
	Key   string    `json:"key"`
	Value otlpValue `json:"value"`
}

// appendJSON appends the value as plain JSON.
func (v *otlpValue) appendJSON(b []byte) []byte {
	switch {
	case v.String != nil:
		return append(b, v.String...)
	case v.Bool != nil:
		return append(b, v.Bool...)
	case v.Double != nil:
		return append(b, v.Double...)
	case v.Int != "":
		return append(b, v.Int...)
	case v.Array != nil:
		b = append(b, '[')
		for i, element := range v.Array.Values {
			if i > 0 {
				b = append(b, ',')
			}
			b = element.appendJSON(b)
		}
		return append(b, ']')
	case v.Object != nil:
		members := make([]member, len(v.Object.Values))
		for i, pair := range v.Object.Values {
			members[i] = member{key: pair.Key, value: pair.Value.appendJSON(nil)}
		}
		return appendObject(b, members)
	default:
		return append(b, "null"...)
	}
}

// addAttributes adds the strings in a list of OTLP attributes as fields under path.
func (r *record) addAttributes(path string, list field) {
	var pairs []otlpPair
	if err := json.Unmarshal(list.data, &pairs); err != nil {
		return
	}
	for _, pair := range pairs {
		if quoted := pair.Value.String; len(quoted) >= len(`""`) {
			f := field{data: quoted[1 : len(quoted)-1], escaped: true, line: list.line}
			r.add(path+"."+strings.ToLower(pair.Key), f, maxFieldDepth)
		}
	}
}

// otlpBody returns a record's body. One that the Collector has parsed becomes JSON again.
func otlpBody(m *match) ([]byte, error) {
	if body, found := m.record.own(paths{"body.stringvalue"}); found {
		return body.text(), nil
	}
	var body otlpValue
	if err := json.Unmarshal(m.text.data, &body); err != nil {
		return nil, errDamaged
	}
	return body.appendJSON(nil), nil
}
