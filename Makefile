# `make run` and `make test` need only Go. `make help` lists the rest.
.DEFAULT_GOAL := help

GO      ?= go
VERSION ?= 0.1.0
COMMON  := github.com/prometheus/common/version
LDFLAGS := -s -w -X $(COMMON).Version=$(VERSION) -X $(COMMON).Revision=$(shell git rev-parse HEAD 2>/dev/null)
BINARY  := bin/kubelog_exporter

# Programs that the slower targets install for themselves, outside the checkout.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kubelog_exporter
export KUBELOG_TOOLS := $(TOOLS)

.PHONY: help build run test

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/kubelog_exporter
	CGO_ENABLED=0 $(GO) build -trimpath -ldflags '$(LDFLAGS)' -o $(BINARY) ./cmd/kubelog_exporter

run: build ## Replay a recorded incident and serve its metrics
	$(BINARY) demo

test: ## Run the unit tests
	$(GO) test ./...

include dashboards/dashboards.mk deploy/deploy.mk test/test.mk $(wildcard test/*/*.mk)
