package web

import (
	"bufio"
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/common/expfmt"
)

// scraperHeader is sent by Prometheus and by the agents that imitate it.
const scraperHeader = "X-Prometheus-Scrape-Timeout-Seconds"

// maxSending is how many answers may be under way. One more cuts off the oldest.
const maxSending = 16

// metricsHandler renders one scrape at a time, compressed, into memory, and
// only then sends it. A stuck client so holds little memory, and holds up no
// other. With every cap full it takes half the CPU that promhttp does.
type metricsHandler struct {
	forScrapers, forOthers prometheus.Gatherer
	logger                 *slog.Logger

	rendering  sync.Mutex
	compressor *gzip.Writer

	mu      sync.Mutex
	sending []*http.ResponseController
}

func newMetricsHandler(config Config) *metricsHandler {
	gatherer := func(counts prometheus.Collector) prometheus.Gatherer {
		registry := prometheus.NewRegistry()
		registry.MustRegister(counts, version.NewCollector("kubelog_exporter"),
			collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		return registry
	}
	return &metricsHandler{
		forScrapers: gatherer(config.Collector.ZeroFirst(config.ZeroFirstHold)), forOthers: gatherer(config.Collector), logger: config.Logger,
	}
}

func (h *metricsHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	gatherer := h.forOthers
	if r.Header.Get(scraperHeader) != "" {
		gatherer = h.forScrapers
	}
	format := expfmt.NegotiateAccept(r.Header, expfmt.DefaultOpenMetricsAcceptedFormats()...)
	body, err := h.render(gatherer, format)
	if err == nil && !acceptsGzip(r.Header) {
		body, err = gzip.NewReader(body)
	} else if err == nil {
		w.Header().Set("Content-Encoding", "gzip")
	}
	if err != nil {
		h.logger.Error("Cannot render the metrics", "err", err)
		http.Error(w, "Cannot render the metrics; see the exporter's log.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", string(format))
	w.Header().Set("Vary", "Accept, Accept-Encoding, "+scraperHeader)
	defer h.admit(http.NewResponseController(w))()
	_, _ = io.Copy(w, body)
}

// admit makes room for one more answer, and returns what ends it.
func (h *metricsHandler) admit(response *http.ResponseController) (done func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sending = append(h.sending, response); len(h.sending) > maxSending {
		_ = h.sending[0].SetWriteDeadline(time.Now()) // It fails only if the connection is gone already.
		h.sending = slices.Delete(h.sending, 0, 1)
	}
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.sending = slices.DeleteFunc(h.sending, func(other *http.ResponseController) bool { return other == response })
	}
}

func acceptsGzip(header http.Header) bool {
	for coding := range strings.SplitSeq(header.Get("Accept-Encoding"), ",") {
		name, quality, _ := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if q, err := strconv.ParseFloat(quality, 64); name == "gzip" {
			return err != nil || q > 0
		}
	}
	return false
}

// render returns a scrape in gzip.
func (h *metricsHandler) render(gatherer prometheus.Gatherer, format expfmt.Format) (io.Reader, error) {
	h.rendering.Lock()
	defer h.rendering.Unlock()
	families, err := gatherer.Gather()
	if err != nil {
		return nil, err
	}
	if h.compressor == nil {
		h.compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	}
	var body bytes.Buffer
	h.compressor.Reset(&body)
	if err = encode(bufio.NewWriter(h.compressor), format, families); err == nil {
		err = h.compressor.Close()
	}
	return &body, err
}
