package input

import "io"

// A decoder may get this far ahead of its reader.
const (
	aheadChunkSize = 256 << 10
	aheadChunks    = 8
)

// readAhead runs a decoder in a goroutine of its own, so that decompressing and
// parsing use two cores. BenchmarkTarGz in test/bench shows the gain.
type readAhead struct {
	filled chan chunk
	spent  chan []byte
	stop   chan struct{}

	current chunk
	// taken counts the bytes of current that have been read.
	taken int
}

// chunk is decoded data, and the error that followed it.
type chunk struct {
	data []byte
	err  error
}

func newReadAhead(decoder io.Reader) *readAhead {
	r := &readAhead{
		filled: make(chan chunk, aheadChunks),
		spent:  make(chan []byte, aheadChunks),
		stop:   make(chan struct{}),
	}
	go r.decode(decoder)
	return r
}

func (r *readAhead) decode(decoder io.Reader) {
	defer close(r.filled)
	for made := 0; ; made++ {
		var buffer []byte
		if made < aheadChunks {
			// Most files are small, so the buffers start small.
			buffer = make([]byte, min(bufferSize<<made, aheadChunkSize))
		} else {
			buffer = <-r.spent
		}
		select {
		case <-r.stop:
			return
		default:
		}
		next := fill(buffer, decoder)
		r.filled <- next
		if next.err != nil {
			return
		}
	}
}

// fill is io.ReadFull, except that it keeps the reader's own error.
func fill(buffer []byte, r io.Reader) chunk {
	var size int
	var err error
	for size < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[size:])
		size += n
	}
	return chunk{data: buffer[:size], err: err}
}

func (r *readAhead) Read(p []byte) (int, error) {
	for r.taken == len(r.current.data) {
		if r.current.err != nil {
			return 0, r.current.err
		}
		if r.current.data != nil {
			r.spent <- r.current.data
		}
		r.current = <-r.filled
		r.taken = 0
	}
	n := copy(p, r.current.data[r.taken:])
	r.taken += n
	return n, nil
}

// close returns once the decoder is no longer in use.
func (r *readAhead) close() {
	close(r.stop)
	close(r.spent)
	for range r.filled { //nolint:revive // The goroutine closes the channel as it ends.
	}
}
