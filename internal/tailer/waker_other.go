//go:build !linux

package tailer

import "os"

// descriptorPath gives none: on macOS, stat of a descriptor that has just been
// closed fails in a way that makes the watcher end the process.
func descriptorPath(*os.File) (string, bool) { return "", false }
