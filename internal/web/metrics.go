package web

import (
	"bytes"
	"log/slog"
	"net/http"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// scraperHeader is sent by Prometheus and by the agents that imitate it.
const scraperHeader = "X-Prometheus-Scrape-Timeout-Seconds"

// metricsHandler renders one scrape at a time into memory, and only then sends
// it. Many clients so cost little memory, and a stuck one holds up no other.
type metricsHandler struct {
	forScrapers, forOthers http.Handler
	rendering              sync.Mutex
}

func newMetricsHandler(config Config) *metricsHandler {
	handler := func(counts prometheus.Collector) http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(counts, version.NewCollector("kubelog_exporter"),
			collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{
			EnableOpenMetrics: true,
			ErrorLog:          slog.NewLogLogger(config.Logger.Handler(), slog.LevelError),
		})
	}
	return &metricsHandler{forScrapers: handler(config.Collector.ZeroFirst(config.ZeroFirstHold)), forOthers: handler(config.Collector)}
}

func (h *metricsHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	response := h.render(w, r)
	w.Header().Set("Content-Length", strconv.Itoa(response.body.Len()))
	w.WriteHeader(response.status)
	_, _ = response.body.WriteTo(w)
}

func (h *metricsHandler) render(w http.ResponseWriter, r *http.Request) *bufferedResponse {
	h.rendering.Lock()
	defer h.rendering.Unlock()
	response := &bufferedResponse{ResponseWriter: w, status: http.StatusOK}
	if r.Header.Get(scraperHeader) != "" {
		h.forScrapers.ServeHTTP(response, r)
	} else {
		h.forOthers.ServeHTTP(response, r)
	}
	return response
}

type bufferedResponse struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (b *bufferedResponse) WriteHeader(status int)      { b.status = status }
func (b *bufferedResponse) Write(p []byte) (int, error) { return b.body.Write(p) }
