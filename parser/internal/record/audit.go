package record

// decodeAudit leaves the event in r.Event. It has no message, and no rule applies to it.
func decodeAudit(r *Record, line []byte) Result {
	if !r.Event.Decode(line) {
		return NotARecord
	}
	r.Reset(Audit, Info, nil)
	return Decoded
}

func decodeLegacyAudit(r *Record, _ []byte) Result {
	r.Reset(LegacyAudit, Info, nil)
	return Decoded
}
