package reliability

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestOutlivesTheReaderOfItsLog(t *testing.T) {
	t.Parallel()
	pods := t.TempDir()
	address := harness.FreeAddress(t)
	reader, writer, err := os.Pipe()
	harness.Must(t, err)
	harness.Must(t, reader.Close())
	defer writer.Close()
	podLog(t, pods, "kube-apiserver").Print(failure("hook"))
	cmd := exec.Command(harness.ExporterPath(t), "--source.pods-dir="+pods, "--source.start=beginning", "--web.listen-address="+address)
	cmd.Stderr = writer
	harness.Must(t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	defer func() { _ = cmd.Process.Kill() }()

	// It has logged several lines before it listens.
	harness.Eventually(t, "a scrape", func() error {
		if len(exited) > 0 {
			t.Fatalf("the exporter ended: %v", <-exited)
		}
		response, err := harness.Get("http://"+address+"/metrics", nil)
		if err != nil {
			return err
		}
		return harness.ParseMetrics(t, response.Body).Expect(failures, nil, 1)
	})
}

func TestSourceWithNoRecordIsAnError(t *testing.T) {
	t.Parallel()
	const prose = "This is not a log.\nNor is this.\n"
	unknown := harness.TempFile(t, "notes.txt", prose)
	e := harness.LaunchExporter(t, harness.Command{
		Args: []string{
			"serve",
			"--source.file=etcd=" + unknown,
			"--source.file=kube-scheduler=-",
			"--source.file=kube-apiserver=" + harness.TempFile(t, "mixed.log", prose+failure("hook")+prose),
			"--source.file=kube-controller-manager=" + harness.TempFile(t, "empty.log", "\n"),
		},
		Stdin: strings.NewReader(prose),
	})
	errorsOf := func(component string) harness.Labels {
		return harness.Labels{"component": harness.Value(component), "reason": "unrecognized"}
	}
	m := e.WaitForScrape(t, "the error to be counted again", atLeast(sourceErrors, errorsOf("etcd"), 2))
	harness.Must(t, errors.Join(
		m.Expect(sourceErrors, errorsOf("kube-scheduler"), 1),
		m.Expect(sourceErrors, errorsOf("kube-apiserver"), 0),
		m.Expect(sourceErrors, errorsOf("kube-controller-manager"), 0),
	))
	if warnings := strings.Count(e.Output(t), "path="+unknown+" reason=unrecognized remedy="); warnings != 1 {
		t.Errorf("%d warnings with a remedy, want 1", warnings)
	}
	if page := get(t, e, "/"); !strings.Contains(page, "Nothing in "+unknown+" is recognized") || strings.Contains(page, "Nor is this") {
		t.Errorf("the landing page does not name the blind spot, or has log text:\n%s", page)
	}
}
