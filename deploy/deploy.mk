# The image, the release archives, the manifests and their tests.

DIST            ?= dist
IMAGE_PLATFORMS ?= linux_amd64 linux_arm64
DIST_PLATFORMS  ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
DIST_FILES      := $(wildcard README.md CONTRIBUTING.md LICENSE NOTICE docs dashboards/*.json dashboards/*.yaml deploy/*.yaml) \
                   deploy/helm deploy/kustomize deploy/opentelemetry deploy/prometheus deploy/systemd
# Only the command line sets it, so a stray variable in the environment pushes nothing.
REGISTRY        :=
RELEASE         := $(DIST)/release
RELEASE_FLAGS   := -version '$(VERSION)' -dir '$(DIST)'

.PHONY: image dist generate-deploy test-deploy test-node always-build

image: $(RELEASE) $(IMAGE_PLATFORMS:%=$(DIST)/%/kubelog_exporter) ## Build the image into dist/, without Docker; REGISTRY=HOST/PATH also pushes it
	$(RELEASE) image $(RELEASE_FLAGS) -platforms '$(IMAGE_PLATFORMS)' -registry '$(REGISTRY)'

dist: $(RELEASE) $(DIST_PLATFORMS:%=$(DIST)/%/kubelog_exporter) ## Build the release archives and their checksums into dist/
	$(RELEASE) dist $(RELEASE_FLAGS) -platforms '$(DIST_PLATFORMS)' $(DIST_FILES)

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
	test/install.sh kustomize etcd kubernetes-server >/dev/null
	$(MAKE) image DIST=$(DIST)/node IMAGE_PLATFORMS=linux_amd64 REGISTRY=
	test/node/run.sh $(abspath $(DIST))/node/kubelog_exporter-$(VERSION).image.tar
