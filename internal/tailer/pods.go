package tailer

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
)

// podID starts the ID of a container's log. The rest is relative to the pod
// log directory, so that the mount may move.
const podID = "pod:"

func (t *Tailer) discoverContainers() []*follower {
	pods, err := os.ReadDir(t.config.PodsDir)
	if err != nil {
		t.faults.add(t.config.PodsDir, err)
	}
	var found []*follower
	for _, pod := range pods {
		namespace, _, _ := strings.Cut(pod.Name(), "_")
		if identity.IsSystemNamespace(namespace) {
			found = append(found, t.discoverInPod(namespace, pod.Name())...)
		}
	}
	return found
}

func (t *Tailer) discoverInPod(namespace, pod string) []*follower {
	dir := filepath.Join(t.config.PodsDir, pod)
	containers, err := os.ReadDir(dir)
	if err != nil && !isNoDirectory(err) {
		t.faults.add(dir, err)
	}
	var found []*follower
	for _, container := range containers {
		relative := filepath.Join(pod, container.Name())
		if !identity.IsControlPlane(namespace, container.Name()) || t.followers[podID+relative] != nil {
			continue
		}
		path := filepath.Join(dir, container.Name())
		if isDanglingLink(path) {
			t.faults.add(path, fs.ErrNotExist)
			continue
		}
		f := t.followContainer(relative)
		// With a checkpoint, a pod that it does not know appeared while nobody was reading, and is read whole.
		if t.starting() && t.config.Saved == nil && t.config.Start != StartBeginning {
			f.skipExisting()
		}
		// A saved log that was missing at start-up, as before its disk is mounted, must not count again.
		if saved, found := t.config.Saved[f.source.ID]; found {
			f.mark = &saved.Position
			f.search = searchingDrained
		}
		f.scan()
		found = append(found, f)
	}
	return found
}

// followContainer takes POD/CONTAINER, a directory under the pod log directory.
func (t *Tailer) followContainer(relative string) *follower {
	dir := filepath.Join(t.config.PodsDir, relative)
	return t.follow(Source{ID: podID + relative, Kind: Container, Path: dir, Label: filepath.Base(dir), family: containerFamily(dir)})
}

// birth dates a container's newest run, to tell which of a pod's directories is the current one.
type birth struct {
	era era
	// modified is the time of the run's first file when that was opened.
	modified time.Time
}

// era orders runs where file times could mislead, as after the clock was set back.
type era int

const (
	// alreadyReplaced is a run that the checkpoint knew to have ended.
	alreadyReplaced era = iota
	foundAtStart
	foundLater
)

// before takes nil for a container that has no file yet, which is older than any that has.
func (b *birth) before(other *birth) bool {
	switch {
	case other == nil:
		return false
	case b == nil:
		return true
	case b.era != other.era:
		return b.era < other.era
	default:
		return b.modified.Before(other.modified)
	}
}

// markSuperseded finds the containers whose pod has a newer directory, as
// after each change to a static pod's manifest.
func (t *Tailer) markSuperseded() {
	type container struct{ namespace, pod, name string }
	generations := map[container][]*follower{}
	for _, f := range t.followers {
		if f.source.Kind != Container || f.hasStopped() {
			continue
		}
		dir, ok := identity.ParsePodDir(filepath.Base(filepath.Dir(f.source.Path)))
		if ok {
			key := container{namespace: dir.Namespace, pod: dir.Pod, name: f.source.Label}
			generations[key] = append(generations[key], f)
		}
	}
	for _, followers := range generations {
		var newest *birth
		for _, f := range followers {
			born := f.born.Load()
			if newest.before(born) {
				newest = born
			}
		}
		for _, f := range followers {
			f.superseded.Store(f.born.Load().before(newest))
		}
	}
}
