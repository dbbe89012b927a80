package monitoring

import (
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// startAlertmanager returns the address of a server that notifies nobody.
func startAlertmanager(t *testing.T) string {
	config := "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n"
	address := harness.FreeAddress(t)
	process := harness.Start(t, harness.Command{Path: harness.Program(t, "prometheus-alertmanager"), Args: []string{
		"--config.file=" + harness.TempFile(t, "alertmanager.yml", config),
		"--storage.path=" + t.TempDir(),
		"--web.listen-address=" + address,
		"--cluster.listen-address=",
	}})
	waitForHTTP(t, process, "http://"+address+"/-/ready")
	return "http://" + address
}
