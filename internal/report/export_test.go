package report

// The limits that the tests go past.
const (
	MaxRows       = maxRows
	MaxSteps      = maxSteps
	MaxProblems   = maxProblems
	MaxIncidents  = maxIncidents
	MaxLaneEvents = maxLaneEvents
)
