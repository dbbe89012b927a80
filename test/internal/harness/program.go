// Package harness starts and observes the real programs that the end-to-end
// tests use. Everything listens on loopback and is stopped, by its pid, when
// the test that started it ends. A helper that takes a testing.TB fails the
// test when it cannot do its job.
package harness

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Root returns the path of elem inside the checkout.
func Root(t testing.TB, elem ...string) string {
	t.Helper()
	root, err := findRoot()
	Must(t, err)
	return filepath.Join(append([]string{root}, elem...)...)
}

func findRoot() (string, error) {
	dir, err := os.Getwd()
	for err == nil && !exists(filepath.Join(dir, "test", "install.sh")) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("the working directory is not inside the checkout")
		}
		dir = filepath.Dir(dir)
	}
	return dir, err
}

// Shared returns the path of elem in the optional folder of sample logs beside
// the checkout. Without it the test is skipped, in CI too.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := Root(t, append([]string{"..", "shared"}, elem...)...)
	if !exists(path) {
		t.Skipf("the optional sample %s is absent", path)
	}
	return path
}

// Program returns the path of a program. Those that test/install.sh pins come
// only from there; any other comes from PATH. $KUBELOG_KUBERNETES_VERSION picks
// another release of the kube-* servers, where "latest" brings its own etcd, and
// $KUBELOG_PROMETHEUS_DIR names a directory that holds another prometheus and promtool.
func Program(t testing.TB, name string) string {
	t.Helper()
	version := os.Getenv("KUBELOG_KUBERNETES_VERSION")
	switch name {
	case "helm", "kustomize", "etcdctl":
		return pinnedProgram(t, name, name)
	case "kubectl":
		return pinnedProgram(t, "kubernetes-client", name)
	case "etcd":
		if version == latest {
			return pinnedProgram(t, "etcd-latest", name)
		}
		return pinnedProgram(t, name, name)
	case "kube-apiserver", "kube-controller-manager", "kube-scheduler":
		return KubernetesProgram(t, name, version)
	case "prometheus", "promtool":
		if dir := os.Getenv("KUBELOG_PROMETHEUS_DIR"); dir != "" {
			path, err := exec.LookPath(filepath.Join(dir, name))
			Must(t, err)
			return path
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// latest is the version of the programs that test/install.sh builds from source.
const latest = "latest"

// KubernetesProgram returns the path of a kube-* server of one release, by default the pinned one.
func KubernetesProgram(t testing.TB, name, version string) string {
	t.Helper()
	switch version {
	case "":
		return pinnedProgram(t, "kubernetes-server", name)
	case latest:
		return pinnedProgram(t, "kubernetes-latest", name)
	default:
		return pinnedProgram(t, "kubernetes-server="+version, name)
	}
}

func pinnedProgram(t testing.TB, pkg, name string) string {
	t.Helper()
	dir := Output(t, Root(t, "test", "install.sh"), "--where", pkg)
	path := filepath.Join(strings.TrimSpace(dir), name)
	if !exists(path) {
		Missing(t, name+" is not installed: run test/install.sh "+pkg)
	}
	return path
}

// Missing skips a test for want of a prerequisite, or fails it when CI=true.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns the content of a file.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	return content
}

// TempFile writes a file that lasts as long as the test, and returns its path.
func TempFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
