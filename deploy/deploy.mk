# The image, the release archives, the manifests and their tests.

DIST            ?= dist
IMAGE_PLATFORMS ?= linux_amd64 linux_arm64
DIST_PLATFORMS  ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
DIST_FILES      := $(wildcard CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE NOTICE docs dashboards/*.json dashboards/*.yaml deploy/*.yaml) \
                   deploy/helm deploy/kustomize deploy/opentelemetry deploy/prometheus deploy/systemd
HOMEPAGE        := https://github.com/kubelogexporter/kubelog_exporter
# Only the command line sets it, so a stray variable in the environment pushes nothing.
REGISTRY        :=
RELEASE         := $(DIST)/release
RELEASE_FLAGS   := -version '$(VERSION)' -dir '$(DIST)'
CHART           := kubelog-exporter-$(VERSION).tgz
SBOM            := kubelog_exporter-$(VERSION).spdx.json
# The binary that runs on this machine.
NATIVE          := $(DIST)/$(shell $(GO) env GOHOSTOS)_$(shell $(GO) env GOHOSTARCH)/kubelog_exporter

.PHONY: release image dist chart sbom generate-deploy test-deploy test-node always-build

release: dist sbom image chart ## Build all that is published into dist/; REGISTRY=HOST/PATH also pushes the image and the chart
	cd $(DIST) && sha256sum $(SBOM) kubelog_exporter-$(VERSION).image.tar $(CHART) >>sha256sums.txt

image: $(RELEASE) $(IMAGE_PLATFORMS:%=$(DIST)/%/kubelog_exporter) ## Build the image into dist/, without Docker; REGISTRY=HOST/PATH also pushes it
	$(RELEASE) image $(RELEASE_FLAGS) -platforms '$(IMAGE_PLATFORMS)' -registry '$(REGISTRY)'

dist: $(RELEASE) $(DIST_PLATFORMS:%=$(DIST)/%/kubelog_exporter) $(DIST)/archive ## Build the archives, the krew manifest and their checksums into dist/
	$(RELEASE) dist $(RELEASE_FLAGS) -platforms '$(DIST_PLATFORMS)' -homepage '$(HOMEPAGE)' $(DIST)/archive/ $(DIST_FILES)

# A chart that is pushed names the image that is pushed beside it.
chart: ## Package the chart into dist/; REGISTRY=HOST/PATH also pushes it, to oci://HOST/PATH/charts
	rm -rf $(DIST)/chart && mkdir -p $(DIST) && cp -RL deploy/helm/kubelog-exporter $(DIST)/chart
	sed 's|repository: localhost/|repository: $(or $(REGISTRY:/=),localhost)/|' deploy/helm/kubelog-exporter/values.yaml >$(DIST)/chart/values.yaml
	$$(test/install.sh helm)/helm package $(DIST)/chart --version $(VERSION) --app-version $(VERSION) --destination $(DIST)
	$(if $(REGISTRY),$$(test/install.sh helm)/helm push $(HELM_PUSH_FLAGS) $(DIST)/$(CHART) oci://$(REGISTRY:/=)/charts)

sbom: $(DIST)/linux_amd64/kubelog_exporter ## List the Linux binary's modules in dist/, as SPDX
	SYFT_CHECK_FOR_APP_UPDATE=false $$(test/install.sh syft)/syft scan --quiet file:$< \
		--source-name kubelog_exporter --source-version $(VERSION) --output spdx-json=$(DIST)/$(SBOM)

# The files that only an archive has.
$(DIST)/archive: $(NATIVE) always-build
	rm -rf $@ && mkdir -p $@/completions
	cp deploy/release/archive-README.md $@/README.md
	$(NATIVE) --help-man >$@/kubelog_exporter.1
	$(NATIVE) --completion-script-bash >$@/completions/kubelog_exporter
	$(NATIVE) --completion-script-zsh >$@/completions/_kubelog_exporter

# Go knows better than make what is out of date.
$(RELEASE): always-build
	$(GO) build -C deploy -o $(abspath $@) ./release

$(DIST)/%/kubelog_exporter: always-build
	CGO_ENABLED=0 GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) \
		$(GO) build -trimpath -ldflags '$(LDFLAGS)' -o $@ ./cmd/kubelog_exporter

generate-deploy: ## Refresh the generated manifests, and the chart's links to rules and dashboards
	tools=$$(test/install.sh helm kustomize) && PATH=$$(echo "$$tools" | tr '\n' :)$$PATH deploy/generate.sh

test-deploy: ## Test the alerts, the manifests, the chart and the release files
	test/install.sh helm kustomize etcd kubernetes-server >/dev/null
	$(GO) test -C deploy ./...
	$(GO) test -C test -count=1 ./manifests

test-node: ## Run the DaemonSet on a real kubelet in qemu (root, Debian, amd64; minutes)
	test/install.sh kustomize etcd kubernetes-server kubernetes-client >/dev/null
	$(MAKE) image DIST=$(DIST)/node IMAGE_PLATFORMS=linux_amd64 REGISTRY=
	test/node/run.sh $(abspath $(DIST))/node/kubelog_exporter-$(VERSION).image.tar
