package input

import "time"

const firstKubernetesYear = 2014

// plausibleDate returns a stored date, unless it is one of the fixed ones that stand for none.
func plausibleDate(stored, otherwise time.Time) time.Time {
	if stored.Year() < firstKubernetesYear {
		return otherwise
	}
	return stored
}

// date returns the date from which the parser takes the year of klog's headers.
// That is the file's own date, unless the log shows a year that disagrees with it.
// A log that shows no year takes that of the log before it, if the two begin
// within a week of each other, whatever the year.
func (w *walker) date(found evidence, modified time.Time) time.Time {
	const (
		weekDays       = 7
		halfYearMonths = 6
	)
	shown := found.dated
	daysApart := found.first.YearDay() - w.dated.YearDay()
	if !shown.IsZero() {
		w.dated = shown
	} else if max(daysApart, -daysApart) <= weekDays {
		shown = w.dated
	}
	agreesWithFile := shown.Before(modified) && shown.After(modified.AddDate(0, -halfYearMonths, 0))
	if shown.IsZero() || agreesWithFile {
		return modified
	}
	return shown.AddDate(0, halfYearMonths, 0)
}
