package input

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSpacingIsPlainWhereverItStands(t *testing.T) {
	const odd, plain = "a\u00a0b\rc\r\nd\r\r\n\u00a9\u00a0\r", "a b\nc\r\nd\n\r\n\u00a9 \n"
	const transformBuffer = 4096
	offsets := []int{0, headSize + 1}
	for offset := transformBuffer - len(odd); offset <= transformBuffer; offset++ {
		offsets = append(offsets, offset)
	}
	for _, offset := range offsets {
		padding := strings.Repeat("x", offset)
		text, err := io.ReadAll(decode(strings.NewReader(padding + odd)))
		must(t, err)
		if end := strings.TrimPrefix(string(text), padding); end != plain {
			t.Errorf("after %d bytes: got %.100q, want %q", offset, end, plain)
		}
	}
	text, err := io.ReadAll(decode(iotest.OneByteReader(strings.NewReader(odd))))
	must(t, err)
	if string(text) != plain {
		t.Errorf("byte by byte: got %q, want %q", text, plain)
	}
}

func TestUTF16WithoutAByteOrderMarkIsRefusedByName(t *testing.T) {
	_, summary := readPiped(t, strings.Join(strings.Split(apiserverLine(1), ""), "\x00")+"\x00")
	wantProblem(t, summary, "UTF-16 with no byte order mark")
}
