package serve

import (
	"path/filepath"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func placeOf(source tailer.Source) identity.Place {
	if source.Kind == tailer.Container {
		return identity.PlaceOfContainer(source.Path)
	}
	// A path that cannot be made absolute only says less.
	path, _ := filepath.Abs(source.Path)
	return identity.Locate(path).Place()
}

// zone is that of a log which has shown none. The followed logs count as those of one node. It needs the lock.
func (p *Pipeline) zone(at time.Time) time.Duration {
	if p.nodeOffset != 0 || p.config.Timezone == nil {
		return p.nodeOffset
	}
	return parser.ZoneOf(p.config.Timezone)(at)
}

// shareZone tells the other logs of the zone that this one has shown.
func (f *feed) shareZone() {
	shown := f.main().parser.Dating().Shown
	// A container is often on UTC while its node is not, so only a change to UTC says anything.
	if n := len(shown); n > 1 || n == 1 && shown[0].FromUTC != 0 {
		f.pipeline.nodeOffset = shown[n-1].FromUTC
	}
}
