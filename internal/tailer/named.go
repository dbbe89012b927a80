package tailer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// fileID starts the ID of a named file. The rest is its absolute path.
const fileID = "file:"

// isGlob is false for an existing file, whatever its name.
func isGlob(pattern string) bool {
	return strings.ContainsAny(pattern, `*?[`) && !exists(pattern)
}

func matches(pattern, path string) bool {
	matched, _ := filepath.Match(pattern, path)
	return matched || pattern == path
}

func (t *Tailer) discoverFiles(file NamedFile) []*follower {
	var found []*follower
	for _, path := range t.currentNames(file) {
		if t.followsFile(path) || t.inFollowedContainer(path) {
			continue
		}
		stat, err := statPath(path)
		if err != nil && path != file.Pattern && isDir(path) {
			continue
		}
		// A file that is already being read, under another name, must not count twice.
		if err == nil && t.held.has(stat.id) {
			t.moved[path] = stat.id
			continue
		}
		wasRead := err == nil && t.moved[path] == stat.id
		delete(t.moved, path)
		f := t.followFile(file, path)
		if wasRead || t.starting() && t.config.Start == StartEnd {
			f.skipExisting()
		}
		f.scan()
		found = append(found, f)
	}
	return found
}

func (t *Tailer) followsFile(path string) bool { return t.followers[fileID+path] != nil }

func (t *Tailer) followFile(file NamedFile, path string) *follower {
	kind := Matched
	if path == file.Pattern {
		kind = Named
	}
	return t.follow(Source{ID: fileID + path, Kind: kind, Path: path, Label: file.Label, family: namedFamily(path), pattern: file.Pattern})
}

// currentNames returns, for each file that a pattern matches, the path that its log is written under.
func (t *Tailer) currentNames(file NamedFile) []string {
	if !isGlob(file.Pattern) {
		return []string{file.Pattern}
	}
	paths, _ := filepath.Glob(file.Pattern) // New has checked the syntax.
	t.reportUnreadableDirs(file.Pattern, paths)
	for i, path := range paths {
		paths[i] = t.currentName(path)
	}
	return paths
}

// reportUnreadableDirs is needed because Glob is silent about a directory that it may not read.
func (t *Tailer) reportUnreadableDirs(pattern string, matched []string) {
	dirs, _ := filepath.Glob(filepath.Dir(pattern))
	for _, dir := range dirs {
		if slices.ContainsFunc(matched, func(path string) bool { return filepath.Dir(path) == dir }) {
			continue
		}
		if _, err := os.ReadDir(dir); errors.Is(err, fs.ErrPermission) {
			t.faults.add(dir, err)
		}
	}
}

// currentName returns the file that path was rotated or compressed from, or else path.
func (t *Tailer) currentName(path string) string {
	if t.followsFile(path) {
		return path
	}
	plain, compressed := strings.CutSuffix(path, gzipSuffix)
	dir, name := filepath.Split(plain)
	current, rotation := identity.SplitRotation(name)
	current = dir + current
	// A number at the end need not be a rotation's, as in "node-10.0.0.1".
	if rotation != identity.Current && (filepath.Ext(current) == ".log" || exists(current) || t.followsFile(current)) {
		return current
	}
	// FILE.gz is taken for a followed FILE that has been compressed. If both
	// exist at start-up, however, they are two different logs.
	twoLogs := t.starting() && exists(plain)
	if compressed && t.followsFile(plain) && !twoLogs {
		return plain
	}
	return path
}

func (t *Tailer) inFollowedContainer(path string) bool {
	if t.config.PodsDir == "" {
		return false
	}
	target, _ := filepath.EvalSymlinks(path)
	podsDir, _ := filepath.Abs(t.config.PodsDir)
	podsDir, _ = filepath.EvalSymlinks(podsDir)
	dir, err := filepath.Rel(podsDir, filepath.Dir(target))
	return err == nil && t.followers[podID+dir] != nil
}
