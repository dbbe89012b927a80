package web

import (
	"log/slog"
	"net/http"
	"net/url"
	"time"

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
	config   Config
	renderer *renderer
	sender   *sender
}

func (h *metricsHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v := view{
		audience: others,
		format:   expfmt.NegotiateAccept(r.Header, expfmt.DefaultOpenMetricsAcceptedFormats()...),
		filter:   url.Values{"name[]": r.URL.Query()["name[]"]}.Encode(),
	}
	var hold time.Duration
	if r.Header.Get(scraperHeader) != "" {
		v.audience = scrapers
		hold = h.config.ZeroFirstHold
	}
	a := h.renderer.render(r.Context(), v, func(w http.ResponseWriter) {
		// Clients share the answer, so it must depend on nothing else in this one's request.
		shared := &http.Request{
			Method: http.MethodGet,
			URL:    &url.URL{RawQuery: v.filter},
			Header: http.Header{"Accept": r.Header.Values("Accept")},
		}
		w.Header().Add("Vary", scraperHeader)
		h.promHandler(h.config.Pipeline.Scrape(hold)).ServeHTTP(w, shared)
	})
	h.sender.send(w, r, a)
}

func (h *metricsHandler) promHandler(counts prometheus.Collector) http.Handler {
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
		ErrorLog:           slog.NewLogLogger(h.config.Logger.Handler(), slog.LevelError),
	})
}
