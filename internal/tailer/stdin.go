package tailer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-kit/log/level"
)

// stdinReader follows a stream, which has no position.
type stdinReader struct {
	source   Source
	input    io.Reader
	timing   Timing
	faults   faultLog
	consumer Consumer
}

type readResult struct {
	data []byte
	err  error
}

func (s *stdinReader) run(ctx context.Context) {
	results, consumed := make(chan readResult), make(chan struct{}, 1)
	// A read cannot be interrupted, so nothing waits for this goroutine.
	go func() {
		buffer := make([]byte, chunkSize)
		for err := error(nil); err == nil; <-consumed {
			var n int
			n, err = s.input.Read(buffer)
			select {
			case results <- readResult{buffer[:n], err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	ticker := time.NewTicker(s.timing.Scan)
	defer ticker.Stop()
	for grew := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.consumer.Report(Status{Reading: true, Idle: time.Since(grew) >= s.timing.Idle})
		case result := <-results:
			s.consumer.Consume(Chunk{Data: result.data, Modified: time.Now()})
			grew = time.Now()
			if consumed <- struct{}{}; result.err != nil {
				s.end(result.err)
				return
			}
		}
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
