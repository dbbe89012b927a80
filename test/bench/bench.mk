.PHONY: bench

bench: build ## Measure speed and memory beside mtail, jq and grep (needs those, micromamba, 3 GB of disk and a few minutes)
	test/install.sh etcd kubernetes-server >/dev/null
	$(E2E_TEST) -run='^$$' -bench=. -benchtime=1x ./bench -v
