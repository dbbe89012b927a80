package catalog

import "time"

// The thresholds that the report and the alerts share. One that belongs to a
// single rule stands in that rule, under escalate.
const (
	// AlertWindow is the span over which stall and counts are added up.
	AlertWindow = 5 * time.Minute
	// GoesOnAfter is how long trouble must last to count as going on.
	GoesOnAfter = 5 * time.Minute
	// BurstGap is the longest pause in trouble that goes on.
	BurstGap = 4 * time.Minute
	// IncidentGap is the shortest quiet time between two incidents.
	IncidentGap = 5 * time.Minute

	// StallWarning and StallCritical are amounts of write stall in one AlertWindow.
	StallWarning  = 5 * time.Second
	StallCritical = 20 * time.Second
	// TxnCritical is the duration of a single txn.
	TxnCritical = 5 * time.Second

	// FrequentCount restarts or elections within FrequentWindow are too many.
	FrequentCount  = 3
	FrequentWindow = 15 * time.Minute
	// An election takes about a second, and clients give up after five.
	LeaderlessWarning  = time.Second
	LeaderlessCritical = 5 * time.Second

	// UnavailableGap is the longest time between two failures to reach etcd that belong to one outage.
	UnavailableGap = 30 * time.Second
	// UnavailableCritical is an amount of etcd's unavailability in one
	// AlertWindow. A planned restart of ten seconds stays below it: with the
	// longest pauses that gRPC takes between dials, it lasts 18.8 s.
	UnavailableCritical = 20 * time.Second
	// DeadlinesAsProof is how many passed deadlines in one AlertWindow show an
	// outage with no other sign of one. Fewer may be those of impatient clients.
	DeadlinesAsProof = 3
)
