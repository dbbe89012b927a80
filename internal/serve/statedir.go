package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const checkpointName = "checkpoint.json"

// stateDir is a directory that this process alone writes its checkpoint to.
type stateDir struct {
	// handle holds the lock, which ends with the process.
	handle *os.File
	path   string
}

func openStateDir(dir string) (*stateDir, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("cannot make the state directory: %w; give --state.dir a writable directory", err)
	}
	handle, err := os.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the state directory: %w; give --state.dir a writable directory", err)
	}
	if err := unix.Flock(int(handle.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		handle.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, fmt.Errorf("the state directory %s is locked by another exporter; stop that one, or give each its own --state.dir", dir)
		}
		return nil, fmt.Errorf("cannot lock the state directory %s: %w; put --state.dir on a local disk", dir, err)
	}
	return &stateDir{handle, filepath.Join(dir, checkpointName)}, nil
}

func (d *stateDir) close() {
	if d != nil {
		d.handle.Close()
	}
}

// read returns nil if there is no checkpoint.
func (d *stateDir) read() (*checkpoint, error) {
	const largest = 128 << 20
	info, err := os.Stat(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, fmt.Errorf("%w: not a file of a possible size", errDamaged)
	}
	data, err := os.ReadFile(d.path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the checkpoint: %w; run as the user that wrote it, or remove it to start afresh", err)
	}
	c, err := decodeCheckpoint(data)
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("the checkpoint %s was %w; upgrade, or remove it to start afresh", d.path, err)
	}
	return c, err
}

// setAside keeps only the latest damaged checkpoint.
func (d *stateDir) setAside() (string, error) {
	aside := d.path + ".damaged"
	if err := os.Rename(d.path, aside); err != nil {
		return "", fmt.Errorf("cannot set a damaged checkpoint aside: %w; remove it to start afresh", err)
	}
	return aside, nil
}

// write replaces the checkpoint atomically.
func (d *stateDir) write(c *checkpoint) error {
	data, err := c.encode()
	if err != nil {
		return err
	}
	temporary := d.path + ".tmp"
	_ = os.Remove(temporary) // A killed run may have left one.
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, d.path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	// The directory is not synced, to spare etcd's disk. After a power cut the
	// previous checkpoint may be back, and that one is whole too.
	return nil
}
