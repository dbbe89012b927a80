package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// File is the text of one rule file. Its JSON is part of the checkpoint.
type File struct {
	Name string `json:"name"`
	Text []byte `json:"text"`
}

// Read reads the files that these paths and globs name, each once. A path must
// exist, but a glob may match nothing, since files can be added later.
func Read(patterns ...string) ([]File, error) {
	var files []File
	room := MaxBytes
	for _, pattern := range patterns {
		names, err := Expand(pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if slices.ContainsFunc(files, func(f File) bool { return f.Name == name }) {
				continue
			}
			text, err := readAtMost(name, room)
			if err != nil {
				return nil, &Error{Position: Position{File: name}, Cause: err.Error()}
			}
			room -= len(text)
			files = append(files, File{Name: name, Text: text})
		}
	}
	return files, nil
}

// Expand returns the files that a path or glob names. Like a shell, a glob
// leaves out hidden files, which editors and mounted ConfigMaps put beside the real ones.
func Expand(pattern string) ([]string, error) {
	pattern = filepath.Clean(pattern)
	_, err := os.Lstat(pattern)
	if err == nil || !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}, nil
	}
	names, err := filepath.Glob(pattern)
	if err != nil {
		return nil, &Error{Position: Position{File: pattern}, Cause: err.Error()}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		isFolder := err == nil && info.IsDir()
		return isFolder || isHidden(name) && !isHidden(pattern)
	}), nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func readAtMost(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("is a directory; name its files, as in '%s'", filepath.Join(name, "*.yaml"))
	}
	text, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if len(text) > limit {
		return nil, fmt.Errorf("the rule files together are larger than the limit of %d MiB", MaxBytes>>20)
	}
	return text, nil
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
