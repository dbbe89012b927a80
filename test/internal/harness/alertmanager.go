package harness

import "testing"

// StartAlertmanager runs a real Alertmanager on a configuration file, waits until it is ready, and returns its host:port.
func StartAlertmanager(t testing.TB, configFile string) string {
	t.Helper()
	address := FreeAddress(t)
	process := Start(t, Command{Path: Program(t, "prometheus-alertmanager"), Args: []string{
		"--config.file=" + configFile,
		"--storage.path=" + t.TempDir(),
		"--web.listen-address=" + address,
		"--cluster.listen-address=",
	}})
	process.Eventually(t, "Alertmanager to be ready", func() error { return getOK("http://" + address + "/-/ready") })
	return address
}
