package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"time"
)

// A member is a file in an archive, or a directory if its name ends in a slash.
type member struct {
	name    string
	mode    int64
	content []byte
	// sameAs makes it a hard link to an earlier member.
	sameAs string
}

// pack returns a tar archive with each member's name prefixed. It records no
// owner and no time, so the same members always give the same bytes.
func pack(prefix string, members []member) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, m := range members {
		header := tar.Header{Name: prefix + m.name, Mode: m.mode, Size: int64(len(m.content)), ModTime: fixedTime()}
		if m.sameAs != "" {
			header.Typeflag = tar.TypeLink
			header.Linkname = prefix + m.sameAs
		}
		if err := w.WriteHeader(&header); err != nil {
			return nil, fmt.Errorf("pack %s: %w", m.name, err)
		}
		if _, err := w.Write(m.content); err != nil {
			return nil, fmt.Errorf("pack %s: %w", m.name, err)
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}

// fixedTime is not the epoch, which GNU tar calls implausibly old.
func fixedTime() time.Time { return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) }

// readTree returns the files at or below root, in lexical order.
func readTree(files fs.FS, root string) ([]member, error) {
	var members []member
	err := fs.WalkDir(files, path.Clean(root), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		members = append(members, member{name: name, mode: 0o644, content: content})
		return err
	})
	return members, err
}
