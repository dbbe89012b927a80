.PHONY: screenshot

SCREENSHOTS := $(abspath bin/screenshots)

screenshot: build ## Remake docs/images/report.png, and leave more views in bin/screenshots (needs chromium)
	rm -rf $(SCREENSHOTS) && mkdir -p $(SCREENSHOTS)
	KUBELOG_EXPORTER=$(abspath $(BINARY)) KUBELOG_SCREENSHOTS=$(SCREENSHOTS) $(GO) test -C test -count=1 -run '^TestBrowser(Layout|TellsAThreeNodeIncident)$$' ./analyze
	cp $(SCREENSHOTS)/report.png docs/images/report.png
