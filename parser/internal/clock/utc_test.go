package clock

import (
	"testing"
	"time"
)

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

func TestParseUsualKnowsEachDayOfTheCentury(t *testing.T) {
	for day := time.Date(2000, time.January, 1, 23, 59, 59, 0, time.UTC); day.Year() < 2100; day = day.AddDate(0, 0, 1) {
		if got, ok := Parse([]byte(day.Format(time.RFC3339))); !ok || !got.Time().Equal(day) {
			t.Fatalf("%v gives %v", day, got.Time())
		}
	}
}

func FuzzStamps(f *testing.F) {
	for _, seed := range []string{
		usualStamp, "2026-12-25T10:06:59.000001Z", "2026-12-25T10:07:00.999999Z", "2026-12-25T10:06:60.000000Z",
		"2026-12-25T10:06:34.72694xZ", "2026-12-25T10:06:34.7+01:00", "2028-02-29T10:06:34.726946Z",
	} {
		f.Add([]byte(usualStamp), []byte(seed))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var stamps Stamps
		for _, text := range [][]byte{first, second, first} {
			got, ok := stamps.Parse(text)
			want, wantOK := Parse(text)
			if ok != wantOK || ok && got != want {
				t.Errorf("%q gives %v, want %v", text, got.Time(), want.Time())
			}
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
	b.Run("same-minute", func(b *testing.B) {
		var stamps Stamps
		for b.Loop() {
			stamps.Parse(text)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			_, _ = parseISO(text)
		}
	})
}
