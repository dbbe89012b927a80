package catalog

// Meaning is what a match tells the code that follows a process, beyond its count.
// A routine rule with a meaning still makes a parser.Match.
type Meaning string

const (
	// EtcdCallFailed is a call of the apiserver that etcd did not answer.
	EtcdCallFailed Meaning = "etcd_call_failed"
	// EtcdDeadlinePassed is a call to etcd whose caller's time ran out. Something else may have used that time up.
	EtcdDeadlinePassed Meaning = "etcd_deadline_passed"
	// EtcdNotConnected is a call that failed because none of etcd's addresses had a connection.
	EtcdNotConnected Meaning = "etcd_not_connected"
	// EtcdHung is a call that failed after etcd had answered nothing for many seconds.
	EtcdHung Meaning = "etcd_silent"
	// Abandoned is a request or a dial that was given up. A silent etcd is one of many causes.
	Abandoned Meaning = "abandoned"
	// EtcdDialFailed is a failed connection to the etcd address in the subject. Other addresses may work.
	EtcdDialFailed Meaning = "etcd_dial_failed"
	// SlowWrite is a write to the datastore that took the time of the rule's took, and ended with the record.
	SlowWrite Meaning = "write_stall"
	// Exit is a process ending because of the error in the record.
	Exit Meaning = "exit"
	// Stopping is a process that was asked to stop.
	Stopping Meaning = "stopping"
)

func meanings() []Meaning {
	return []Meaning{EtcdCallFailed, EtcdDeadlinePassed, EtcdNotConnected, EtcdHung, Abandoned, EtcdDialFailed, SlowWrite, Exit, Stopping}
}
