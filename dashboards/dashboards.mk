# The Grafana dashboards. test/monitoring runs their queries on a real Prometheus.

.PHONY: generate-dashboards test-dashboards

generate-dashboards: ## Rewrite dashboards/*.json from the Go beside them
	$(GO) run -C dashboards .

test-dashboards: ## Check the dashboards for drift, strict decoding and layout
	$(GO) test -C dashboards ./...
