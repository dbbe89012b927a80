package reliability

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// labelValues is more than any cap allows.
const labelValues = 1100

// longLabel is as long as a label can be, and does not compress.
func longLabel() string {
	var label strings.Builder
	for label.Len() < 253 {
		label.WriteString(strings.ToLower(rand.Text()))
	}
	return "a" + label.String()[:252]
}

// auditEvent is a slow call of a deprecated API that a webhook failed on, with this text for each label that comes from the log.
func auditEvent(i int, text string) string {
	verbs := []string{"create", "update", "patch", "delete", "get", "list"}
	now := time.Now().UTC()
	return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"%036d","stage":"ResponseComplete",`+
		`"requestURI":"/apis/a","verb":%q,"user":{"username":"system:%0246d"},"objectRef":{"resource":%q,"apiGroup":%[4]q},`+
		`"responseStatus":{"code":200},"requestReceivedTimestamp":%q,"stageTimestamp":%q,"annotations":{"k8s.io/deprecated":"true",`+
		`"k8s.io/removed-release":%[4]q,"failed-open.validating.webhook.admission.k8s.io/round_0_index_0":%[4]q}}`+"\n",
		i, verbs[i%len(verbs)], i/len(verbs), text, now.Add(-time.Second).Format(time.RFC3339Nano), now.Format(time.RFC3339Nano))
}

// fillEveryCap causes the largest scrape and checkpoint that logs can with the default limits.
func fillEveryCap(t *testing.T) *node {
	t.Helper()
	audit := filepath.Join(t.TempDir(), "audit.log")
	harness.Must(t, os.WriteFile(audit, nil, 0o644))
	n := newNode(t, "--source.file=audit="+audit, "--web.enable-report")
	flood(t, audit, labelValues, func(i int) string { return auditEvent(i, longLabel()) })
	flood(t, n.log.Path(), labelValues, func(int) string {
		unexplained := fmt.Sprintf(`{"ts":%d,"caller":"%s.go:1","msg":"No rule explains this","err":"EOF"}`+"\n",
			time.Now().UnixMilli(), longLabel()[:250])
		return frame(labelSources(longLabel()) + unexplained)
	})
	n.log.Print(failure("good"))
	n.good++
	// A scrape takes a while now, so the checkpoint tells when to make one.
	n.waitUntilLogIsSaved()
	m := n.WaitForScrape(t, "full caps", func(m harness.Metrics) error {
		return errors.Join(m.Expect(failures, webhook("good"), n.good), m.Expect("kubelog_audit_requests_total", nil, labelValues))
	})
	for _, name := range labelledCounts() {
		harness.Must(t, m.Expect(name, nil, labelValues))
	}
	for _, name := range []string{"kubelog_audit_slow_request_duration_seconds", "kubelog_audit_deprecated_requests_total",
		"kubelog_audit_webhook_outcomes_total", txns, failures, unexplained} {
		harness.Must(t, atLeast("kubelog_series_overflow_total", harness.Labels{"metric": harness.Value(name)}, 1)(m))
	}
	return n
}

// waitUntilLogIsSaved waits for a saved offset at the end of the apiserver's log.
func (n *node) waitUntilLogIsSaved() {
	n.t.Helper()
	info, err := os.Stat(n.log.Path())
	harness.Must(n.t, err)
	stateDir{t: n.t, path: n.state}.waitUntilSaved(fmt.Sprintf(":%d}", info.Size()))
}

// The subtests share one exporter, because filling the caps is slow.
func TestWithEveryCapFull(t *testing.T) {
	t.Parallel()
	n := fillEveryCap(t)
	t.Logf("peak resident memory before any crowd: %.1f MiB", memory(t, n.Exporter, "VmHWM"))
	t.Run("a line of no interest writes little", func(t *testing.T) { checkWrites(t, n) })
	t.Run("crowds of clients take little", func(t *testing.T) { checkCrowds(t, n) })
	t.Run("the journal restores what a kill leaves", func(t *testing.T) { checkJournal(t, n) })
}

// This needs neither an audit log nor a report, so it can be run on any release.
func TestIdleClientsAndIdleLinesCostLittle(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	flood(t, n.log.Path(), labelValues, func(int) string { return frame(failure(longLabel())) })
	n.WaitForSum(t, failures, nil, n.good+labelValues)
	t.Run("lines", func(t *testing.T) { checkWrites(t, n) })
	t.Run("clients", func(t *testing.T) {
		openIdleConnections(t, n)
		checkPeakMemory(t, n.Exporter, usualMemory)
	})
}

func checkWrites(t *testing.T, n *node) {
	const (
		saves = 2
		// A save comes every three seconds. Half of 1 GB a day is left for rewriting the checkpoint whole.
		mostPerSave = 500e6 / (24 * 60 * 60 / 3)
	)
	state := stateDir{t: t, path: n.state}
	logAndWaitForASave := func() {
		n.log.Print(harness.KlogLine('I', time.Now(), "controller.go:1", "Of no interest"))
		n.waitUntilLogIsSaved()
	}
	logAndWaitForASave()
	// wchar includes what is sent to clients, and there are none meanwhile.
	before := ioBytes(t, n.Exporter, "wchar")
	for range saves {
		logAndWaitForASave()
	}
	perSave := (ioBytes(t, n.Exporter, "wchar") - before) / saves
	t.Logf("a save writes %.0f bytes, and the state is %d", perSave, len(state.saved()))
	if perSave > mostPerSave {
		t.Errorf("want at most %.0f", mostPerSave)
	}
}

// dialStuck sends a request, and reads no answer.
func dialStuck(t *testing.T, address, request string) net.Conn {
	t.Helper()
	dialer := net.Dialer{Control: func(_, _ string, conn syscall.RawConn) error {
		var optionErr error
		err := conn.Control(func(fd uintptr) {
			optionErr = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 1024)
		})
		return errors.Join(err, optionErr)
	}}
	conn, err := dialer.Dial("tcp", address)
	harness.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, request)
	harness.Must(t, err)
	return conn
}

func openIdleConnections(t *testing.T, n *node) {
	t.Helper()
	for range 7000 {
		conn := dialStuck(t, n.Address, "GET /-/healthy HTTP/1.1\r\nHost: a\r\n\r\n")
		_, err := bufio.NewReader(conn).Peek(1)
		harness.Must(t, err)
	}
}

func checkCrowds(t *testing.T, n *node) {
	const scrape = "GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n"
	answered := func(during string) {
		t.Helper()
		get(t, n.Exporter, "/-/healthy")
		get(t, n.Exporter, "/-/ready")
		started := time.Now()
		get(t, n.Exporter, "/metrics")
		t.Logf("%s, a scrape took %s, and the peak is %.1f MiB", during, time.Since(started), memory(t, n.Exporter, "VmHWM"))
	}
	answered("alone")

	openIdleConnections(t, n)
	answered("beside 7,000 idle connections")

	// The first few come one by one, so that each holds an answer of its own.
	for i := range 32 {
		conn := dialStuck(t, n.Address, scrape)
		if i < 4 || *full {
			_, err := conn.Read(make([]byte, 1))
			harness.Must(t, err)
		}
	}
	answered("beside 32 stuck scrapers too")

	before := cpuSeconds(t, n.Exporter)
	get(t, n.Exporter, "/metrics")
	oneScrape := cpuSeconds(t, n.Exporter) - before
	t.Logf("a scrape takes %.2f s of CPU", oneScrape)
	for range 50 {
		harness.Must(t, dialStuck(t, n.Address, scrape).Close())
	}
	answered("after 50 clients hung up")
	if spent := cpuSeconds(t, n.Exporter) - before; spent > 15*oneScrape {
		t.Errorf("clients that hung up took %.1f s of CPU, and one scrape takes %.1f s", spent, oneScrape)
	}
	checkPeakMemory(t, n.Exporter, stressedMemory)

	report := askForReport(t.Context(), n.Exporter)
	answered("beside a report too")
	harness.Must(t, <-report)
	checkPeakMemory(t, n.Exporter, podMemory)
}

// checkJournal deletes a log that only the journal knows to have ended.
func checkJournal(t *testing.T, n *node) {
	state := stateDir{t: t, path: n.state}
	oldPod := n.log.ReplacePod()
	n.log.Print(failure("good"))
	state.waitUntilSaved(finalMark)
	n.Kill(t)
	harness.Must(t, os.RemoveAll(oldPod))

	e := harness.StartExporter(t, n.args...)
	response, err := harness.Get(e.URL("/metrics"), http.Header{"Accept-Encoding": {"identity"}})
	harness.Must(t, errors.Join(err, response.Err()))
	m := harness.ParseMetrics(t, response.Body)
	harness.Must(t, errors.Join(m.Expect(failures, webhook("good"), n.good+1), m.Expect(sourceErrors, nil, 0)))
	checkPeakMemory(t, e, stressedMemory)
}
