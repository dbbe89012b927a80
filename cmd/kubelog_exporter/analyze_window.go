package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
)

const timeForms = `2026-12-25T10:06:34Z, "2026-12-25 10:06" or 2026-12-25, in UTC unless a zone is given; or an age, such as 90m or 2d`

func parseWindow(since, until string, now time.Time) (w analyze.Window, err error) {
	if w.Since, _, err = parseTime(since, now); err != nil {
		return w, fmt.Errorf("--since: %w", err)
	}
	var wholeDay bool
	if w.Until, wholeDay, err = parseTime(until, now); err != nil {
		return w, fmt.Errorf("--until: %w", err)
	}
	if wholeDay {
		w.Until = w.Until.Add(24*time.Hour - 1)
	}
	if until != "" && w.Until.Before(w.Since) {
		return w, fmt.Errorf("--since (%s) is after --until (%s)", w.Since.Format(time.RFC3339), w.Until.Format(time.RFC3339))
	}
	return w, nil
}

// parseTime returns the zero time for an empty text.
func parseTime(text string, now time.Time) (t time.Time, wholeDay bool, err error) {
	if text == "" {
		return time.Time{}, false, nil
	}
	if age, err := model.ParseDuration(strings.TrimPrefix(text, "-")); err == nil {
		return now.Add(-time.Duration(age)).UTC(), false, nil
	}
	// This allows a space before the clock and before the zone.
	plain := strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), " UTC")
	if len(plain) > len(time.DateOnly) && plain[len(time.DateOnly)] == ' ' {
		plain = strings.Replace(plain, " ", "T", 1)
	}
	plain = strings.Replace(plain, " ", "", 1)
	if t, err := time.Parse(time.DateOnly, plain); err == nil {
		return t, true, nil
	}
	for _, clock := range []string{"T15:04:05", "T15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, plain); err == nil {
				return t.UTC(), false, nil
			}
		}
	}
	return time.Time{}, false, fmt.Errorf("%q is not a time with a date; write %s", text, timeForms)
}
