# The version is that of the components in otelcol-builder.yaml.
OTELCOL_VERSION := 0.165.0
OTELCOL         := $(TOOLS)/otelcol-$(OTELCOL_VERSION)/otelcol

.PHONY: bench bench-otelcol

bench: build ## Measure speed and memory beside mtail, jq and grep (needs those, micromamba, 3 GB of disk and ten minutes)
	test/install.sh etcd kubernetes-server >/dev/null
	$(E2E_TEST) -run='^$$' -bench=. -benchtime=1x ./bench -v

bench-otelcol: $(OTELCOL) ## The same, and beside the OpenTelemetry Collector, built from source
	KUBELOG_OTELCOL=$(OTELCOL) $(MAKE) bench

$(OTELCOL):
	mkdir -p $(@D)
	cd $(@D) && $(GO) run go.opentelemetry.io/collector/cmd/builder@v$(OTELCOL_VERSION) --config=$(CURDIR)/test/bench/otelcol-builder.yaml
