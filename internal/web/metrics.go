package web

import (
	"bufio"
	"bytes"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/common/expfmt"
)

// scraperHeader is sent by Prometheus and by the agents that imitate it.
const scraperHeader = "X-Prometheus-Scrape-Timeout-Seconds"

// metricsHandler renders one scrape at a time into memory, and only then sends
// it. Many clients so cost little memory, and a stuck one holds up no other.
// With every cap full it takes a third of the CPU that promhttp does.
type metricsHandler struct {
	forScrapers, forOthers prometheus.Gatherer
	logger                 *slog.Logger

	rendering  sync.Mutex
	compressor *gzip.Writer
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
	format, compressed := expfmt.NegotiateAccept(r.Header, expfmt.DefaultOpenMetricsAcceptedFormats()...), acceptsGzip(r.Header)
	body, err := h.render(gatherer, format, compressed)
	if err != nil {
		h.logger.Error("Cannot render the metrics", "err", err)
		http.Error(w, "Cannot render the metrics; see the exporter's log.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", string(format))
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Vary", "Accept, Accept-Encoding, "+scraperHeader)
	if compressed {
		w.Header().Set("Content-Encoding", "gzip")
	}
	_, _ = w.Write(body)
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

func (h *metricsHandler) render(gatherer prometheus.Gatherer, format expfmt.Format, compressed bool) ([]byte, error) {
	h.rendering.Lock()
	defer h.rendering.Unlock()
	families, err := gatherer.Gather()
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if !compressed {
		err = encode(bufio.NewWriter(&body), format, families)
		return body.Bytes(), err
	}
	if h.compressor == nil {
		h.compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	}
	h.compressor.Reset(&body)
	if err = encode(bufio.NewWriter(h.compressor), format, families); err == nil {
		err = h.compressor.Close()
	}
	return body.Bytes(), err
}
