package web

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

// answer is a whole response, kept compressed in memory. A client that is slow
// to take it then holds little memory, and holds up no other. Clients may share one.
type answer struct {
	status int
	header http.Header
	// gzipped is nil for an answer that is only a status.
	gzipped []byte
}

// recorder is an http.ResponseWriter that makes an answer.
type recorder struct {
	answer     answer
	body       bytes.Buffer
	compressor *gzip.Writer
}

func record(write func(http.ResponseWriter)) *answer {
	r := &recorder{answer: answer{status: http.StatusOK, header: http.Header{}}}
	r.compressor, _ = gzip.NewWriterLevel(&r.body, gzip.BestSpeed) // The level is valid.
	write(r)
	_ = r.compressor.Close() // Writing to memory cannot fail.
	// The copies let go of the compressor, and of the buffer's spare room.
	return &answer{status: r.answer.status, header: r.answer.header, gzipped: bytes.Clone(r.body.Bytes())}
}

func (r *recorder) Header() http.Header            { return r.answer.header }
func (r *recorder) WriteHeader(status int)         { r.answer.status = status }
func (r *recorder) Write(data []byte) (int, error) { return r.compressor.Write(data) }

// busyAnswer is for a client that seems to have left. If it still reads, it must not take an empty answer for a real one.
func busyAnswer() *answer {
	return &answer{status: http.StatusServiceUnavailable}
}

// maxHeldBytes bounds the answers that are being sent, apart from the newest.
const maxHeldBytes = 8 << 20

// sender sends answers. When they hold too much memory, it cuts off the clients of the oldest.
type sender struct {
	mu sync.Mutex
	// deliveries is oldest first.
	deliveries []*delivery
}

type delivery struct {
	answer   *answer
	response *http.ResponseController
}

func (s *sender) send(w http.ResponseWriter, r *http.Request, a *answer) {
	d := &delivery{answer: a, response: http.NewResponseController(w)}
	// The time that the answer took to make does not count against its client.
	_ = d.response.SetWriteDeadline(time.Now().Add(writeTimeout))
	s.add(d)
	defer s.remove(d)

	if a.gzipped == nil {
		http.Error(w, http.StatusText(a.status), a.status)
		return
	}
	maps.Copy(w.Header(), a.header.Clone())
	w.Header().Add("Vary", "Accept-Encoding")
	var body io.Reader = bytes.NewReader(a.gzipped)
	if acceptsGzip(r.Header) {
		w.Header().Set("Content-Encoding", "gzip")
	} else {
		body, _ = gzip.NewReader(body) // record wrote it.
	}
	w.WriteHeader(a.status)
	_, _ = io.Copy(w, body)
}

func (s *sender) add(d *delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.bytesHeldBesides(d.answer) > maxHeldBytes {
		oldest := slices.IndexFunc(s.deliveries, func(other *delivery) bool { return other.answer != d.answer })
		_ = s.deliveries[oldest].response.SetWriteDeadline(time.Now()) // It fails only if the connection is gone already.
		s.deliveries = slices.Delete(s.deliveries, oldest, oldest+1)
	}
	s.deliveries = append(s.deliveries, d)
}

func (s *sender) bytesHeldBesides(newest *answer) int {
	counted := map[*answer]bool{newest: true}
	total := 0
	for _, d := range s.deliveries {
		if !counted[d.answer] {
			counted[d.answer] = true
			total += len(d.answer.gzipped)
		}
	}
	return total
}

func (s *sender) remove(d *delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deliveries = slices.DeleteFunc(s.deliveries, func(other *delivery) bool { return other == d })
}

func acceptsGzip(header http.Header) bool {
	for coding := range strings.SplitSeq(header.Get("Accept-Encoding"), ",") {
		name, quality, _ := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if name == "gzip" {
			q, err := strconv.ParseFloat(quality, 64)
			return err != nil || q > 0
		}
	}
	return false
}
