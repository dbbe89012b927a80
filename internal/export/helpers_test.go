package export

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// SetRunSize lets a test reach the temporary file with little input.
func (s *Sorter) SetRunSize(size int) { s.runSize = size }

// RowsUnusedBy returns the shapes, prefixes and containers that read did not use. It changes
// their tables while it runs, so its test must not be parallel.
func RowsUnusedBy(read func()) []string {
	savedShapes, savedPrefixes, savedContainers := slices.Clone(shapes), slices.Clone(prefixes), slices.Clone(containers)
	defer func() { shapes, prefixes, containers = savedShapes, savedPrefixes, savedContainers }()
	unused := map[string]bool{}
	for i, s := range savedShapes {
		name := fmt.Sprintf("shape %d, %s", i, s.name)
		unused[name] = true
		shapes[i].restore = func(l *level, text field) ([]byte, error) {
			delete(unused, name)
			if s.restore == nil {
				return text.text(&l.text), nil
			}
			return s.restore(l, text)
		}
	}
	for i, p := range savedPrefixes {
		name := fmt.Sprintf("prefix %d, %q", i, p.pattern)
		unused[name] = true
		prefixes[i].cutWriter = func(r *record, rest []byte) ([]byte, bool) {
			found := true
			if p.cutWriter != nil {
				rest, found = p.cutWriter(r, rest)
			}
			if found {
				delete(unused, name)
			}
			return rest, found
		}
	}
	for i, c := range savedContainers {
		if c.read == nil {
			continue
		}
		name := fmt.Sprintf("container %d", i)
		unused[name] = true
		containers[i].read = func(l *level, r io.Reader) error {
			delete(unused, name)
			return c.read(l, r)
		}
	}
	read()
	return slices.Sorted(maps.Keys(unused))
}
