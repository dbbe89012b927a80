package record

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

const (
	capnslogStampEnd  = len("2020-09-01 12:00:00.000000")
	capnslogHeaderEnd = capnslogStampEnd + len(" W | ")
	raftStampEnd      = len("raft2020/09/01 12:00:00")
)

func startsLikeCapnslog(line []byte) bool {
	return len(line) > capnslogHeaderEnd && line[4] == '-' && line[10] == ' ' && scan.HasPrefix(line[capnslogStampEnd+2:], " | ")
}

// decodeCapnslog reads "DATE TIME W | PACKAGE: TEXT".
func decodeCapnslog(r *Record, line []byte) Result {
	caller, message, _ := scan.Cut(line[capnslogHeaderEnd:], ": ")
	r.Reset(Capnslog, SeverityOfLetter(line[capnslogStampEnd+1]), message)
	r.Stamp = clock.Stamp{Format: clock.Local, Text: line[:capnslogStampEnd]}
	r.Caller = caller
	return Decoded
}

func startsLikeRaft(line []byte) bool {
	return len(line) > raftStampEnd+1 && scan.HasPrefix(line, "raft2") && line[8] == '/'
}

// decodeRaft reads "raftDATE TIME INFO: TEXT", which the raft library of etcd 3.4 writes.
func decodeRaft(r *Record, line []byte) Result {
	_, message, _ := scan.Cut(line[raftStampEnd:], ": ")
	r.Reset(Capnslog, SeverityOfLetter(line[raftStampEnd+1]), message)
	r.Stamp = clock.Stamp{Format: clock.Local, Text: line[len("raft"):raftStampEnd]}
	r.Caller = line[:len("raft")]
	return Decoded
}
