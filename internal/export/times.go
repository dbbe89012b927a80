package export

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// moment is a time that an export gives.
type moment struct {
	time.Time
	// rough is set if it has no zone, or has lost digits.
	rough bool
}

// dateOrder is how a file writes dates such as 3/10/2026.
type dateOrder int

const (
	orderUnknown dateOrder = iota
	monthFirst
	dayFirst
)

var (
	errUnreadableTime = errors.New("is not a time that can be read")
	errAmbiguousDate  = errors.New("could have the day or the month first, and nothing near the start of the file says which")
	errLocalTime      = errors.New("is in a local time zone")
)

// timeError names the value that could not be used, and the remedy.
func timeError(f field, line int64, cause error) error {
	return fmt.Errorf("line %d: %.60q %w; export again with times in UTC and ISO 8601, as JSON has them", line, f.text(new([]byte)), cause)
}

// isPlausible keeps out times that mean "none", and those that do not fit in nanoseconds.
func isPlausible(t time.Time) bool { return t.Year() >= 2000 && t.Year() < 2200 }

// clock reads the times of one file.
type clock struct {
	order dateOrder
	// local is set if the file says that its times are not in UTC.
	local bool
	// searching is set during the search for the order, in which any reading of a date will do.
	searching bool
	// sawNumericDate is set once a date had the year last.
	sawNumericDate bool
	// latest is the last time that was read, from latestText. The lines of a trace share one.
	latest     moment
	latestText []byte
}

var (
	numericDate = regexp.MustCompile(`^(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})\.?(?:T|,? +)(.+)$`)
	namedDate   = regexp.MustCompile(`^(.*[A-Za-z]{3}.*\d{4})(?: @|,)? +(\d.+)$`)

	namedDateLayouts = []string{"Jan 2, 2006", "2 Jan 2006", "2-Jan-2006", "January 2, 2006", "2 January 2006"}
	// Each of these also takes a fraction of a second.
	zonedLayouts = []string{"15:04:05Z07:00", "15:04:05Z0700", "15:04:05 Z07:00", "15:04:05 Z0700", "15:04:05 UTC"}
	localLayouts = []string{"15:04:05", "3:04:05 PM", "15:04", "3:04 PM"}
)

// parse reads a time. line is the log line that it belongs to, whose klog header can tell the day from the month.
func (c *clock) parse(text, line []byte) (moment, error) {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return moment{}, errUnreadableTime
	}
	if bytes.Equal(text, c.latestText) {
		return c.latest, nil
	}
	at, err := c.parseAnyYear(string(text), line)
	if err != nil || !isPlausible(at.Time) {
		return moment{}, cmp.Or(err, errUnreadableTime)
	}
	// While the order of dates is being searched for, the next line may tell more about the same time.
	if !c.searching {
		c.latest = at
		c.latestText = append(c.latestText[:0], text...)
	}
	return at, nil
}

func (c *clock) parseAnyYear(text string, line []byte) (moment, error) {
	if at, ok := parseEpoch(text); ok {
		return at, nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return moment{Time: at}, nil
	}
	if at, err := time.Parse(time.DateTime, text); err == nil {
		return moment{Time: at, rough: true}, nil
	}
	// Browsers put a narrow space before AM.
	text = strings.Join(strings.Fields(text), " ")
	if m := numericDate.FindStringSubmatch(text); m != nil {
		return c.parseNumeric(m[1], m[2], m[3], m[4], line)
	}
	if m := namedDate.FindStringSubmatch(text); m != nil {
		for _, layout := range namedDateLayouts {
			if at, ok := parseDateAndTime(layout, m[1], m[2]); ok {
				return at, nil
			}
		}
	}
	return moment{}, errUnreadableTime
}

// parseNumeric takes the three numbers of a date in the order in which they are written.
func (c *clock) parseNumeric(first, second, third, timeOfDay string, line []byte) (moment, error) {
	const layout = "2006-1-2"
	if len(first) == len("2006") {
		at, ok := parseDateAndTime(layout, first+"-"+second+"-"+third, timeOfDay)
		if !ok {
			return moment{}, errUnreadableTime
		}
		return at, nil
	}
	c.sawNumericDate = true
	year := third
	if len(year) == len("06") {
		year = "20" + year
	}
	byMonth, monthFits := parseDateAndTime(layout, year+"-"+first+"-"+second, timeOfDay)
	byDay, dayFits := parseDateAndTime(layout, year+"-"+second+"-"+first, timeOfDay)
	if !monthFits && !dayFits {
		return moment{}, errUnreadableTime
	}
	if monthFits && dayFits {
		if byMonth.Equal(byDay.Time) {
			return byMonth, nil
		}
		monthFits = isTimeOf(line, byMonth)
		dayFits = isTimeOf(line, byDay)
	}
	switch {
	case monthFits && !dayFits:
		c.order = monthFirst
	case dayFits && !monthFits:
		c.order = dayFirst
	}
	switch {
	case c.order == dayFirst:
		return byDay, nil
	case c.order == monthFirst, c.searching:
		return byMonth, nil
	default:
		return moment{}, errAmbiguousDate
	}
}

// isTimeOf reports whether a line's own time is within a day of at.
func isTimeOf(line []byte, at moment) bool {
	var glancer parser.Glancer
	glance := glancer.At(line, at.Time)
	// An audit event may have been put together with the very time that is in question.
	return !glance.IsAudit && glance.Time.Sub(at.Time).Abs() <= 24*time.Hour
}

func parseDateAndTime(dateLayout, date, timeOfDay string) (moment, bool) {
	text := date + " " + strings.ToUpper(timeOfDay)
	for _, layout := range localLayouts {
		if at, err := time.Parse(dateLayout+" "+layout, text); err == nil {
			return moment{Time: at, rough: true}, true
		}
	}
	for _, layout := range zonedLayouts {
		if at, err := time.Parse(dateLayout+" "+layout, text); err == nil {
			return moment{Time: at}, true
		}
	}
	return moment{}, false
}

// parseEpoch reads seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their number of digits.
func parseEpoch(text string) (moment, bool) {
	const secondsDigits, nanosecondsDigits = 10, 19
	if len(text) < len("1E+12") || !scan.IsDigit(text[0]) || strings.ContainsAny(text, ":/") {
		return moment{}, false
	}
	// A spreadsheet rounds long numbers to a form such as 1.76723E+12.
	rounded := strings.ContainsAny(text, "eE")
	if rounded {
		number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil {
			return moment{}, false
		}
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole) < secondsDigits || len(whole) > nanosecondsDigits || (len(whole)-secondsDigits)%3 != 0 {
		return moment{}, false
	}
	digits := whole + fraction + "000000000"
	nanoseconds, err := strconv.ParseInt(digits[:nanosecondsDigits], 10, 64)
	return moment{Time: time.Unix(0, nanoseconds).UTC(), rough: rounded}, err == nil
}
