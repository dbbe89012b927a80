package harness

import (
	"regexp"
	"strconv"
	"time"
)

// LineClock returns a clock for one PodLog that replays a saved log. It stamps
// each line with its own time, as the runtime did, and a line without one like
// the line before. The exporter takes the year and the zone from the stamps, so
// stamping old lines with the present could shift them. Text klog has no year;
// give the one in which the log was written.
func LineClock(year int) func(line []byte) time.Time {
	header := regexp.MustCompile(`^(?:[IWEF](\d{4} [\d:.]{15})|\{(?:"level":"\w+",)?"ts":(?:"([^"]+)"|(\d{13})))`)
	last := time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	return func(line []byte) time.Time {
		match := header.FindSubmatch(line)
		if match == nil {
			return last
		}
		if at, err := time.Parse("2006 0102 15:04:05.000000", strconv.Itoa(year)+" "+string(match[1])); err == nil {
			last = at
		} else if at, err := time.Parse(time.RFC3339Nano, string(match[2])); err == nil {
			last = at
		} else if milliseconds, err := strconv.ParseInt(string(match[3]), 10, 64); err == nil {
			last = time.UnixMilli(milliseconds)
		}
		return last
	}
}
