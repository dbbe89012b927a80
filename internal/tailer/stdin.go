package tailer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-kit/log/level"
)

// longestStreamBacklog is for a stream that never pauses.
const longestStreamBacklog = 10 * time.Second

// stdinReader follows a stream, which has no position.
type stdinReader struct {
	source   Source
	input    io.Reader
	timing   Timing
	faults   faultLog
	consumer Consumer
}

func newStdinReader(config Config, label string) *stdinReader {
	return &stdinReader{
		source: Source{ID: "stdin", Kind: Stream, Path: StdinPath, Label: label},
		input:  config.Stdin,
		timing: config.Timing,
		faults: newFaultLog(config),
	}
}

type readResult struct {
	data []byte
	err  error
}

func (s *stdinReader) run(ctx context.Context) {
	results := make(chan readResult)
	// A read cannot be interrupted, so nothing waits for this goroutine.
	go s.read(ctx, results)
	ticker := time.NewTicker(s.timing.Scan)
	defer ticker.Stop()
	began := time.Now()
	grew := began
	backlog := true
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.consumer.Report(Status{Reading: true, Idle: time.Since(grew) >= s.timing.Idle})
		case result := <-results:
			// A stream begins with what was written before, and its first pause ends that.
			backlog = backlog && time.Since(grew) < s.timing.Scan && time.Since(began) < longestStreamBacklog
			s.consumer.Consume(Chunk{Data: result.data, Modified: time.Now(), Backlog: backlog})
			grew = time.Now()
			if result.err != nil {
				s.end(result.err)
				return
			}
		}
	}
}

// read fills one buffer while run consumes the other. results has no buffer of
// its own, so run is done with one result before it takes the next.
func (s *stdinReader) read(ctx context.Context, results chan<- readResult) {
	filling := make([]byte, chunkSize)
	spare := make([]byte, chunkSize)
	for {
		n, err := s.input.Read(filling)
		select {
		case results <- readResult{data: filling[:n], err: err}:
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
		filling, spare = spare, filling
	}
}

func (s *stdinReader) end(err error) {
	if errors.Is(err, io.EOF) {
		_ = level.Warn(s.faults.logger).Log("msg", "Standard input has ended; its counts are still served")
	} else {
		s.faults.add(s.source.Path, err)
		s.faults.deliver(s.consumer.Fault)
	}
	s.consumer.End()
	s.consumer.Report(Status{})
}
