package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// An artifact is a file to publish.
type artifact struct {
	name    string
	content []byte
}

func (a artifact) sum() string { return fmt.Sprintf("%x", sha256.Sum256(a.content)) }

// dist writes two archives for each platform, a krew manifest, and their checksums.
// One archive has the binary and the given files. The other is for krew, which
// refuses an archive with a link in it.
func (r release) dist(paths []string, stdout io.Writer) error {
	common, err := readMembers(paths)
	if err != nil {
		return err
	}
	var artifacts []artifact
	forKrew := map[platform]artifact{}
	for _, p := range r.platforms {
		binary, err := r.binary(p)
		if err != nil {
			return err
		}
		// The Prometheus projects name their archives in this way.
		suffix := fmt.Sprintf("-%s.%s-%s", r.version, p.os, p.arch)
		link := member{name: plugin, mode: binary.mode, sameAs: program}
		whole, err := packGzip(program+suffix+"/", append([]member{binary, link}, common...))
		if err != nil {
			return err
		}
		binary.name = plugin
		pluginOnly, err := packGzip("", []member{binary})
		if err != nil {
			return err
		}
		forKrew[p] = artifact{name: plugin + suffix + ".tar.gz", content: pluginOnly}
		artifacts = append(artifacts, artifact{name: program + suffix + ".tar.gz", content: whole}, forKrew[p])
	}

	var sums bytes.Buffer
	for _, a := range append(artifacts, r.krewManifest(forKrew)) {
		if err := r.write(a.name, a.content, stdout); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", a.sum(), a.name)
	}
	return r.write("sha256sums.txt", sums.Bytes(), stdout)
}

// readMembers takes files and trees of the working directory. As with rsync,
// a directory with a slash at its end stands for what it holds.
func readMembers(paths []string) ([]member, error) {
	var all []member
	for _, path := range paths {
		dir := "."
		if strings.HasSuffix(path, "/") {
			dir, path = path, "."
		}
		members, err := readTree(os.DirFS(dir), path)
		if err != nil {
			return nil, err
		}
		all = append(all, members...)
	}
	return all, nil
}

func packGzip(prefix string, members []member) ([]byte, error) {
	archive, err := pack(prefix, members)
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(archive)
	err = errors.Join(err, w.Close())
	return compressed.Bytes(), err
}

// write stores one result and says so.
func (r release) write(name string, content []byte, stdout io.Writer) error {
	path := filepath.Join(r.dir, name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		return err
	}
	fmt.Fprintln(stdout, "Wrote", path)
	return nil
}
