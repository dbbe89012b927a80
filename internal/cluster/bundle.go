package cluster

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

// largestManifest is far more than that of a hundred nodes.
const largestManifest = 4 << 20

func pack(manifest Manifest, logs []fetchedLog) (Bundle, error) {
	file, err := spool.Create()
	if err != nil {
		return Bundle{}, temporaryFileError(err)
	}
	err = writeArchive(file, manifest, logs)
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return Bundle{}, temporaryFileError(errors.Join(err, file.Close()))
	}
	return Bundle{File: file, Manifest: manifest}, nil
}

// writeArchive puts the manifest first, where ReadManifest looks for it.
func writeArchive(out io.Writer, manifest Manifest, logs []fetchedLog) error {
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	text = append(text, '\n')
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	if err := addMember(archive, ManifestName, bytes.NewReader(text), int64(len(text)), manifest.Fetched); err != nil {
		return err
	}
	for _, log := range logs {
		if log.size == 0 {
			continue
		}
		if err := addMember(archive, log.File, log.file, log.size, manifest.Fetched); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func addMember(archive *tar.Writer, name string, content io.ReaderAt, size int64, modified time.Time) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: modified}); err != nil {
		return err
	}
	_, err := io.Copy(archive, io.NewSectionReader(content, 0, size))
	return err
}

// ErrNoBundle is the error of ReadManifest for any other path.
var ErrNoBundle = errors.New("not a bundle of --cluster")

// ReadManifest takes the path of a bundle, or of the directory that it was unpacked in.
func ReadManifest(path string) (Manifest, error) {
	info, err := os.Stat(path)
	// Looking into a pipe would take its bytes away.
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return Manifest{}, ErrNoBundle
	}
	if info.IsDir() {
		path = filepath.Join(path, ManifestName)
	}
	file, err := os.Open(path)
	if err != nil {
		return Manifest{}, ErrNoBundle
	}
	defer file.Close()
	if info.IsDir() {
		return decodeManifest(file)
	}

	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return Manifest{}, ErrNoBundle
	}
	archive := tar.NewReader(unpacked)
	first, err := archive.Next()
	if err != nil || first.Name != ManifestName {
		return Manifest{}, ErrNoBundle
	}
	return decodeManifest(archive)
}

func decodeManifest(r io.Reader) (Manifest, error) {
	var manifest Manifest
	if err := json.NewDecoder(io.LimitReader(r, largestManifest)).Decode(&manifest); err != nil {
		return Manifest{}, fmt.Errorf("%s is damaged: %w", ManifestName, err)
	}
	if manifest.Format != manifestFormat {
		return Manifest{}, fmt.Errorf("%s has format %d, and this release reads format %d", ManifestName, manifest.Format, manifestFormat)
	}
	return manifest, nil
}
