package clock

import "testing"

const usualStamp = "2026-12-25T10:06:34.726946Z"

func FuzzParseUsual(f *testing.F) {
	if _, ok := parseUsual([]byte(usualStamp)); !ok {
		f.Fatal("the usual stamp was left to the library")
	}
	for _, seed := range []string{
		usualStamp, "2000-01-01T00:00:00Z", "2099-12-31T23:59:59.9999999999Z", "2027-02-29T10:06:34Z", "2026-04-31T10:06:34Z",
		"2026-12-25T24:00:00Z", "2026-12-25T10:06:60Z", "2026-12-25T10:06:34.Z", "2026-12-25T10:06:34+01:00", "2026-1x-25T10:06:34Z",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, ok := parseUsual(text)
		if !ok {
			return
		}
		want, err := parseISO(text)
		if err != nil || !got.Time().Equal(want) {
			t.Errorf("%q gives %v, and the library %v, %v", text, got.Time(), want, err)
		}
	})
}

// go test -run='^$' -bench=ParseUsual ./parser/internal/clock
func BenchmarkParseUsual(b *testing.B) {
	text := []byte(usualStamp)
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			parseUsual(text)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			_, _ = parseISO(text)
		}
	})
}
