package main

import (
	"strings"
	"testing"
)

func TestThePluginAnalyzesTheClusterUnlessACommandIsNamed(t *testing.T) {
	for commandLine, want := range map[string]string{
		"/bin/kubelog_exporter --since=2h":     "--since=2h",
		"/bin/kubectl-kubelog":                 "analyze --cluster",
		"kubectl-kubelog --since=2h audit.log": "analyze --cluster --since=2h audit.log",
		"kubectl-kubelog --cluster":            "analyze --cluster",
		"kubectl-kubelog analyze a.tar.gz":     "analyze a.tar.gz",
		"kubectl-kubelog help":                 "analyze --help",
		"kubectl-kubelog version":              "--version",
	} {
		got := strings.Join(argumentsOf(strings.Fields(commandLine)), " ")
		if got != want {
			t.Errorf("%s runs %q, want %q", commandLine, got, want)
		}
	}
}
