package jsonscan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const etcdRecord = `{"level":"warn","ts":"2026-12-25T10:00:02.000000Z","caller":"txn/util.go:93","msg":"apply request took too long",` +
	`"took":"150ms","expected-duration":"100ms","prefix":"read-only range ","request":"key:\"/registry/pods/a/b\" ",` +
	`"response":"range_response_count:1 size:5"}`

// BenchmarkObject compares two ways to get the members of an etcd record that the parser needs.
//
//	go test -run='^$' -bench=Object ./internal/jsonscan
func BenchmarkObject(b *testing.B) {
	line := []byte(etcdRecord)
	b.Run("jsonscan", func(b *testing.B) {
		var buffer []byte
		for b.Loop() {
			for o := NewObject(line); o.Next(); {
				Unescape(&buffer, o.Value)
			}
		}
	})
	b.Run("encoding_json", func(b *testing.B) {
		var record struct{ Level, TS, Caller, Msg, Took, Prefix, Request string }
		for b.Loop() {
			if err := json.Unmarshal(line, &record); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestCutObjectGivesWhatItHas(t *testing.T) {
	var got []string
	o := NewObject([]byte(`{"a":[1,"]"],"b":{"c":2},"d":3,"e":"cu`))
	for o.Next() {
		got = append(got, fmt.Sprintf("%s=%s %d %v", o.Key, o.Value, o.Kind, o.Whole))
	}
	want := []string{`a=[1,"]"] 2 true`, `b={"c":2} 3 true`, `d=3 0 true`, `e=cu 1 false`}
	if !slices.Equal(got, want) || o.Closed {
		t.Errorf("got %q, closed: %v", got, o.Closed)
	}
}

func TestTakeNumberTakesOnlyAWholeInteger(t *testing.T) {
	for text, want := range map[string]string{
		`{"n":200}`: "200", `{"n":7,"m":8}`: "7",
		`{"n":20`: "", `{"n":2.5}`: "", `{"n":-2}`: "", `{"n":"2"}`: "", `{"m":2}`: "",
	} {
		o := NewObject([]byte(text))
		got := string(o.TakeNumber(`"n":`))
		if got != want || string(o.Unread()) != text[1:] && want == "" {
			t.Errorf("%s: got %q before %q, want %q", text, got, o.Unread(), want)
		}
	}
}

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

func TestElements(t *testing.T) {
	for array, want := range map[string]string{
		"[ 1 ,\n\t\"a,]\", {\"b\": [2, 3]},[]\r\n]": `<1><"a,]"><{"b": [2, 3]}><[]>`,
		`["cut`: `<"cut>`,
		`[]`:    "",
		`{}`:    "",
	} {
		got := ""
		for element := range Elements([]byte(array)) {
			got += "<" + string(element) + ">"
		}
		if got != want {
			t.Errorf("got %s from %s", got, array)
		}
	}
}
