package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
)

// isTabbed reports whether a line is several klog records with tabs between them.
func isTabbed(line []byte) bool {
	const fewestRecords = 3
	if !startsRecord(line) {
		return false
	}
	records := 0
	for message := range tabbedMessages(line) {
		if klogStamp(message) != nil {
			records++
		}
	}
	return records >= fewestRecords
}

// tabbedMessages splits a line at each tab that a record follows.
func tabbedMessages(line []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for i, c := range line {
			if c != '\t' || !startsRecord(line[i+1:]) {
				continue
			}
			if !yield(line[start:i]) {
				return
			}
			start = i + 1
		}
		yield(line[start:])
	}
}

// readTabbed reads lines that each hold a page of messages.
func (d *decoder) readTabbed(r io.Reader, outer envelope) error {
	pages := bufio.NewScanner(r)
	pages.Buffer(nil, MaxRecord)
	var number int64
	for pages.Scan() {
		number++
		for message := range tabbedMessages(pages.Bytes()) {
			if err := d.bareLine(message, number, outer); err != nil {
				return err
			}
		}
	}
	if errors.Is(pages.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number+1, errTooLarge)
	}
	return pages.Err()
}
