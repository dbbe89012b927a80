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
)

// dist writes an archive for each platform, and their checksums. Beside the
// binary, each holds the given files and trees of the working directory.
func (r release) dist(paths []string, stdout io.Writer) error {
	var common []member
	for _, path := range paths {
		members, err := readTree(os.DirFS("."), path)
		if err != nil {
			return err
		}
		common = append(common, members...)
	}

	var sums bytes.Buffer
	for _, p := range r.platforms {
		binary, err := r.binary(p)
		if err != nil {
			return err
		}
		// The Prometheus projects name their archives in this way.
		base := fmt.Sprintf("%s-%s.%s-%s", program, r.version, p.os, p.arch)
		archive, err := packGzip(base+"/", append([]member{binary}, common...))
		if err != nil {
			return err
		}
		if err := r.write(base+".tar.gz", archive, stdout); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s.tar.gz\n", sha256.Sum256(archive), base)
	}
	return r.write("sha256sums.txt", sums.Bytes(), stdout)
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
