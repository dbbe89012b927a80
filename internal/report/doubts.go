package report

import "fmt"

// Doubt is a blind spot that showed as the logs were read.
type Doubt struct {
	Kind string
	// Format has a %s for each of the Logs, and no other text of the input.
	Format string
	Logs   []string
	Remedy string
}

// Text fills in the logs, as show names them.
func (d Doubt) Text(show func(log string) string) string {
	return fmt.Sprintf(d.Format, convert(d.Logs, func(log string) any { return show(log) })...)
}
