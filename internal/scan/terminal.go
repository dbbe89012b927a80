package scan

import "bytes"

const escape = 0x1b

// HasEscape reports whether AppendPlain could change a line of this text.
func HasEscape(text []byte) bool { return bytes.IndexByte(text, escape) >= 0 }

// AppendPlain appends line to dst without its terminal control sequences.
func AppendPlain(dst, line []byte) []byte {
	for {
		before, sequence, found := bytes.Cut(line, []byte{escape, '['})
		dst = append(dst, before...)
		if !found {
			return dst
		}
		line = bytes.TrimLeft(sequence, "0123456789;:?")
		if len(line) > 0 && IsLetter(line[0]) {
			line = line[1:]
		}
	}
}
