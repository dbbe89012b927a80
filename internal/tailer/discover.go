package tailer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-kit/log/level"
	"golang.org/x/sys/unix"
)

// Source IDs. A pod's is relative, so that the mount may move.
const (
	podID  = "pod:"
	fileID = "file:"
)

func (t *Tailer) checkConfig() error {
	if dir := t.config.PodsDir; dir != "" {
		if _, err := readDir(dir); errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
			return fmt.Errorf("no pod log directory: %w; mount the kubelet's there, or set --source.pods-dir or --source.file", err)
		}
	}
	files := t.config.Files
	t.config.Files = nil
	for _, file := range files {
		if file.Pattern == "-" {
			t.stdin = &stdinReader{
				source: Source{ID: "stdin", Path: "-", Label: file.Label}, input: t.config.Stdin, timing: t.config.Timing, faults: t.faults,
			}
			continue
		}
		pattern, err := filepath.Abs(file.Pattern)
		if err == nil && isGlob(pattern) {
			_, err = filepath.Match(pattern, "")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.Pattern, err)
		}
		t.config.Files = append(t.config.Files, NamedFile{file.Label, pattern})
	}
	return nil
}

func (t *Tailer) discoverAtStart() {
	for id, position := range t.config.Saved {
		if f := t.savedFollower(id, position); f != nil {
			f.source.SavedAs = id
			f.mark, f.resuming, f.expectMore = &position, true, !position.Final
			f.scan()
		}
	}
	t.starting = true
	t.discover()
	t.starting = false
	if len(t.followers) == 0 && t.stdin == nil {
		_ = level.Warn(t.config.Logger).Log("msg", "No control-plane log found yet; still looking", "pods_dir", t.config.PodsDir,
			"remedy", "run on a control-plane node with its pod logs mounted, or check --source.pods-dir and --source.file")
	}
}

// savedFollower returns nil for a source that is no longer asked for.
func (t *Tailer) savedFollower(id string, position Position) *follower {
	if dir, found := strings.CutPrefix(id, podID); found && t.config.PodsDir != "" && filepath.IsLocal(dir) {
		return t.followContainer(filepath.Split(dir))
	}
	if path, found := strings.CutPrefix(id, fileID); found {
		for _, file := range t.config.Files {
			heads := t.heads(file)
			if matches(file.Pattern, path) || slices.Contains(heads, path) {
				return t.followFile(file, t.renamedTo(path, position, heads))
			}
		}
	}
	return nil
}

// discover returns followers for the sources that have none.
func (t *Tailer) discover() []*follower {
	maps.DeleteFunc(t.followers, func(_ string, f *follower) bool { return f.done.Load() })
	maps.DeleteFunc(t.moved, func(path string, _ inode) bool { _, err := statPath(path); return err != nil })
	var found []*follower
	if t.config.PodsDir != "" {
		found = t.discoverContainers()
	}
	for _, file := range t.config.Files {
		found = append(found, t.discoverFiles(file)...)
	}
	return found
}

func (t *Tailer) discoverContainers() []*follower {
	pods, err := readDir(t.config.PodsDir)
	if err != nil {
		t.faults.add(t.config.PodsDir, err)
	}
	var found []*follower
	for _, pod := range pods {
		// The directory is NAMESPACE_POD_UID, and no name can hold an underscore.
		if namespace, _, _ := strings.Cut(pod, "_"); !t.config.WantNamespace(namespace) {
			continue
		}
		dir := filepath.Join(t.config.PodsDir, pod)
		containers, err := readDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
			t.faults.add(dir, err)
		}
		for _, container := range containers {
			if !t.config.WantContainer(container) || t.followers[podID+filepath.Join(pod, container)] != nil {
				continue
			}
			if path := filepath.Join(dir, container); isDanglingLink(path) {
				t.faults.add(path, fs.ErrNotExist)
				continue
			}
			// A pod that is new since the checkpoint appeared while nobody was reading.
			atEnd := t.starting && t.config.Saved == nil && t.config.Start != StartBeginning
			found = append(found, t.followContainer(pod, container).begin(atEnd))
		}
	}
	return found
}

func (t *Tailer) followContainer(pod, container string) *follower {
	relative := filepath.Join(pod, container)
	dir := filepath.Join(t.config.PodsDir, relative)
	return t.follow(Source{ID: podID + relative, Path: dir, Label: container, Pod: true}, containerFamily(dir), func(string) bool { return true })
}

func (t *Tailer) follow(source Source, family family, wanted func(string) bool) *follower {
	f := &follower{
		tailer: t, source: source, family: family, wanted: wanted, timing: t.config.Timing,
		faults: faultLog{logger: t.config.Logger, retry: t.config.Timing.Retry},
	}
	t.followers[source.ID] = f
	return f
}

// markSuperseded finds the containers whose pod has a newer directory, as
// after each change to a static pod's manifest.
func (t *Tailer) markSuperseded() {
	type container struct{ pod, name string }
	key := func(f *follower) container {
		pod := filepath.Dir(f.source.ID)
		return container{pod[:strings.LastIndexByte(pod, '_')+1], f.source.Label}
	}
	newest := map[container]int64{}
	for _, f := range t.followers {
		if f.source.Pod && !f.done.Load() {
			newest[key(f)] = max(newest[key(f)], f.born.Load())
		}
	}
	for _, f := range t.followers {
		f.superseded.Store(f.source.Pod && f.born.Load() < newest[key(f)])
	}
}
