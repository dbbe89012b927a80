# The end-to-end tests; see docs/testing.md.

# -count=1, because Go's test cache cannot see the programs that a test starts.
# -p=1, because each package starts servers enough for two cores. -parallel, because its tests mostly wait.
E2E_TEST     := KUBELOG_EXPORTER=$(abspath $(BINARY)) $(GO) test -C test -count=1 -p=1 -parallel=16 -timeout=20m
E2E_PACKAGES  = $(shell $(GO) list -C test -e ./... | grep -Ev '/test/(node|bench|lab/cluster)(/|$$)')
# The audit test needs a release that writes latency annotations.
LAB_PROGRAMS := etcd etcdctl kubernetes-server kubernetes-server=1.33.4
LAB_VERSIONS ?= 1.25.3 1.29.4 1.30.3 1.31.4 1.32.3 1.33.4 1.34.3

.PHONY: e2e e2e-prometheus3 test-lab test-lab-cluster test-lab-versions test-lab-latest

e2e: build ## Run the end-to-end tests, the lab included (needs prometheus, promtool and micromamba)
	test/install.sh helm kustomize kubernetes-client $(LAB_PROGRAMS) >/dev/null
	$(E2E_TEST) $(E2E_PACKAGES)

e2e-prometheus3: build ## Run the alert and dashboard tests on Prometheus 3, built from source
	dir=$$(test/install.sh prometheus) && \
		$$dir/promtool test rules deploy/prometheus/tests/*_test.yaml && \
		KUBELOG_PROMETHEUS_DIR=$$dir $(E2E_TEST) ./monitoring

test-lab: build ## Inject faults into a real etcd and kube-apiserver
	test/install.sh $(LAB_PROGRAMS) >/dev/null
	$(E2E_TEST) -v ./lab -full

test-lab-cluster: build ## Inject faults into three control-plane nodes (needs root, strace and nftables); LAB_FLAGS go to go test
	test/install.sh $(LAB_PROGRAMS) kubernetes-server=1.30.3 >/dev/null
	$(E2E_TEST) -v -parallel=2 -timeout=1h -exec=$(CURDIR)/test/lab/cluster/isolate.sh ./lab/cluster $(LAB_FLAGS)

test-lab-latest: build ## Run the lab on Kubernetes 1.37 and etcd 3.7, built from source (20 minutes of CPU, once)
	test/install.sh $(LAB_PROGRAMS) etcd-latest kubernetes-latest >/dev/null
	KUBELOG_KUBERNETES_VERSION=latest $(E2E_TEST) -v ./lab

test-lab-versions: build ## Run the lab on each of LAB_VERSIONS, and on the pinned one with JSON logs
	test/install.sh $(LAB_PROGRAMS) $(LAB_VERSIONS:%=kubernetes-server=%) >/dev/null
	for version in $(LAB_VERSIONS); do \
		KUBELOG_KUBERNETES_VERSION=$$version $(E2E_TEST) -v ./lab || exit; \
	done
	KUBELOG_LAB_JSON=true $(E2E_TEST) -v ./lab
