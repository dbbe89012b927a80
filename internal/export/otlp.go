package export

import "github.com/kubelogexporter/kubelog_exporter/internal/jsonscan"

// maxOTLPDepth is deeper than any object that a component logs.
const maxOTLPDepth = 32

// otlpBody returns a record's body. One that the Collector has parsed becomes JSON again.
func otlpBody(l *level, body field) ([]byte, error) {
	if body.escaped {
		return body.text(&l.text), nil
	}
	if value := jsonscan.NewObject(body.data); value.Next() && string(value.Key) == "stringValue" {
		return jsonscan.Unescape(&l.text, value.Value), nil
	}
	l.text = appendOTLPValue(l.text[:0], body.data, 0)
	return l.text, nil
}

// appendOTLPValue appends an AnyValue, which is an object with one member, as plain JSON.
func appendOTLPValue(b, anyValue []byte, depth int) []byte {
	value := jsonscan.NewObject(anyValue)
	if !value.Next() || depth > maxOTLPDepth {
		return append(b, "null"...)
	}
	switch string(value.Key) {
	case "kvlistValue":
		return appendOTLPPairs(b, memberOf(value.Value, "values"), depth+1)
	case "arrayValue":
		b = append(b, '[')
		for element := range jsonscan.Elements(memberOf(value.Value, "values")) {
			b = appendOTLPValue(appendComma(b), element, depth+1)
		}
		return append(b, ']')
	case "stringValue", "bytesValue":
		return appendQuoted(b, value.Value)
	default:
		// An integer loses the quotes that it came in.
		return append(b, value.Value...)
	}
}

// appendOTLPPairs appends a list of keys and values as a JSON object.
func appendOTLPPairs(b, pairs []byte, depth int) []byte {
	b = append(b, '{')
	for pair := range jsonscan.Elements(pairs) {
		b = appendQuoted(appendComma(b), memberOf(pair, "key"))
		b = appendOTLPValue(append(b, ':'), memberOf(pair, "value"), depth)
	}
	return append(b, '}')
}

// memberOf returns a member's value, without the quotes of a string.
func memberOf(object []byte, key string) []byte {
	for members := jsonscan.NewObject(object); members.Next(); {
		if string(members.Key) == key {
			return members.Value
		}
	}
	return nil
}

// appendComma appends a comma unless an object or an array has only just begun.
func appendComma(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}

func appendQuoted(b, escaped []byte) []byte { return append(append(append(b, '"'), escaped...), '"') }
