package conditions

import (
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// longestPause is how long a member in trouble goes without a record. One that is cut off calls an election every second or two.
	longestPause = 4 * time.Second
	// probeGap is the longest time between two failed probes of a peer that stays away.
	probeGap = time.Minute

	// These name entries of catalog.Errors.
	refusedReason     = "refused"
	unreachableReason = "unreachable"
	timedOutReason    = "timed_out"
	// unseenReason is a reason of catalog.EtcdSilent.
	unseenReason = "node_unseen"
)

// compareNodes returns the signs that take two logs: one that cannot reach an etcd
// member, and that member's own. A healthy program may log nothing for minutes, so
// its silence means something only while others complain of it.
func (e *evaluation) compareNodes(conditions []*Condition) []*sign {
	logs := &comparison{evaluation: e}
	leaderless := slices.DeleteFunc(slices.Clone(conditions), func(c *Condition) bool { return c.Kind.Name != catalog.NoLeader })
	var found []*sign
	complaints := map[*writer][]*sign{}
	for _, s := range e.signs {
		if s.kind.Name != catalog.PeerUnreachable || s.role != troubleRole || s.excused {
			continue
		}
		if peer := e.peerOf(s); peer != nil && peer.Logged.Start < s.Start {
			complaints[peer] = append(complaints[peer], s)
		}
	}
	for peer, all := range complaints {
		// A member that is cut off cannot reach its healthy peers either.
		all = slices.DeleteFunc(slices.Clone(all), func(s *sign) bool {
			isComplainedOf := slices.ContainsFunc(complaints[e.members[s.writer.Member]], func(other *sign) bool { return other.Near(s.Interval, probeGap) })
			return isComplainedOf && lackedLeader(leaderless, s.writer.Node, s.Interval)
		})
		for len(all) > 0 {
			n := 1
			for n < len(all) && all[n-1].Near(all[n].Interval, probeGap) {
				n++
			}
			found = append(found, logs.explainAbsence(peer, all[:n], leaderless)...)
			all = all[n:]
		}
	}
	for _, c := range conditions {
		switch {
		case c.Kind.Name == catalog.EtcdUnavailable && c.IsTrouble() && len(e.members) < 2:
			// Where the logs of other members were read, those would have complained.
			found = append(found, logs.explainOutage(c)...)
		case c.Kind.Name == catalog.APIServerUnreachable && c.Reason.Name == timedOutReason && !c.Excused:
			found = append(found, logs.explainTimeouts(c)...)
		}
	}
	slices.SortFunc(found, compareSigns)
	return found
}

// explainAbsence says why its peers could not reach a member, by what the member and its node logged just before each failure.
func (e *comparison) explainAbsence(member *writer, failures []*sign, leaderless []*Condition) []*sign {
	if len(failures) < 2 {
		return nil
	}
	span := failures[0].Cover(failures[len(failures)-1].Interval)
	isNeighbour := func(w *writer) bool {
		return member.Node != "" && w.Node == member.Node && w.Component == parser.APIServer && w.Logged.Start < span.Start
	}
	memberSpoke := e.shareHeard(failures, func(w *writer) bool { return w.program() == member.program() })
	nodeSpoke := e.shareHeard(failures, isNeighbour)
	reason := leadingSign(failures).reason

	switch {
	case memberSpoke >= 0.5 && isAloneWithoutLeader(member, failures, leaderless):
		return e.verdict(catalog.MemberCutOff, "", member, span, &failures[0].Mark)
	case memberSpoke >= 0.5:
		return nil
	case reason == refusedReason || nodeSpoke >= 0.2:
		return e.verdict(catalog.EtcdSilent, "", member, span, &failures[0].Mark)
	case slices.ContainsFunc(e.writers, isNeighbour):
		return e.verdict(catalog.NodeSilent, "", member, span, &failures[0].Mark)
	default:
		return e.verdict(catalog.EtcdSilent, unseenReason, member, span, &failures[0].Mark)
	}
}

