package input

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSpacingIsPlainWhereverItStands(t *testing.T) {
	const odd, plain = "a\u00a0b\rc\r\nd\r\r\n\u00a9\u00a0\r", "a b\nc\r\nd\n\r\n\u00a9 \n"
	for cut := range len(odd) {
		stored := io.MultiReader(strings.NewReader(odd[:cut]), strings.NewReader(odd[cut:]))
		if err := iotest.TestReader(decode(bufio.NewReader(stored)), []byte(plain)); err != nil {
			t.Errorf("in small reads, cut at %d: %v", cut, err)
		}
		stored = io.MultiReader(strings.NewReader(odd[:cut]), strings.NewReader(odd[cut:]))
		text, err := io.ReadAll(decode(bufio.NewReader(stored)))
		must(t, err)
		if string(text) != plain {
			t.Errorf("cut at %d: got %q, want %q", cut, text, plain)
		}
	}
}

func TestUTF16WithoutAByteOrderMarkIsRefusedByName(t *testing.T) {
	_, summary := readPiped(t, strings.Join(strings.Split(apiserverLine(1), ""), "\x00")+"\x00")
	wantProblem(t, summary, "UTF-16 with no byte order mark")
}
