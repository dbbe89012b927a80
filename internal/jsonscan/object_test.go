package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzJSON compares the scanner with encoding/json.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"b\"\\\u00e9\ud83d\ude00\n","c":[1,{"d":"]"}], "e" : null,"f":-1.5e3}`)
	f.Fuzz(func(t *testing.T, line string) {
		var want map[string]json.RawMessage
		// A log line holds no raw line break.
		if !strings.HasPrefix(line, "{") || strings.ContainsAny(line, "\r\n") || !utf8.ValidString(line) {
			return
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			return
		}
		got := map[string]string{}
		var keys, values []byte
		o := NewObject([]byte(line))
		for o.Next() {
			got[string(Unescape(&keys, o.Key))] = string(Unescape(&values, o.Value))
		}
		if !o.Closed || len(got) != len(want) {
			t.Fatalf("got %q, closed: %v", got, o.Closed)
		}
		for key, raw := range want {
			var value string
			if raw[0] == '"' && json.Unmarshal(raw, &value) == nil && got[key] != value {
				t.Fatalf("%q: got %q, want %q", key, got[key], value)
			}
		}
	})
}
