package tailer

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// resumeSaved makes a follower for each saved source that is still needed, and looks for its position.
func (t *Tailer) resumeSaved() {
	for _, id := range slices.Sorted(maps.Keys(t.config.Saved)) {
		saved := t.config.Saved[id]
		f := t.savedFollower(id, saved)
		if f != nil {
			f.source.SavedAs = id
			f.resume(saved.Position)
		}
	}
}

// savedFollower returns nil for a source that need not or cannot be read.
func (t *Tailer) savedFollower(id string, saved SavedSource) *follower {
	if dir, found := strings.CutPrefix(id, podID); found && t.config.PodsDir != "" && filepath.IsLocal(dir) {
		return t.followContainer(dir)
	}
	path, found := strings.CutPrefix(id, fileID)
	if !found {
		return nil
	}
	for _, file := range t.config.Files {
		current := t.currentNames(file)
		if !matches(file.Pattern, path) && !slices.Contains(current, path) {
			continue
		}
		if !startsAsSaved(path, saved.Position) {
			if renamed, found := t.findRenamed(path, saved.Position, current); found {
				path = renamed
			}
		}
		return t.followFile(file, path)
	}
	// The flags no longer give this path, but they may give the same file under another.
	for _, file := range t.config.Files {
		if renamed, found := t.findRenamed(path, saved.Position, t.currentNames(file)); found {
			return t.followFile(file, renamed)
		}
	}
	if !saved.Stale || saved.Position.Final {
		return nil
	}
	return t.follow(Source{ID: id, Kind: Dropped, Path: path, Label: saved.Label, family: namedFamily(path), pattern: path})
}

// findRenamed looks for a saved file among paths that no other source claims.
func (t *Tailer) findRenamed(path string, position Position, candidates []string) (string, bool) {
	for _, other := range candidates {
		_, saved := t.config.Saved[fileID+other]
		claimed := saved || t.followers[fileID+other] != nil
		if !claimed && other != path+gzipSuffix && startsAsSaved(other, position) {
			return other, true
		}
	}
	return "", false
}

// startsAsSaved reports whether the file at path is surely the one that a position is in.
func startsAsSaved(path string, position Position) bool {
	stat, err := statPath(path)
	if err != nil {
		return false
	}
	head, _ := readPrefix(&listedFile{path: path, stat: stat}, headSize)
	return position.Head.distinctive() && position.Head.matches(head)
}

// Resumed reports whether every line that a killed run may have counted after
// its checkpoint will be read again. It must come before Run.
func (t *Tailer) Resumed() bool {
	searches := map[string]search{}
	for _, f := range t.followers {
		searches[f.source.SavedAs] = f.search
	}
	for id, saved := range t.config.Saved {
		search, followed := searches[id]
		found := followed && search == notSearching
		if saved.Stale && !saved.Position.Final && !found {
			return false
		}
	}
	return true
}
