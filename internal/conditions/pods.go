package conditions

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The kinds that are fed here.
const (
	outOfMemory     = "out_of_memory"
	containerExited = "container_exited"
	kubeletSilent   = "kubelet_silent"
	nodeUnreachable = "node_unreachable"
)

// firstBackOff is the kubelet's first wait before it starts a program again. Each further one is twice as long.
const firstBackOff = 10 * time.Second

// addPodSigns adds what was learnt as the logs were fetched from a cluster.
func (e *evaluation) addPodSigns(manifests []cluster.Manifest) {
	for _, manifest := range manifests {
		e.meetContainers(manifest)
		e.identifyMissingMember(manifest)
		for container, exit := range manifest.Exits() {
			e.addExit(container, exit)
		}
		for _, container := range manifest.SilentNodes() {
			e.addSilentNode(container, manifest.Fetched)
		}
		slices.SortStableFunc(e.signs, compareSigns)
	}
}

// meetContainers gives each one a writer. A healthy program may log nothing for
// an hour, so only its pod tells since when its silence is real.
func (e *evaluation) meetContainers(manifest cluster.Manifest) {
	for _, container := range manifest.Containers {
		w := e.writerOfPod(container)
		if w == nil {
			key := writerKey{Source: cluster.ManifestName, Emitter: container.Node + "/" + string(container.Component), Component: container.Component}
			w = &writer{writerKey: key, Node: container.Node}
			e.writers = append(e.writers, w)
		}
		switch {
		case container.IsWhole():
			w.Logged = w.Logged.Cover(facts.At(container.Began))
		case w.Logged.IsZero():
			w.Logged = facts.At(manifest.Fetched)
		}
	}
}

// identifyMissingMember goes by elimination. A member that is away may have no
// line in the window that shows its ID, but the others name it as they complain.
func (e *evaluation) identifyMissingMember(manifest cluster.Manifest) {
	var nameless []*writer
	for _, container := range manifest.Containers {
		w := e.writerOfPod(container)
		if container.Component == parser.Etcd && w.Member == "" {
			nameless = append(nameless, w)
		}
	}
	var strangers []string
	for _, s := range e.signs {
		if s.kind.Name == catalog.PeerUnreachable && e.members[s.subject] == nil && !slices.Contains(strangers, s.subject) {
			strangers = append(strangers, s.subject)
		}
	}
	if len(nameless) == 1 && len(strangers) == 1 {
		e.members[strangers[0]] = nameless[0]
	}
}

// addExit adds a sign if the pod tells more of a run's end than the log does.
func (e *evaluation) addExit(container cluster.Container, exit cluster.Exit) {
	w := e.writerOfPod(container)
	at := facts.At(exit.Time)
	isOwnEnding := func(s *sign) bool {
		return (s.role == stopRole || s.role == exitRole) && s.writer.isOf(container) && s.Near(at, longestShutdown)
	}
	// The kubelet cuts its times to seconds.
	isBack := w.Logged.End > at.End+int64(time.Second)
	switch {
	case exit.Reason == "OOMKilled":
		e.addPodSign(outOfMemory, exitRole, w, at, describeExit(exit))
	case exit.Status != 0 && !isBack && !slices.ContainsFunc(e.signs, isOwnEnding):
		e.addPodSign(containerExited, exitRole, w, at, describeExit(exit))
	}
}

// amendRestarts adds what the pods tell of the restarts that followPrograms found.
func (e *evaluation) amendRestarts(manifests []cluster.Manifest) {
	for _, manifest := range manifests {
		for container, exit := range manifest.Exits() {
			e.quoteLastState(container, exit)
			e.backdateCrashLoop(container, exit)
		}
	}
}

// quoteLastState gives the pod's word as the proof of a restart for which the log has none.
func (e *evaluation) quoteLastState(container cluster.Container, exit cluster.Exit) {
	backOff := facts.Lasting(exit.Time, longestBackOff+longestStart)
	i := slices.IndexFunc(e.signs, func(s *sign) bool {
		isSilent := s.reason == silentReason || s.reason == unsaidReason
		return isSilent && s.kind.ReportedAs == catalog.Restarts && s.writer.isOf(container) && backOff.Near(s.Interval, 0)
	})
	if i >= 0 {
		e.signs[i].quote = podQuote(facts.At(exit.Time), describeExit(exit))
	}
}

// backdateCrashLoop is for a run that failed as it started, after other runs whose
// logs are gone. The trouble that it shows may be as old as the kubelet's waits between those.
func (e *evaluation) backdateCrashLoop(container cluster.Container, exit cluster.Exit) {
	if exit.Time.Sub(container.Began) > longestStart {
		return
	}
	const mostCounted = 6
	var lost time.Duration
	for restart := range min(container.Restarts-1, mostCounted) {
		lost += min(firstBackOff<<restart, longestBackOff)
	}
	run := facts.At(container.Began).Cover(facts.At(exit.Time))
	for _, s := range e.signs {
		if s.writer.isOf(container) && s.Near(run, longestStart) {
			s.Lead = max(s.Lead, lost)
		}
	}
}

func describeExit(exit cluster.Exit) string {
	return fmt.Sprintf("the container's last state is %s, with exit status %d", exit.Reason, exit.Status)
}

// addSilentNode takes a container of a node that gave none of its logs. The sign
// reaches back over the failures to reach the node's etcd that lead up to the fetch.
func (e *evaluation) addSilentNode(container cluster.Container, fetched time.Time) {
	// The logs of the other nodes may have been fetched before the wait for this one.
	const gap = 2 * probeGap
	kind := kubeletSilent
	span := facts.At(fetched)
	for _, s := range slices.Backward(e.signs) {
		peer := e.peerOf(s)
		if s.kind.Name == catalog.PeerUnreachable && peer != nil && peer.Node == container.Node && s.Near(span, gap) {
			kind = nodeUnreachable
			span = span.Cover(s.Interval)
		}
	}
	e.addPodSign(kind, troubleRole, e.writerOfPod(container), span, container.Logs[0].Failure.Message)
}

func (w *writer) isOf(container cluster.Container) bool {
	return w.Node == container.Node && w.Component == container.Component
}

func (e *evaluation) writerOfPod(container cluster.Container) *writer {
	for _, w := range e.writers {
		if w.isOf(container) {
			return w
		}
	}
	return nil
}

func (e *evaluation) addPodSign(kind string, r role, w *writer, span facts.Interval, text string) {
	s := &sign{writer: w, kind: e.rules.Kind(kind), role: r}
	s.Mark = Mark{Events: Events{Interval: span, Count: 1, Time: span.Duration(), FirstLogged: span.End}, Source: w.Source, Lead: s.kind.NoticedAfter}
	s.quote = podQuote(facts.At(span.To()), text)
	e.signs = append(e.signs, s)
}

// podQuote has no line, since the manifest is no log.
func podQuote(at facts.Interval, text string) *Quote {
	return &Quote{Event: at, File: cluster.ManifestName, Text: wording.Printable(text, LongestQuote)}
}
