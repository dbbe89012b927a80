.PHONY: bench

bench: build ## Measure speed and memory beside mtail and grep (needs mtail, 3 GB of disk and a few minutes)
	$(E2E_TEST) -run='^$$' -bench=. -benchtime=1x ./bench -v
