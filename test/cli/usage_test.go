package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestBadInputIsOneClearMessage(t *testing.T) {
	t.Parallel()
	const failed, usage = 1, 2
	pods := "--source.pods-dir=" + t.TempDir()
	missing, file := filepath.Join(t.TempDir(), "missing"), harness.TempFile(t, "file", "no_such_setting: 1\n")
	busy := harness.StartExporter(t, "serve", pods).Address
	for name, c := range map[string]struct {
		args   []string
		status int
		parts  []string
	}{
		"unknown flag":         {[]string{"serve", "--no-such-flag"}, usage, []string{"such-flag", "--help"}},
		"unknown command":      {[]string{"srve"}, usage, []string{"srve", "--help"}},
		"bad start":            {[]string{pods, "--source.start=middle"}, usage, []string{"source.start", "middle", "beginning"}},
		"bad log format":       {[]string{pods, "--log.format=xml"}, usage, []string{"log.format", "xml", "logfmt"}},
		"bad duration":         {[]string{pods, "--web.zero-first-hold=soon"}, usage, []string{"web.zero-first-hold", "soon"}},
		"bad number":           {[]string{pods, "--limits.series=many"}, usage, []string{"limits.series", "many"}},
		"negative hold":        {[]string{pods, "--web.zero-first-hold=-1s"}, usage, []string{"--web.zero-first-hold"}},
		"no series":            {[]string{pods, "--limits.series=0"}, usage, []string{"--limits.series"}},
		"bad telemetry path":   {[]string{pods, "--web.telemetry-path=metrics"}, usage, []string{"--web.telemetry-path"}},
		"unknown component":    {[]string{"--source.file=kubelet=" + file}, usage, []string{"--source.file", "kubelet", "kube-apiserver"}},
		"bad glob":             {[]string{"--source.file=" + missing + "["}, usage, []string{"--source.file", missing}},
		"missing pods dir":     {[]string{"--source.pods-dir=" + missing}, failed, []string{missing, "no such file", "--source.pods-dir"}},
		"pods dir is a file":   {[]string{"--source.pods-dir=" + file}, failed, []string{file, "not a directory", "--source.pods-dir"}},
		"busy port":            {[]string{pods, "--web.listen-address=" + busy}, failed, []string{busy, "in use", "--web.listen-address"}},
		"missing web config":   {[]string{pods, "--web.config.file=" + missing}, failed, []string{"--web.config.file", missing, "no such file"}},
		"state dir is a file":  {[]string{pods, "--state.dir=" + file}, failed, []string{file, "not a directory", "--state.dir"}},
		"state dir under file": {[]string{pods, "--state.dir=" + filepath.Join(file, "state")}, failed, []string{file, "--state.dir"}},
	} {
		t.Run(name, func(t *testing.T) { mustRefuse(t, c.args, c.status, c.parts...) })
	}
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	path := harness.ExporterPath(t)
	mustContain(t, harness.Output(t, path, "--help"), "serve", "analyze", "demo")
	mustContain(t, harness.Output(t, path, "serve", "--help"), "--source.pods-dir", "/var/log/pods", ":10142")
	mustContain(t, harness.Output(t, path, "--version"), "kubelog_exporter, version")
}

func TestSignalIsACleanStop(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		e := harness.Start(t, harness.Command{Path: harness.ExporterPath(t), Args: []string{
			"serve", "--source.file=" + harness.TempFile(t, "a.log", failure("a")), "--log.format=json", "--web.listen-address=127.0.0.1:0",
		}})
		e.WaitForOutput(t, "Listening on")
		e.Signal(t, signal)
		if status := e.Wait(t); status != 0 {
			t.Errorf("exit status %d after %s, want 0", status, signal)
		}
		for line := range strings.Lines(e.Output(t)) {
			var record struct{ Level string }
			if err := json.Unmarshal([]byte(line), &record); err != nil || record.Level != "info" {
				t.Errorf("want JSON at level info, got %s", line)
			}
		}
	}
}
