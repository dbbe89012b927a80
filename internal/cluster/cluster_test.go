package cluster

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// These tests have a script for kubectl, to get the failures that test/kubectl cannot get from the real one.

const line = "2026-01-01T10:00:01.000000000Z a line\n"

func options() Options {
	return Options{Since: time.Date(2026, 1, 1, 10, 0, 0, 0, time.UTC), Timeout: time.Minute}
}

// useKubectl takes the branches of a shell's case on the arguments.
func useKubectl(t *testing.T, branches string) {
	t.Helper()
	dir := t.TempDir()
	script := "#!/bin/sh\nfail() { echo \"$1\" >&2; exit 1; }\ncase \"$*\" in\n" + branches + "\nesac\n"
	if err := os.WriteFile(filepath.Join(dir, "kubectl"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

// listing prints pods of the node cp1, each given as POD/CONTAINER.
func listing(namespace string, pods ...string) string {
	var items []string
	for _, p := range pods {
		name, container, _ := strings.Cut(p, "/")
		items = append(items, fmt.Sprintf(`{"metadata":{"namespace":%q,"name":%q},"spec":{"nodeName":"cp1","containers":[{"name":%q}]}}`,
			namespace, name, container))
	}
	return `echo '{"items":[` + strings.Join(items, ",") + `]}'`
}

func mustFetch(t *testing.T, options Options) (Manifest, map[string]string) {
	t.Helper()
	bundle, err := Fetch(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer bundle.Close()
	unpacked, err := gzip.NewReader(bundle)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	archive := tar.NewReader(unpacked)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			delete(files, ManifestName)
			return bundle.Manifest, files
		}
		text, readErr := io.ReadAll(archive)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		files[header.Name] = string(text)
	}
}

func TestEachObstacleGetsOneSentence(t *testing.T) {
	noPods := "get*) " + listing("") + ";;\n"
	for branches, want := range map[string]string{
		`*) fail "The connection to the server localhost:8080 was refused";;`:             "--kubeconfig or --context",
		`*) fail "error: You must be logged in to the server (Unauthorized)";;`:           "not logged in",
		`*) fail "Error from server: etcdserver: request timed out";;`:                    "the apiserver does not answer: run",
		`*) echo noise >&2; fail "Unable to connect to the server: dial tcp: no route";;`: "(kubectl: Unable to connect",
		`*) echo "<html>";;`: "not a list of pods",
		noPods + `version) echo "Server Version: v1.33.4+k3s1";;`:                                  "journalctl -u k3s",
		noPods + `version) echo "Server Version: v1.33.4-eks-abc";;`:                               "is managed, so",
		noPods + `version) printf 'Client Version: v1.33.4+k3s1\nServer Version: v1.33.4\n';;`:     "if it is managed",
		"get*) " + listing("kube-system", "e/etcd") + ";;":                                         "logged nothing since 2026-01-01T10:00:00Z",
		"get*) " + listing("kube-system", "e/etcd") + `;; *) fail "Error from server: dial tcp";;`: "no node gave a log",
	} {
		useKubectl(t, branches)
		_, err := Fetch(t.Context(), options())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\ngave %v, want one line with %q", branches, err, want)
		}
	}

	t.Setenv("PATH", t.TempDir())
	_, err := Fetch(t.Context(), options())
	if err == nil || !strings.Contains(err.Error(), "kubectl is not on PATH") {
		t.Errorf("with no kubectl: %v", err)
	}
}

func TestOpenShiftAndTwoOfAKindOnANode(t *testing.T) {
	useKubectl(t, "get*=openshift-etcd*) "+listing("openshift-etcd", "a/etcd", "b/etcd-manager", "c/guard")+";;\n"+
		"get*) "+listing("kube-system", "dns/coredns")+";;\n"+
		"logs*=openshift-etcd*) printf '"+line+"';;")
	_, files := mustFetch(t, options())
	want := map[string]string{"nodes/cp1/etcd.log": line, "nodes/cp1/etcd-2.log": line}
	if !maps.Equal(files, want) {
		t.Errorf("the bundle holds %v, want %v", files, want)
	}
}

func TestFailuresOfOneLog(t *testing.T) {
	for _, c := range []struct {
		script string
		want   FailureKind
		kept   string
	}{
		{`printf '` + line + `2026-01-01T10:00:02Z half'; fail "error: unexpected EOF"`, Cut, line},
		{`printf 'unable to retrieve container logs for containerd://1'`, Refused, ""},
		{`fail 'Error from server: Get "https://192.0.2.1:10250/containerLogs/a/b/c": dial tcp 192.0.2.1:10250: i/o timeout'`, NoAnswer, ""},
		{`fail 'Error from server: etcdserver: request timed out'`, Refused, ""},
		{`fail 'The connection to the server 192.0.2.1:6443 was refused - did you specify the right host or port?'`, Refused, ""},
		{`fail 'Error from server (Forbidden): pods "e" is forbidden: User "u" cannot get resource "pods/log"'`, Forbidden, ""},
	} {
		useKubectl(t, "get*) "+listing("kube-system", "e/etcd", "s/kube-scheduler")+";;\n*pod/s*) printf '"+line+"';;\n*) "+c.script+";;")
		manifest, files := mustFetch(t, options())
		failure := manifest.Containers[0].Logs[0].Failure
		if failure == nil || failure.Kind != c.want || files["nodes/cp1/etcd.log"] != c.kept {
			t.Errorf("%s\ngave %+v and %q, want %s and %q", c.script, failure, files, c.want, c.kept)
		}
	}
}

func TestALoginPluginReachesTheUser(t *testing.T) {
	useKubectl(t, `get*) printf 'Code: ' >&2; read -r code; [ "$code" = 123 ] && `+listing("kube-system", "e/etcd")+";;\n*) printf '"+line+"';;")
	var screen strings.Builder
	attended := options()
	attended.Terminal = &Terminal{In: strings.NewReader("123\n"), Out: &screen}
	mustFetch(t, attended)
	if screen.String() != "Code: " {
		t.Errorf("the user saw %q", screen.String())
	}
}

func TestAManifestThatCannotBeUsedIsAnError(t *testing.T) {
	for text, want := range map[string]string{`{"format": 2}`: "has format 2", `{"format": 1, `: "is damaged"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, ManifestName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := ReadManifest(dir)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
