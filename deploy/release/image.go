package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// localRegistry names an image that was not pushed. A bare name would send a
// node that lacks the image to a public registry, to run whatever is there.
const localRegistry = "localhost"

// image writes one OCI archive that holds every platform, and pushes the same
// image if a registry is given.
func (r release) image(registry string, stdout io.Writer) error {
	tag, err := r.tag(registry)
	if err != nil {
		return err
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, p := range r.platforms {
		image, err := r.platformImage(p)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        image,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: p.os, Architecture: p.arch}},
		})
	}
	archive, err := ociArchive(index, tag.String())
	if err != nil {
		return err
	}
	if err := r.write(fmt.Sprintf("%s-%s.image.tar", program, r.version), archive, stdout); err != nil {
		return err
	}
	if registry == "" {
		return nil
	}
	if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("push %s: %w", tag, err)
	}
	fmt.Fprintln(stdout, "Pushed", tag)
	return nil
}

func (r release) tag(registry string) (name.Tag, error) {
	reference := fmt.Sprintf("%s/%s:%s", strings.TrimSuffix(cmp.Or(registry, localRegistry), "/"), program, r.version)
	// With no default, a registry that is a bare word cannot mean Docker Hub.
	tag, err := name.NewTag(reference, name.WithDefaultRegistry(""))
	if err != nil {
		return tag, fmt.Errorf("image name %q: %w", reference, err)
	}
	if registry != "" && tag.RegistryStr() == "" {
		return tag, fmt.Errorf("registry %q must begin with a host name, as in registry.example.com/team", registry)
	}
	return tag, nil
}

// platformImage is what the Dockerfile builds: the binary, and a /tmp for `demo`.
func (r release) platformImage(p platform) (v1.Image, error) {
	binary, err := r.binary(p)
	if err != nil {
		return nil, err
	}
	files, err := pack("", []member{binary, {name: "tmp/", mode: 0o1777}})
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.MediaType(empty.Image, types.OCIManifestSchema1)
	base = mutate.ConfigMediaType(base, types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           p.os,
		Architecture: p.arch,
		Created:      v1.Time{Time: fixedTime()},
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint:   []string{"/" + program},
			User:         "65532:0",
			ExposedPorts: map[string]struct{}{"10142/tcp": {}},
			Labels: map[string]string{
				"org.opencontainers.image.title":   program,
				"org.opencontainers.image.version": r.version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// ociArchive returns an OCI image layout as a tar archive.
func ociArchive(index v1.ImageIndex, reference string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "kubelog-image")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	oci, err := layout.Write(dir, empty.Index)
	if err != nil {
		return nil, err
	}
	// containerd takes the image's name from the first annotation, other tools from the second.
	err = oci.AppendIndex(index, layout.WithAnnotations(map[string]string{
		"io.containerd.image.name":          reference,
		"org.opencontainers.image.ref.name": reference,
	}))
	if err != nil {
		return nil, err
	}
	members, err := readTree(os.DirFS(dir), ".")
	if err != nil {
		return nil, err
	}
	return pack("", members)
}
