# Kills, floods and hostile input; see docs/reliability.md. `make e2e` has the short torture test.

RACE_BINARY   := bin/race/kubelog_exporter
TORTURE_SEEDS ?= 1 2 3

.PHONY: test-stress test-torture test-torture-race

test-stress: build ## Print the memory and CPU that serve takes with every cap full, crowds of clients, and a report of 500 MB
	$(E2E_TEST) -v ./reliability -run 'TestWithEveryCapFull|TestLiveReportDelaysNothing' -full

test-torture: build ## Run the long torture test for each of TORTURE_SEEDS, and time the backlog test
	$(E2E_TEST) -v ./reliability -run TestBacklog -full
	for seed in $(TORTURE_SEEDS); do \
		$(E2E_TEST) -v ./reliability -run TestTorture -full -seed=$$seed || exit; \
	done

test-torture-race: ## Run the short torture test on an exporter built with the race detector (needs a C compiler)
	CGO_ENABLED=1 $(GO) build -race -o $(RACE_BINARY) ./cmd/kubelog_exporter
	KUBELOG_EXPORTER=$(abspath $(RACE_BINARY)) $(GO) test -C test -count=1 ./reliability -run TestTorture
