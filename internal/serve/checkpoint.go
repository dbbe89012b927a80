package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
)

// formatVersion goes up when an older release could not read the checkpoint
// correctly. Every earlier version must stay readable: testdata has one of each.
const formatVersion = 1

var (
	errDamaged = errors.New("damaged checkpoint")
	errNewer   = errors.New("written by a newer release")
)

// envelope is the file. Its first member is the one thing that no format may change.
type envelope struct {
	Version int `json:"version"`
	// Checksum is the CRC-32C of State, byte for byte.
	Checksum string          `json:"checksum"`
	State    json.RawMessage `json:"state"`
}

type checkpoint struct {
	// Clean says that nothing was served after this was written.
	Clean   bool                   `json:"clean"`
	Sources map[string]savedSource `json:"sources"`
	Counts  *collector.Snapshot    `json:"counts"`
}

type savedSource struct {
	// Position is a record boundary with no block open.
	Position tailer.Position `json:"position"`
	// Counted is how many bytes after Position are already in the counts.
	Counted int64           `json:"counted,omitzero"`
	Parser  json.RawMessage `json:"parser"`
}

func checksum(state []byte) string {
	return fmt.Sprintf("%08x", crc32.Checksum(state, crc32.MakeTable(crc32.Castagnoli)))
}

func (c *checkpoint) encode() ([]byte, error) {
	state, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"version":%d,"checksum":%q,"state":%s}`+"\n", formatVersion, checksum(state), state), nil
}

// decodeCheckpoint returns all of a checkpoint or none of it.
func decodeCheckpoint(data []byte) (*checkpoint, error) {
	var version int
	if _, err := fmt.Sscanf(string(data[:min(len(data), 32)]), `{"version":%d,`, &version); err == nil && version > formatVersion {
		return nil, newerFormat(version)
	}
	var file envelope
	err := json.Unmarshal(data, &file)
	switch {
	case file.Version > formatVersion:
		return nil, newerFormat(file.Version)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	case file.Version < 1:
		return nil, fmt.Errorf("%w: no format version", errDamaged)
	case file.Checksum != checksum(file.State):
		return nil, fmt.Errorf("%w: wrong checksum", errDamaged)
	}
	var c checkpoint
	if err := json.Unmarshal(file.State, &c); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	if c.Counts == nil {
		return nil, fmt.Errorf("%w: no counts", errDamaged)
	}
	for id, source := range c.Sources {
		if source.Counted < 0 || source.Position.Offset < 0 || source.Parser == nil {
			return nil, fmt.Errorf("%w: impossible position for %q", errDamaged, id)
		}
	}
	return &c, nil
}

func newerFormat(version int) error {
	return fmt.Errorf("%w in format %d, and this one reads up to format %d", errNewer, version, formatVersion)
}
