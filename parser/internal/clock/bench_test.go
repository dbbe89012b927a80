package clock

import (
	"testing"
	"time"
)

// Each benchmark here sets a shortcut beside the plain way. A whole trace of
// four lines has one record's time, one start, two times of day and two durations.
//
//	go test -run='^$' -bench=. ./parser/internal/clock

func BenchmarkNow(b *testing.B) {
	own := Stamp{Format: Klog, Text: []byte("1225 10:00:01.123456")}
	framed := []byte("2026-12-25T10:00:01.123456789Z")
	var c Clock
	b.Run("minute_remembered", func(b *testing.B) {
		for b.Loop() {
			c.Set(own, framed)
			c.Now()
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			c.minuteOf = minuteKey{}
			c.Set(own, framed)
			c.Now()
		}
	})
}

func BenchmarkTraceStart(b *testing.B) {
	text := []byte("25-Dec-2026 10:00:00.123")
	b.Run("date_remembered", func(b *testing.B) {
		var starts TraceStarts
		for b.Loop() {
			starts.Parse(text)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			_, _ = time.Parse(traceDateLayout+"15:04:05.000", string(text))
		}
	})
}

func BenchmarkParseDuration(b *testing.B) {
	for _, text := range [][]byte{[]byte("1205ms"), []byte("301.529104ms")} {
		b.Run(string(text)+"/usual", func(b *testing.B) {
			for b.Loop() {
				ParseDuration(text, MaxCall)
			}
		})
		b.Run(string(text)+"/plain", func(b *testing.B) {
			for b.Loop() {
				_, _ = time.ParseDuration(string(text))
			}
		})
	}
}
