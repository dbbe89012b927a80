package analyze

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/sorting"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// comparison finds the tracks that are saves of one log. Of two such tracks,
// one has its first or its last records in the other.
type comparison struct {
	seed   maphash.Seed
	tracks []*track
	// provenNodes holds the nodes that more than a file's name shows.
	provenNodes map[*track]string
	// searches holds what is looked for in each save.
	searches map[saveID]*search
}

// search is for the samples of other tracks in one save.
type search struct {
	save *save
	// found says for each sample whether the save has it.
	found map[wanted]bool
	// until is the time of the latest sample.
	until int64
}

type wanted struct {
	emitter string
	digest  uint64
}

func newComparison(s *survey) *comparison {
	c := &comparison{seed: s.seed, tracks: s.datedTracks(), searches: map[saveID]*search{}}
	c.provenNodes = nodesOf(c.tracks, func(log *identity.Log) {
		log.Path = path.Dir(log.Path) + "/"
		log.Last = log.First
		log.MemberName = ""
	})
	for sampled, searched := range c.suspects {
		in := c.searches[searched.save.saveID]
		if in == nil {
			in = &search{save: searched.save, found: map[wanted]bool{}}
			c.searches[searched.save.saveID] = in
		}
		for _, sample := range sampled.samples {
			if searched.covers(sample.at) {
				in.found[wanted{emitter: searched.emitter, digest: sample.digest}] = false
				in.until = max(in.until, sample.at.End)
			}
		}
	}
	return c
}

// suspects yields the pairs of tracks that could be saves of one log, of which the first has a sample within the time of the second.
func (c *comparison) suspects(yield func(sampled, searched *track) bool) {
	for _, sampled := range c.tracks {
		for _, searched := range c.tracks {
			if !searched.covers(sampled.span) || !c.couldBeOneLog(sampled, searched) {
				continue
			}
			if slices.ContainsFunc(sampled.samples, func(s sample) bool { return searched.covers(s.at) }) && !yield(sampled, searched) {
				return
			}
		}
	}
}

// covers allows for records that are logged slightly out of order, and so lie just outside the span.
func (t *track) covers(at facts.Interval) bool { return t.span.Overlap(at) >= -time.Second }

func (c *comparison) couldBeOneLog(a, b *track) bool {
	// The kubelet writes each record of a container once.
	if a.save == b.save || a.save.fromKubelet && b.save.fromKubelet && a.save.place.Path == b.save.place.Path {
		return false
	}
	mayBeOneMember := identity.MayBeSame(a.writer.Member, b.writer.Member) && identity.MayBeSame(a.writer.MemberName, b.writer.MemberName)
	if !mayBeOneMember || !identity.MayBeSame(c.provenNodes[a], c.provenNodes[b]) {
		return false
	}
	shareComponent := slices.ContainsFunc(a.components, func(of parser.Component) bool { return slices.Contains(b.components, of) })
	return shareComponent || len(a.components) == 0 || len(b.components) == 0
}

// look takes a record of the save. It reports whether the rest of the save can hold no sample.
func (s *search) look(seed maphash.Seed, record *parser.Fingerprint) (isOver bool) {
	key := wanted{emitter: record.Emitter, digest: maphash.Bytes(seed, record.Key)}
	if _, isWanted := s.found[key]; isWanted {
		s.found[key] = true
	}
	isInOrder := s.save.jump == nil && len(s.save.tracks) == 1
	return isInOrder && facts.At(record.Time).Start > s.until+int64(longestDisorder)
}

// holdsSamples reports whether the search found half of another track's samples
// in a track. Two nodes can log an equal line, but hardly that many.
func (s *search) holdsSamples(sampled, searched *track) bool {
	var found, missing int
	for _, sample := range sampled.samples {
		if s.found[wanted{emitter: searched.emitter, digest: sample.digest}] {
			found++
		} else if searched.span.Overlap(sample.at) >= 0 {
			missing++
		}
	}
	return found > 0 && found >= missing
}

// copies are the tracks that hold one program's records, in the order of compareSaves.
type copies struct {
	tracks []*track
	// lead gives the source its name.
	lead *track
}

// conclude returns each set of copies, once the searches are done.
func (c *comparison) conclude() []*copies {
	sets := map[*track]*copies{}
	for _, t := range c.tracks {
		sets[t] = &copies{tracks: []*track{t}}
	}
	for sampled, searched := range c.suspects {
		into, from := sets[searched], sets[sampled]
		if into == from || !c.searches[searched.save.saveID].holdsSamples(sampled, searched) || !identity.MayBeSame(c.nodeOf(into), c.nodeOf(from)) {
			continue
		}
		into.tracks = append(into.tracks, from.tracks...)
		for _, t := range from.tracks {
			sets[t] = into
		}
	}

	nodes := nodesOf(c.tracks, forgetNothing)
	tracksOfLog := map[string]int{}
	for _, t := range c.tracks {
		tracksOfLog[t.save.log]++
	}
	var all []*copies
	for _, t := range c.tracks {
		set := sets[t]
		if len(set.tracks) == 1 || set.lead != nil {
			continue
		}
		slices.SortStableFunc(set.tracks, func(a, b *track) int { return compareSaves(a.save, b.save) })
		// The best name is that of the kubelet's own files, of a log that has whole runs or further ones, or one that tells the node.
		set.lead = slices.MinFunc(set.tracks, func(a, b *track) int {
			return cmp.Or(
				sorting.TrueFirst(a.save.fromKubelet, b.save.fromKubelet),
				sorting.TrueFirst(!a.save.place.IsExcerpt, !b.save.place.IsExcerpt),
				sorting.TrueFirst(a.emitter == "" && tracksOfLog[a.save.log] > 1, b.emitter == "" && tracksOfLog[b.save.log] > 1),
				sorting.TrueFirst(c.provenNodes[a] != "", c.provenNodes[b] != ""),
				sorting.TrueFirst(nodes[a] != "", nodes[b] != ""),
			)
		})
		all = append(all, set)
	}
	return all
}

func (c *comparison) nodeOf(set *copies) string {
	node := ""
	for _, t := range set.tracks {
		node = cmp.Or(node, c.provenNodes[t])
	}
	return node
}