// shareHeard returns the share of the failures just before which one of some writers logged trouble.
func (e *comparison) shareHeard(failures []*sign, isSpeaker func(*writer) bool) float64 {
	records := e.recordsOf(isSpeaker)
	heard := 0
	for _, failure := range failures {
		before := facts.Interval{Start: failure.Start - int64(longestPause), End: failure.Start}
		if records.anyNear(before, 0) {
			heard++
		}
	}
	return float64(heard) / float64(len(failures))
}

// isAloneWithoutLeader reports whether a member had no leader while a peer that could not reach it had one.
func isAloneWithoutLeader(member *writer, failures []*sign, leaderless []*Condition) bool {
	return slices.ContainsFunc(failures, func(failure *sign) bool {
		hasOwnCause := failure.kind.Reason(failure.reason).Cause.IsSpecific()
		return !hasOwnCause && lackedLeader(leaderless, member.Node, failure.Interval) && !lackedLeader(leaderless, failure.writer.Node, failure.Interval)
	})
}

func lackedLeader(leaderless []*Condition, node string, at facts.Interval) bool {
	return slices.ContainsFunc(leaderless, func(c *Condition) bool { return c.Node == node && c.Near(at, 0) })
}

// explainOutage blames the etcd on an apiserver's own node, if that logged nothing while the apiserver waited for it.
func (e *comparison) explainOutage(outage *Condition) []*sign {
	etcd, isEtcd := e.neighbour(outage, parser.Etcd)
	// Calls still fail for a while after etcd is back, so only the first half must be silent.
	firstHalf := facts.Interval{Start: outage.Start + int64(2*longestPause), End: outage.Start + int64(outage.Duration()/2)}
	// The kernel accepts connections for a frozen process, so a dial that gets no answer points at the network.
	foundNoWay := func(s *sign) bool {
		return s.kind == outage.Kind && s.reason == unreachableReason && s.writer.Node == outage.Node && s.Near(outage.Interval, 0)
	}
	if etcd == nil || outage.Cause().IsSpecific() || firstHalf.Duration() < 0 {
		return nil
	}
	if e.recordsOf(isEtcd).anyNear(firstHalf, longestPause) || slices.ContainsFunc(e.signs, foundNoWay) {
		return nil
	}
	return e.verdict(catalog.EtcdSilent, "", etcd, outage.Interval, outage.Marks[0])
}

// explainTimeouts blames the apiserver on a client's own node, if that logged nothing while the client
// timed out, and trouble as soon as it stopped. A client may also use another apiserver, which that rules out.
func (e *comparison) explainTimeouts(timeouts *Condition) []*sign {
	const shortest = 15 * time.Second
	apiserver, isAPIServer := e.neighbour(timeouts, parser.APIServer)
	if apiserver == nil || timeouts.Duration() < shortest {
		return nil
	}
	meanwhile := facts.Interval{Start: timeouts.Start + int64(longestPause), End: timeouts.End - int64(2*longestPause)}
	justAfter := facts.Interval{Start: timeouts.End, End: timeouts.End + int64(shortest)}
	records := e.recordsOf(isAPIServer)
	if records.anyNear(meanwhile, longestPause) || !records.anyNear(justAfter, longestPause) {
		return nil
	}
	return e.verdict(catalog.APIServerSilent, "", apiserver, timeouts.Interval, timeouts.Marks[0])
}

// neighbour returns a component on a condition's own node that had logged before it, or nil, and a test for that program's writers.
func (e *evaluation) neighbour(c *Condition, component parser.Component) (*writer, func(*writer) bool) {
	isOwn := func(w *writer) bool { return w.Component == component && w.Node != "" && w.Node == c.Node }
	for _, w := range e.writers {
		if isOwn(w) && w.Logged.Start < c.Start {
			return w, isOwn
		}
	}
	return nil, isOwn
}

// verdict returns a sign about a member, which quotes the record of another.
func (e *evaluation) verdict(kind, reason string, member *writer, span facts.Interval, proof *Mark) []*sign {
	s := &sign{writer: member, kind: e.rules.Kind(kind), reason: reason}
	s.Mark = Mark{Events: Events{Interval: span, Count: 1, Time: span.Duration(), quote: proof.quote}, Source: proof.Source, Lead: s.kind.NoticedAfter}
	return []*sign{s}
}
