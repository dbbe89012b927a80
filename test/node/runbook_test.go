package node

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// runbookCommand finds a kubectl command on a line of its own, or between backticks.
var runbookCommand = regexp.MustCompile("(?m)^((?:POD=\\$\\()?kubectl .*)$|`(kubectl [^`]+)`")

// followRunbook runs the runbook's kubectl commands as they are written, and returns their output.
// It leaves out port-forward, which does not end.
func (c *cluster) followRunbook(t *testing.T) string {
	t.Helper()
	page := string(harness.ReadFile(t, harness.Root(t, "docs", "runbook.md")))
	page = strings.NewReplacer("\\\n", "", "NODE", nodeName).Replace(page)
	var script []string
	for _, match := range runbookCommand.FindAllStringSubmatch(page, -1) {
		command := match[1] + match[2]
		if !strings.Contains(command, "port-forward") {
			script = append(script, command)
		}
	}
	return harness.Output(t, "env", "KUBECONFIG="+c.kubeconfig, "HOME="+t.TempDir(), "bash", "-exc", strings.Join(script, "\n"))
}
