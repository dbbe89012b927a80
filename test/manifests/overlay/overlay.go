// Package overlay renders the shipped kustomize files as a user's overlay would.
package overlay

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// Build returns the manifests of the base with the named components.
func Build(t testing.TB, components ...string) string {
	t.Helper()
	text := "resources: [shipped/base]\ncomponents:\n"
	for _, name := range components {
		text += "  - shipped/components/" + name + "\n"
	}
	dir := filepath.Dir(harness.TempFile(t, "kustomization.yaml", text))
	// kustomize takes no absolute paths.
	harness.Must(t, os.Symlink(harness.Root(t, "deploy", "kustomize"), filepath.Join(dir, "shipped")))
	return harness.Output(t, harness.Program(t, "kustomize"), "build", dir)
}
