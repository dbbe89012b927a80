package web

import (
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/common/expfmt"
)

// scraperHeader is sent by Prometheus and by the agents that imitate it.
const scraperHeader = "X-Prometheus-Scrape-Timeout-Seconds"

// metricsHandler is promhttp, behind the renderer and the sender.
type metricsHandler struct {
	handlers map[audience]http.Handler
	renderer *renderer
	sender   *sender
}

func newMetricsHandler(config Config, renderer *renderer, sender *sender) *metricsHandler {
	handlers := map[audience]http.Handler{
		scrapers: newPromHandler(config.Collector.ZeroFirst(config.ZeroFirstHold), config.Logger),
		others:   newPromHandler(config.Collector, config.Logger),
	}
	return &metricsHandler{handlers: handlers, renderer: renderer, sender: sender}
}

func newPromHandler(counts prometheus.Collector, logger *slog.Logger) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		counts,
		version.NewCollector("kubelog_exporter"),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		EnableOpenMetrics: true,
		// The recorder compresses.
		DisableCompression: true,
		ErrorLog:           slog.NewLogLogger(logger.Handler(), slog.LevelError),
	})
}

func (h *metricsHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v := view{audience: others, format: expfmt.NegotiateAccept(r.Header, expfmt.DefaultOpenMetricsAcceptedFormats()...)}
	if r.Header.Get(scraperHeader) != "" {
		v.audience = scrapers
	}
	a := h.renderer.render(r.Context(), v, func(w http.ResponseWriter) {
		// Clients share the answer, so it must depend on nothing else in this one's request.
		shared := &http.Request{Method: http.MethodGet, Header: http.Header{"Accept": r.Header.Values("Accept")}}
		w.Header().Add("Vary", scraperHeader)
		h.handlers[v.audience].ServeHTTP(w, shared)
	})
	h.sender.send(w, r, a)
}
