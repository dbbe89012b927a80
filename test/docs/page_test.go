package docs

import (
	"fmt"
	"regexp"
	"strings"
)

// block is a fenced block of a page.
type block struct {
	language, text string
	// saveAs is set if the sentence before the block is "Save this as `NAME`:".
	saveAs string
}

var fencedBlock = regexp.MustCompile("(?ms)(?:Save this as `([^`]+)`:\\s+)?^```(\\w*)\\n(.*?)^```$")

func blocksOf(page string) []block {
	var blocks []block
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{saveAs: match[1], language: match[2], text: match[3]})
	}
	return blocks
}

// commands returns the commands of an sh block, without their comments.
func (b block) commands() []string {
	var commands []string
	for line := range strings.Lines(strings.ReplaceAll(b.text, "\\\n", "")) {
		command, _, _ := strings.Cut(" "+line, " #")
		command = strings.TrimSpace(command)
		if command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// findIn checks that the lines of a text block are in the output, in their
// order. Spacing does not matter, and "…" stands for any text.
func (b block) findIn(output string) error {
	rest := singleSpaced(output)
	for _, piece := range strings.FieldsFunc(b.text, func(r rune) bool { return r == '\n' || r == '…' }) {
		_, after, found := strings.Cut(rest, singleSpaced(piece))
		if !found {
			return fmt.Errorf("the page shows %q, which none of its commands gave in that place", piece)
		}
		rest = after
	}
	return nil
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
