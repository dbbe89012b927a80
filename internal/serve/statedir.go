package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

const (
	checkpointName = "checkpoint.json"
	journalName    = "checkpoint.journal"

	// rewriteRate is how many bytes a second are spent on writing the checkpoint
	// whole: 265 MB a day. The state directory may be on etcd's own disk.
	rewriteRate = 3 << 10
)

// stateDir is a directory that this process alone writes its checkpoint to.
// The directory itself is never synced, to spare the disk. After a power cut
// an earlier checkpoint may be back, and that one is whole too.
type stateDir struct {
	// lock is held until the process ends.
	lock           *os.File
	path           string
	checkpointPath string
	journalPath    string
	seed           maphash.Seed

	// saved describes the checkpoint with its journal. It is zero if they are in doubt, as after a failed write.
	saved       digest
	rewritten   time.Time
	size        int
	journalSize int
}

func newStateDir(path string) *stateDir {
	return &stateDir{
		path:           path,
		checkpointPath: filepath.Join(path, checkpointName),
		journalPath:    filepath.Join(path, journalName),
		seed:           maphash.MakeSeed(),
	}
}

// acquire makes the directory and locks it, unless it has done so already.
func (d *stateDir) acquire() error {
	if d.lock != nil {
		return nil
	}
	if err := os.MkdirAll(d.path, 0o750); err != nil {
		return fmt.Errorf("cannot make the state directory: %w; give --state.dir a writable directory", err)
	}
	lock, err := os.Open(d.path)
	if err != nil {
		return fmt.Errorf("cannot open the state directory: %w; give --state.dir a writable directory", err)
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		lock.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return fmt.Errorf("the state directory %s is locked by another exporter; "+
				"stop that one, or give each its own --state.dir", d.path)
		}
		return fmt.Errorf("cannot lock the state directory %s: %w; put --state.dir on a local disk", d.path, err)
	}
	removeTemporaryFiles(d.path)
	d.lock = lock
	return nil
}

// isDiskFull is also true past a quota, or a limit on the size of files.
func isDiskFull(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
}

// removeTemporaryFiles removes what renameio left when a run was killed in a write.
func removeTemporaryFiles(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+checkpointName) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func (d *stateDir) close() { d.lock.Close() }

// read returns nil if there is no checkpoint.
func (d *stateDir) read() (*checkpoint, error) {
	data, err := readStateFile(d.checkpointPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	doc, err := openEnvelope(data)
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("the checkpoint %s was %w; upgrade, or remove it to start afresh", d.checkpointPath, err)
	}
	if err != nil {
		return nil, err
	}
	journal, err := readStateFile(d.journalPath)
	if err != nil {
		// The checkpoint is complete without it.
		return decodeCheckpoint(doc.bytes())
	}
	saved, err := decodeCheckpoint(replayJournal(doc, journal).bytes())
	if err != nil {
		return nil, err
	}
	// A clean stop leaves no journal; see markUnclean.
	saved.Clean = false
	return saved, nil
}

// markUnclean records that more is served than a clean checkpoint holds, when
// there is no room to replace it. An empty journal says so, and takes no block of the disk.
func (d *stateDir) markUnclean() {
	if journal, err := os.OpenFile(d.journalPath, os.O_CREATE, 0o600); err == nil {
		journal.Close()
	}
}

func readStateFile(path string) ([]byte, error) {
	const largest = 128 << 20
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, fmt.Errorf("%w: not a file of a possible size", errDamaged)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the checkpoint: %w; run as the user that wrote it, or remove it to start afresh", err)
	}
	return data, nil
}

// setAside keeps only the latest damaged checkpoint.
func (d *stateDir) setAside() (string, error) {
	aside := d.checkpointPath + ".damaged"
	if err := os.Rename(d.checkpointPath, aside); err != nil {
		return "", fmt.Errorf("cannot set a damaged checkpoint aside: %w; remove it to start afresh", err)
	}
	return aside, nil
}

// mayRewrite reports whether rewriteRate allows for writing the checkpoint whole again.
func (d *stateDir) mayRewrite() bool {
	return time.Since(d.rewritten).Seconds()*rewriteRate >= float64(d.size)
}

// wantsRewrite reports whether it is time to take the journal into the checkpoint's file.
func (d *stateDir) wantsRewrite() bool { return d.journalSize > 0 && d.mayRewrite() }

// update saves only what has changed, until the journal would outgrow the file or a rewrite is due.
func (d *stateDir) update(doc document) error {
	if d.saved.lines == nil || d.mayRewrite() {
		return d.rewrite(doc)
	}
	next := digestOf(doc, d.seed)
	entry := diff(d.saved, next, doc)
	if d.journalSize+entry.textSize() > d.size {
		return d.rewrite(doc)
	}
	d.saved = digest{}
	if err := d.appendToJournal(entry); err != nil {
		return err
	}
	d.saved = next
	return nil
}

func (d *stateDir) appendToJournal(entry journalEntry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(d.journalPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	n, err := file.Write(append(line, '\n'))
	d.journalSize += n
	return errors.Join(err, file.Sync(), file.Close())
}

// rewrite replaces the checkpoint's file atomically, and ends the journal.
func (d *stateDir) rewrite(doc document) error {
	d.saved = digest{}
	if err := d.acquire(); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(d.checkpointPath, renameio.WithTempDir(d.path))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := writeEnvelope(file, doc); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	if err := os.RemoveAll(d.journalPath); err != nil {
		return err
	}
	d.saved = digestOf(doc, d.seed)
	d.rewritten = time.Now()
	d.size = doc.size()
	d.journalSize = 0
	return nil
}
