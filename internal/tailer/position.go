package tailer

import "hash/crc64"

// Position is a place in a log, which can be found again after the file has
// been renamed or compressed. Its JSON is part of the checkpoint.
type Position struct {
	// Run is the container's restart count.
	Run  int         `json:"run,omitzero"`
	Head Fingerprint `json:"head"`
	// Offset counts uncompressed bytes.
	Offset int64 `json:"offset"`
	// Earlier lists the log's older files, which are not to be read again.
	Earlier []KnownFile `json:"earlier,omitempty"`
	// Final marks the end of a log whose pod was replaced, so that its deletion is no gap.
	Final bool `json:"final,omitzero"`
}

// KnownFile identifies a file by its name, its first bytes, or both.
type KnownFile struct {
	Name string      `json:"name,omitempty"`
	Head Fingerprint `json:"head,omitzero"`
}

// Fingerprint is a checksum of a file's first bytes. Inodes are reused at once,
// and compression makes a new one.
type Fingerprint struct {
	Length int    `json:"length"`
	Sum    uint64 `json:"sum,string"`
}

const headSize = 1024

func fingerprintOf(head []byte) Fingerprint {
	return Fingerprint{Length: len(head), Sum: crc64.Checksum(head, crc64.MakeTable(crc64.ECMA))}
}

// distinctive reports whether a match is proof enough that a file in a new
// place is an old one. Two logs may well begin with the same short line.
func (f Fingerprint) distinctive() bool { return f.Length >= headSize/4 }

// matches reports whether head starts with the bytes that f was made from.
func (f Fingerprint) matches(head []byte) bool {
	return f.Length >= 0 && len(head) >= f.Length && fingerprintOf(head[:f.Length]) == f
}
