package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

const imageFile = "dist/kubelog_exporter-1.2.3.image.tar"

// must returns a function that ends the test on err and else gives the value.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
}

// runRelease runs a command in a new working directory, where each "binary"
// holds the name of its architecture.
func runRelease(t *testing.T, command string, args ...string) error {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFile(t, "dist/linux_amd64/"+program, []byte("amd64"))
	writeFile(t, "dist/linux_arm64/"+program, []byte("arm64"))
	writeFile(t, "docs/page.md", []byte("text"))
	return run(append([]string{command, "-version=1.2.3", "-dir=dist", "-platforms=linux_amd64 linux_arm64"}, args...), io.Discard)
}

func mustRelease(t *testing.T, command string, args ...string) {
	t.Helper()
	if err := runRelease(t, command, args...); err != nil {
		t.Fatal(err)
	}
}

func unpack(t *testing.T, archive io.Reader) []member {
	t.Helper()
	var members []member
	for r := tar.NewReader(archive); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return members
		}
		header = must(header, err)(t)
		members = append(members, member{header.Name, header.Mode, must(io.ReadAll(r))(t), header.Linkname})
	}
}

func checkIndex(t *testing.T, index v1.ImageIndex) {
	t.Helper()
	if err := validate.Index(index); err != nil {
		t.Fatal(err)
	}
	var arches []string
	for _, descriptor := range must(index.IndexManifest())(t).Manifests {
		arch := descriptor.Platform.Architecture
		arches = append(arches, arch)
		image := must(index.Image(descriptor.Digest))(t)
		config := must(image.ConfigFile())(t)
		if config.Architecture != arch || config.Config.User != "65532:0" || !slices.Equal(config.Config.Entrypoint, []string{"/" + program}) {
			t.Errorf("%s has the configuration %+v", arch, config)
		}
		want := []member{{program, 0o755, []byte(arch), ""}, {"tmp", 0o1777, []byte{}, ""}}
		if got := unpack(t, mutate.Extract(image)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds %v, want %v", arch, got, want)
		}
	}
	if !slices.Equal(arches, []string{"amd64", "arm64"}) {
		t.Errorf("architectures = %v", arches)
	}
}

func TestImageArchiveHoldsBothArchitecturesUnderOneName(t *testing.T) {
	mustRelease(t, "image")
	for _, m := range unpack(t, bytes.NewReader(must(os.ReadFile(imageFile))(t))) {
		writeFile(t, filepath.Join("layout", m.name), m.content)
	}
	outer := must(layout.ImageIndexFromPath("layout"))(t)
	named := must(outer.IndexManifest())(t).Manifests
	if len(named) != 1 || named[0].Annotations["io.containerd.image.name"] != "localhost/kubelog_exporter:1.2.3" {
		t.Fatalf("index.json lists %+v", named)
	}
	checkIndex(t, must(outer.ImageIndex(named[0].Digest))(t))
}

func TestImageIsPushedToAGivenRegistry(t *testing.T) {
	// An empty login file keeps the developer's own out of the test.
	home := t.TempDir()
	writeFile(t, filepath.Join(home, "config.json"), []byte("{}"))
	t.Setenv("DOCKER_CONFIG", home)
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	team := server.Listener.Addr().String() + "/team"

	mustRelease(t, "image", "-registry="+team+"/")
	checkIndex(t, must(remote.Index(must(name.NewTag(team+"/kubelog_exporter:1.2.3"))(t)))(t))
}

func TestDistArchivesMatchTheirChecksums(t *testing.T) {
	mustRelease(t, "dist", "-homepage=https://example.com/kubelog", "docs", "docs/")
	read := func(name string) []byte { return must(os.ReadFile("dist/" + name))(t) }
	var wantSums string
	expectArchive := func(name string, want ...member) {
		wantSums += fmt.Sprintf("%x  %s\n", sha256.Sum256(read(name)), name)
		got := unpack(t, must(gzip.NewReader(bytes.NewReader(read(name))))(t))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds %v, want %v", name, got, want)
		}
	}
	for _, arch := range []string{"amd64", "arm64"} {
		base := "kubelog_exporter-1.2.3.linux-" + arch
		expectArchive(base+".tar.gz",
			member{base + "/" + program, 0o755, []byte(arch), ""},
			member{base + "/" + plugin, 0o755, []byte{}, base + "/" + program},
			member{base + "/docs/page.md", 0o644, []byte("text"), ""},
			member{base + "/page.md", 0o644, []byte("text"), ""})

		forKrew := "kubectl-kubelog-1.2.3.linux-" + arch + ".tar.gz"
		expectArchive(forKrew, member{plugin, 0o755, []byte(arch), ""})
		want := fmt.Sprintf(`{os: linux, arch: %s} uri: https://example.com/kubelog/releases/download/v1.2.3/%s sha256: "%x" bin: %s`,
			arch, forKrew, sha256.Sum256(read(forKrew)), plugin)
		manifest := strings.Join(strings.Fields(string(read("kubelog.yaml"))), " ")
		if !strings.Contains(manifest, want) {
			t.Errorf("the krew manifest lacks %s:\n%s", want, manifest)
		}
	}
	wantSums += fmt.Sprintf("%x  kubelog.yaml\n", sha256.Sum256(read("kubelog.yaml")))
	if got := string(read("sha256sums.txt")); got != wantSums {
		t.Errorf("sha256sums.txt:\n%swant:\n%s", got, wantSums)
	}
}

func TestResultsAreReproducible(t *testing.T) {
	for command, result := range map[string]string{"image": imageFile, "dist": "dist/sha256sums.txt"} {
		mustRelease(t, command, "docs")
		first := must(os.ReadFile(result))(t)
		mustRelease(t, command, "docs")
		if !bytes.Equal(first, must(os.ReadFile(result))(t)) {
			t.Errorf("two runs gave a different %s", result)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for _, c := range []struct{ command, arg, want string }{
		{"publish", "docs", "usage"},
		{"image", "-version=", "usage"},
		{"image", "-version=1 2", "image name"},
		{"image", "-platforms=linux", "OS_ARCH"},
		{"image", "-platforms=linux_s390x", "linux_s390x"},
		{"dist", "absent.md", "absent.md"},
	} {
		if err := runRelease(t, c.command, c.arg); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: error = %v, want one with %q", c.command, c.arg, err, c.want)
		}
	}
}

func TestRegistryMustNameAHost(t *testing.T) {
	if tag, err := (release{version: "1.2.3"}).tag("team"); err == nil {
		t.Errorf("the registry \"team\" was taken to mean %s", tag.Name())
	}
}
