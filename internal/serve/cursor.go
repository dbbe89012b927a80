package serve

import (
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// cursor is a parser and its place in a log, from which a later run can take over.
type cursor struct {
	parser *parser.Parser
	export export.Live

	// settled is the last record boundary with nothing open, and end is where
	// reading has got to. They are nil until known, and for standard input.
	settled *tailer.Position
	end     *tailer.Position
	// replay is how many bytes still to come were counted by an earlier run,
	// which left off in the state resumed.
	replay  int64
	resumed savedSource
}

// newCursor takes the zero savedSource for a new log. emit gets no event that an earlier run counted.
func newCursor(options parser.Options, zone parser.Zone, resumed savedSource, emit func(parser.Event)) *cursor {
	c := &cursor{replay: resumed.Counted, resumed: resumed}
	options.Exports = &c.export
	c.parser = parser.New(options, func(event parser.Event) {
		if c.replay == 0 {
			emit(event)
		}
	})
	c.parser.AssumeZone(zone)
	if resumed.Parser != nil {
		c.settled = &resumed.Position
		c.parser.Restore(*resumed.Parser)
	}
	if c.replay == 0 {
		c.export.Restore(resumed.Export)
	}
	return c
}

// consume parses the next chunk, and returns how many of its bytes are new.
func (c *cursor) consume(chunk tailer.Chunk) int {
	c.parser.SetDate(chunk.Modified)
	if chunk.Position != nil && chunk.Position.Offset == 0 && c.replay == 0 {
		// A shipper may fill a new file with what it has sent before.
		c.export.BeginAgain()
	}
	fresh := c.replayCounted(chunk.Data)
	_, _ = c.parser.Write(fresh) // It never fails.
	if chunk.Position != nil {
		c.end = advanced(*chunk.Position, int64(len(chunk.Data)))
	}
	c.settle(int64(len(chunk.Data)))
	return len(fresh)
}

// replayCounted parses the start of data that an earlier run has counted, only
// to rebuild the line or block that was open. It returns the rest.
func (c *cursor) replayCounted(data []byte) []byte {
	n := min(c.replay, int64(len(data)))
	if n == 0 {
		return data
	}
	_, _ = c.parser.Write(data[:n])
	c.replay -= n
	if c.replay == 0 {
		c.parser.Restore(*c.resumed.Parser)
		// Any earlier, the marks would have kept the entries of an open trace from the parser.
		c.export.Restore(c.resumed.Export)
	}
	return data[n:]
}

func advanced(position tailer.Position, by int64) *tailer.Position {
	position.Offset += by
	return &position
}

// settle moves the boundary, if the parser's lies within the last bytes read. An earlier one may be in another file.
func (c *cursor) settle(lastBytes int64) {
	unsettled := c.parser.Unsettled()
	if c.end != nil && c.replay == 0 && unsettled <= lastBytes {
		c.settled = advanced(*c.end, -unsettled)
	}
}

// close counts whatever is open, because the next bytes will not continue it.
func (c *cursor) close() {
	c.parser.Close()
	if c.replay > 0 {
		c.export.Restore(c.resumed.Export)
	}
	c.replay = 0
	// After a gap there is no place to go on from until the next file comes.
	c.settled = nil
	c.settle(0)
}

// flush is for an idle log. It reports whether an open line or block has now been counted.
func (c *cursor) flush() bool {
	if c.replay > 0 || c.parser.Unsettled() == 0 {
		return false
	}
	c.parser.Flush()
	c.settle(0)
	return c.parser.Unsettled() == 0
}

// saved needs a settled position.
func (c *cursor) saved() savedSource {
	if c.replay > 0 {
		return c.resumed
	}
	return savedSource{Position: *c.settled, Counted: c.parser.Unsettled(), Parser: new(c.parser.State()), Export: c.export.Marks()}
}
