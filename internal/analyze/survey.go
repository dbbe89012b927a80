package analyze

import (
	"cmp"
	"hash/maphash"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// maxTracks bounds a survey. Further logs count in full, but are not compared with others.
	maxTracks = 8192
	// Of the first sampledRecords of a track, so many at each end are looked for in other files.
	sampledRecords, samplesAtEnd = 4096, 16
	// maxStarts is how many of a track's banners are known again.
	maxStarts = 64
	// A record may be this much older than one before it. Audit events are written in batches, and may lag more.
	usualDisorder, longestDisorder = 5 * time.Second, time.Minute
)

// survey is what one reading of the input has learned about its files.
type survey struct {
	seed   maphash.Seed
	saves  []*save
	known  map[saveID]bool
	tracks int
	// isFull is set once a track has been left out.
	isFull bool
}

// saveID finds a save again in the next reading.
type saveID struct {
	name, log   string
	linesBefore int64
}

func idOf(f *input.File) saveID { return saveID{name: f.Name, log: f.Log, linesBefore: f.LinesBefore} }

// save is a file, with the rotated files that continue it.
type save struct {
	saveID
	component   parser.Component
	place       identity.Place
	fromKubelet bool

	tracks []*track
	span   facts.Interval
	dating parser.Dating
	// endsInRecord is set if the save may have been cut in its last record.
	endsInRecord bool
	// jump is the first record that is much older than one before it.
	jump *jump
}

// track is the records of one emitter in a save.
type track struct {
	save    *save
	emitter string
	writer  identity.Writer
	// components leaves out the unknown one.
	components []parser.Component
	span       facts.Interval
	records    uint64
	samples    []sample
	// latest and latestAudit are the times of the latest events, in Unix nanoseconds.
	latest, latestAudit int64
	starts              []time.Time
}

// sample stands for one record.
type sample struct {
	at     facts.Interval
	digest uint64
}

type jump struct {
	file string
	line int64
	back time.Duration
}

func newSave(f *input.File) *save {
	return &save{saveID: idOf(f), component: f.Component, place: f.Place, fromKubelet: f.FromKubelet}
}

// has reports whether a file was part of a save with records.
func (s *survey) has(f *input.File) bool { return f.Continues || s.known[idOf(f)] || s.isFull }

// trackOf returns the track of an emitter, or nil if there is no room for it.
func (s *survey) trackOf(of *save, emitter string) *track {
	for _, t := range slices.Backward(of.tracks) {
		if t.emitter == emitter {
			return t
		}
	}
	if s.tracks == maxTracks {
		s.isFull = true
		return nil
	}
	if len(of.tracks) == 0 {
		s.saves = append(s.saves, of)
		s.known[of.saveID] = true
	}
	s.tracks++
	t := &track{save: of, emitter: emitter}
	of.tracks = append(of.tracks, t)
	return t
}

func (s *survey) takeSample(of *save, record *parser.Fingerprint) {
	t := s.trackOf(of, record.Emitter)
	if t == nil {
		return
	}
	if len(t.samples) == 2*samplesAtEnd {
		t.samples = slices.Delete(t.samples, samplesAtEnd, samplesAtEnd+1)
	}
	t.samples = append(t.samples, sample{at: facts.At(record.Time), digest: maphash.Bytes(s.seed, record.Key)})
}

// take notes an event that counts, and the file that it stands in.
func (t *track) take(event parser.Event, from *parser.Origin, file string) {
	switch e := event.(type) {
	case *parser.Malformed:
		return
	case *parser.Tally:
		t.takeTally(e)
	}
	// Audit events among an apiserver's records have an order of their own.
	latest := &t.latest
	disorder := usualDisorder
	if from.Component == parser.Audit {
		latest = &t.latestAudit
		disorder = longestDisorder
	}
	at := facts.At(from.Time)
	if back := time.Duration(*latest - at.Start); back > disorder && !at.IsZero() && t.save.jump == nil {
		t.save.jump = &jump{file: file, line: from.Line, back: back}
	}
	*latest = max(*latest, at.Start)
}

// isRepeatedStart reports whether an event is a banner that the track has had before, as where saves were joined.
func (t *track) isRepeatedStart(event parser.Event) bool {
	start, isStart := event.(*parser.Start)
	if !isStart {
		return false
	}
	if slices.ContainsFunc(t.starts, start.Time.Equal) {
		return true
	}
	if len(t.starts) < maxStarts {
		t.starts = append(t.starts, start.Time)
	}
	return false
}

func (t *track) takeTally(tally *parser.Tally) {
	t.span = t.span.Cover(facts.At(tally.First)).Cover(facts.At(tally.Time))
	t.save.span = t.save.span.Cover(t.span)
	t.writer.Learn(tally.Writer)
	t.records += tally.Count()
	if tally.Component != parser.UnknownComponent && !slices.Contains(t.components, tally.Component) {
		t.components = append(t.components, tally.Component)
	}
}

// datedTracks returns the tracks that have records with a time, in an order that does not depend on that of reading.
func (s *survey) datedTracks() []*track {
	var tracks []*track
	for _, save := range s.sortedSaves() {
		for _, t := range save.tracks {
			if !t.span.IsZero() {
				tracks = append(tracks, t)
			}
		}
	}
	return tracks
}

func (s *survey) sortedSaves() []*save {
	return slices.SortedStableFunc(slices.Values(s.saves), compareSaves)
}

// compareSaves puts first the save that starts first, and of two that start together the longer.
func compareSaves(a, b *save) int {
	return cmp.Or(
		cmp.Compare(a.span.Start, b.span.Start),
		cmp.Compare(b.span.End, a.span.End),
		cmp.Compare(len(a.name), len(b.name)),
		cmp.Compare(a.name, b.name),
		cmp.Compare(a.log, b.log),
	)
}

// nodesOf names the node of each track, after forget has taken away what must not count as evidence.
func nodesOf(tracks []*track, forget func(*identity.Log)) map[*track]string {
	logs := make([]identity.Log, len(tracks))
	for i, t := range tracks {
		logs[i] = identity.Log{Place: t.save.place, Writer: t.writer, Component: t.save.component, First: t.span.Start, Last: t.span.End}
		forget(&logs[i])
	}
	nodes := map[*track]string{}
	for i, node := range identity.Nodes(logs) {
		nodes[tracks[i]] = node
	}
	return nodes
}

func forgetNothing(*identity.Log) {}
