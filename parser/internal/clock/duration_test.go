package clock

import (
	"testing"
	"time"
)

func FuzzParseUsualDuration(f *testing.F) {
	for _, usual := range []string{"1205ms", "301.529104ms", "1.234567891s", "70ns"} {
		if _, ok := parseUsualDuration([]byte(usual)); !ok {
			f.Fatalf("%s was left to the library", usual)
		}
		f.Add([]byte(usual))
	}
	for _, seed := range []string{"1.s", ".5s", "ms", "0.0000019ms", "1.9999999999s", "9999999999s", "1m30s", "1.5µs", "-1s"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, ok := parseUsualDuration(text)
		if !ok {
			return
		}
		want, err := time.ParseDuration(string(text))
		if err != nil || got != want {
			t.Errorf("%q gives %v, and the library %v, %v", text, got, want, err)
		}
	})
}
