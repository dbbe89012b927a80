package conditions

import "time"

// memory is how long a condition of a live log is remembered after its end.
const memory = time.Hour

// Recent is for live logs. It returns the conditions that show now and those that ended lately, oldest first.
func (t *Tracker) Recent(now time.Time) []Shown {
	var recent []Shown
	for _, c := range t.Evaluate(now).Conditions {
		severity := c.SeverityAt(now)
		if severity != "" || now.Sub(c.To()) < memory {
			recent = append(recent, Shown{Condition: c, Now: severity})
		}
	}
	return recent
}
