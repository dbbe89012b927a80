# `make run` and `make test` need only Go. `make help` lists the rest.
.DEFAULT_GOAL := help

GO      ?= go
VERSION ?= 0.3.0
COMMON  := github.com/prometheus/common/version
LDFLAGS := -s -w -X $(COMMON).Version=$(VERSION) -X $(COMMON).Revision=$(shell git rev-parse HEAD 2>/dev/null)
BINARY  := bin/kubelog_exporter

# Programs that the slower targets install for themselves, outside the checkout.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kubelog_exporter
export KUBELOG_TOOLS := $(TOOLS)

MODULES  := . dashboards deploy test test/programs/etcd test/programs/etcdctl
FUZZTIME ?= 30s

.PHONY: help build run test test-race fuzz lint vulncheck generate

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-20s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/kubelog_exporter
	CGO_ENABLED=0 $(GO) build -trimpath -ldflags '$(LDFLAGS)' -o $(BINARY) ./cmd/kubelog_exporter

run: build ## Replay a recorded incident and serve its metrics; RUN_FLAGS=--web.listen-address=HOST:PORT moves it
	$(BINARY) demo $(RUN_FLAGS)

test: ## Run the unit tests
	$(GO) test ./...

test-race: ## Run the concurrent packages' tests under the race detector (needs a C compiler)
	@# TestOutputsAgree takes most of a minute there, and is about results, not concurrency.
	CGO_ENABLED=1 $(GO) test -race -skip=TestOutputsAgree ./collector ./internal/demo ./internal/serve ./internal/tailer ./internal/web

fuzz: ## Fuzz every target for FUZZTIME each; `make test` runs only their seeds
	for package in $$($(GO) list ./...); do \
		for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			$(GO) test -run='^$$' -fuzz="^$$target\$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=5s $$package || exit; \
		done; \
	done

lint: ## Run go vet and golangci-lint on every module, vet for macOS, and actionlint (needs micromamba)
	$$(test/install.sh actionlint)/actionlint .github/workflows/*.yaml
	linter=$$(test/install.sh golangci-lint)/golangci-lint && for module in $(MODULES); do \
		(cd $$module && $(GO) mod tidy -diff && $(GO) vet ./... && $$linter run --config $(CURDIR)/.golangci.yml ./...) || exit; \
	done
	GOOS=darwin GOARCH=arm64 $(GO) vet ./internal/tailer ./internal/serve

vulncheck: ## Look up the binary's code in Go's vulnerability database (needs the network)
	$(GO) run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...

generate: generate-dashboards generate-deploy ## Rewrite everything generated: docs, the golden scrape, dashboards and manifests
	$(GO) test ./collector -run TestGoldenScrape -update
	$(GO) test ./internal/diagnosis -run TestEachEdge -update
	$(GO) test ./cmd/kubelog_exporter -run TestDocs -update

include dashboards/dashboards.mk deploy/deploy.mk test/test.mk $(wildcard test/*/*.mk)
