package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/conditions"
	"github.com/kubelogexporter/kubelog_exporter/internal/export"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// checkpoint is everything that a later run needs to go on. A release may add
// members that the earlier ones can do without; anything more is a new formatVersion.
type checkpoint struct {
	// Clean says that nothing was served after this was written.
	Clean   bool                   `json:"clean"`
	Sources map[string]savedSource `json:"sources"`
	// Dropped holds the sources that are no longer asked for, so that they do
	// not count again if they come back. Nothing past their positions was counted.
	Dropped map[string]droppedSource `json:"dropped,omitempty"`
	// Stdin says that standard input was being counted.
	Stdin      bool             `json:"stdin,omitzero"`
	Rules      savedRules       `json:"catalog,omitzero"`
	Counts     *savedCounts     `json:"counts,omitempty"`
	Conditions conditions.State `json:"conditions,omitzero"`
}

type savedCounts struct {
	collector.Snapshot
	facts.State
}

type savedSource struct {
	// Position is a record boundary with no block open.
	Position tailer.Position `json:"position"`
	// Counted is how many bytes after Position are already in the counts. They
	// are read again, uncounted, to rebuild the line or block that was open.
	Counted int64         `json:"counted,omitzero"`
	Parser  *parser.State `json:"parser"`
	Label   string        `json:"label,omitempty"`
	Content content       `json:"content,omitempty"`
	// Export is set for a log that is an export.
	Export *export.Marks `json:"export,omitempty"`
}

type droppedSource struct {
	savedSource
	Since time.Time `json:"since"`
}

// savedRules are the users' rules by which the lines after the checkpoint were counted.
type savedRules struct {
	Files []catalog.File `json:"files,omitempty"`
}

var errDamaged = errors.New("damaged checkpoint")

func (c *checkpoint) encode() (document, error) {
	state, err := json.Marshal(c)
	return breakLines(state), err
}

// decodeCheckpoint returns all of a checkpoint or none of it.
func decodeCheckpoint(state []byte) (*checkpoint, error) {
	var c checkpoint
	if err := json.Unmarshal(state, &c); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	if c.Counts == nil || !c.Counts.IsValid() {
		return nil, fmt.Errorf("%w: no counts, or impossible stall intervals", errDamaged)
	}
	if err := c.Counts.Check(); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	for id, source := range c.allSources() {
		if source.Counted < 0 || source.Position.Offset < 0 || source.Parser == nil {
			return nil, fmt.Errorf("%w: impossible position for %q", errDamaged, id)
		}
	}
	return &c, nil
}

// allSources includes the dropped ones.
func (c *checkpoint) allSources() map[string]savedSource {
	all := map[string]savedSource{}
	for id, source := range c.Dropped {
		all[id] = source.savedSource
	}
	for id, source := range c.Sources {
		all[id] = source
	}
	return all
}

func (c *checkpoint) forTailer() map[string]tailer.SavedSource {
	saved := map[string]tailer.SavedSource{}
	for id, source := range c.allSources() {
		_, wasFollowed := c.Sources[id]
		saved[id] = tailer.SavedSource{Position: source.Position, Label: source.Label, Stale: wasFollowed && !c.Clean}
	}
	return saved
}
