package report

// The limits that the tests go past.
const (
	MaxRows         = maxRows
	MaxSteps        = maxSteps
	MaxPatterns     = maxPatterns
	MaxProblems     = maxProblems
	MaxIncidents    = maxIncidents
	MaxLeaderEvents = maxLeaderEvents
	MaxLaneEvents   = maxLaneEvents
	FineSeries      = fineSeries
)
