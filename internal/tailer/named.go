package tailer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isGlob lets an existing file have any name.
func isGlob(pattern string) bool {
	return strings.ContainsAny(pattern, `*?[`) && !exists(pattern)
}

func matches(pattern, path string) bool {
	matched, _ := filepath.Match(pattern, path)
	return matched || pattern == path
}

func (t *Tailer) discoverFiles(file NamedFile) []*follower {
	var found []*follower
	for _, path := range t.heads(file) {
		if t.followers[fileID+path] != nil || t.inFollowedContainer(path) {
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
		f := t.followFile(file, path)
		wasRead := err == nil && t.moved[path] == stat.id
		delete(t.moved, path)
		found = append(found, f.begin(wasRead || t.starting && t.config.Start == StartEnd))
	}
	return found
}

// heads returns the name that each log of a pattern is written under.
func (t *Tailer) heads(file NamedFile) []string {
	if !isGlob(file.Pattern) {
		return []string{file.Pattern}
	}
	paths, _ := filepath.Glob(file.Pattern) // checkConfig has seen to the syntax.
	// Glob says nothing of a directory that it may not read.
	dirs, _ := filepath.Glob(filepath.Dir(file.Pattern))
	for _, dir := range dirs {
		if slices.ContainsFunc(paths, func(path string) bool { return filepath.Dir(path) == dir }) {
			continue
		}
		if _, err := readDir(dir); errors.Is(err, fs.ErrPermission) {
			t.faults.add(dir, err)
		}
	}
	for i, path := range paths {
		paths[i] = t.familyHead(path)
	}
	return paths
}

// familyHead returns the file that path was rotated or compressed from.
func (t *Tailer) familyHead(path string) string {
	if t.followers[fileID+path] != nil {
		return path
	}
	dir, name := filepath.Split(path)
	// A number at the end need not be a rotation's, as in "node-10.0.0.1".
	if stem, suffix := splitRotation(name); suffix != "" && (filepath.Ext(stem) == ".log" || exists(dir+stem) || t.followers[fileID+dir+stem] != nil) {
		return dir + stem
	}
	// Both were there from the start only if they are two logs.
	if plain, found := strings.CutSuffix(path, ".gz"); found && t.followers[fileID+plain] != nil && (!t.starting || !exists(plain)) {
		return plain
	}
	return path
}

// renamedTo returns the path that a saved file has now, if it has moved to
// another name within its glob.
func (t *Tailer) renamedTo(path string, position Position, heads []string) string {
	isAt := func(path string) bool {
		stat, err := statPath(path)
		if err != nil {
			return false
		}
		head, _ := readPrefix(&entry{path: path, stat: stat}, headSize)
		return position.Head.telling() && position.Head.matches(head)
	}
	if isAt(path) {
		return path
	}
	for _, other := range heads {
		if _, saved := t.config.Saved[fileID+other]; !saved && other != path+".gz" && t.followers[fileID+other] == nil && isAt(other) {
			return other
		}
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

func (t *Tailer) followFile(file NamedFile, path string) *follower {
	f := t.follow(Source{ID: fileID + path, Path: path, Label: file.Label}, namedFamily(path), func(p string) bool { return matches(file.Pattern, p) })
	f.literal = path == file.Pattern
	return f
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDanglingLink(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) && exists(path)
}
