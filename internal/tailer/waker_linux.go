package tailer

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// descriptorPath returns a path for an open file. The watcher ends the process
// if stat fails there, so it is kept to local file systems.
func descriptorPath(handle *os.File) (string, bool) {
	var fs unix.Statfs_t
	if err := unix.Fstatfs(int(handle.Fd()), &fs); err != nil {
		return "", false
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return "/proc/self/fd/" + strconv.Itoa(int(handle.Fd())), true
	default:
		return "", false
	}
}
