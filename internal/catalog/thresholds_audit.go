package catalog

import "time"

// The thresholds on audit logs that the report and the alerts share.
const (
	// AuditWindow is the span over which throttled and failed requests are added up.
	AuditWindow = 2 * time.Minute
	// AuditGoesOnAfter is how long either must stay past its threshold to count as going on.
	AuditGoesOnAfter = time.Minute

	// ThrottledCount is a number of one user's throttled requests in one AuditWindow.
	ThrottledCount = 30
	// Requests are failing if in one AuditWindow at least FailedCount, and more
	// than FailedShare of all, end in a server error or a timeout.
	FailedCount = 10
	FailedShare = 0.05
)
