package activity

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// maxObjects is how many objects' writes are kept of each resource, and keptWrites how many of each.
	maxObjects = 512
	keptWrites = 4
	// A program's writes of one object are steady if there are steadyCount of
	// them over steadySpan or more, at most steadyPause apart on average.
	steadyCount = 5
	steadySpan  = time.Minute
	steadyPause = 15 * time.Minute
)

// reach is how much of a cluster a change can break.
type reach int

const (
	nothing reach = iota
	oneWorkload
	manyWorkloads
	everyRequest
)

// reachOf returns nothing for a write that is no change.
func reachOf(verb string, resource parser.Resource) reach {
	deletes := verb == "delete" || verb == "deletecollection"
	switch resource.Group {
	case "admissionregistration.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io":
		return everyRequest
	case "apiextensions.k8s.io":
		return manyWorkloads
	case "rbac.authorization.k8s.io":
		if verb == "create" {
			return oneWorkload
		}
		return manyWorkloads
	case "apps", "batch", "networking.k8s.io", "":
	default:
		return nothing
	}
	switch resource.Name {
	case "daemonsets":
		return manyWorkloads
	case "deployments", "statefulsets", "cronjobs", "jobs", "networkpolicies":
		return oneWorkload
	case "namespaces":
		if deletes {
			return manyWorkloads
		}
	case "services", "serviceaccounts":
		if deletes {
			return oneWorkload
		}
	}
	return nothing
}

// followsOthers reports whether a user is a part of Kubernetes, which only carries out what others decided.
func followsOthers(user string) bool {
	switch strings.TrimPrefix(user, "system:serviceaccount:kube-system:") {
	case facts.APIServerUser, "system:kube-controller-manager", "clusterrole-aggregation-controller", "cronjob-controller",
		"generic-garbage-collector", "horizontal-pod-autoscaler", "namespace-controller", "ttl-after-finished-controller":
		return true
	default:
		return false
	}
}

// Write says who did what to which object.
type Write struct {
	User, Verb      string
	Resource        parser.Resource
	Namespace, Name string
}

// Changes keeps the writes that could set off trouble. The zero value is empty.
type Changes struct {
	// byResource has a limit for each resource, so that a flood of one cannot push out the others.
	byResource map[parser.Resource]map[Write]*history
}

// history holds the repeats of one Write.
type history struct {
	count int64
	span  facts.Interval
	// latest is in order of time.
	latest []moment
}

type moment struct {
	Place
	at int64
}

func compareMoments(a, b moment) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return comparePlaces(a.Place, b.Place)
}

// Take keeps a request if it is a change. It needs parser.Options.Detail.
func (c *Changes) Take(f *facts.Fact, e *parser.AuditedRequest) {
	if !e.Stored || e.Subresource != "" && e.Subresource != "scale" {
		return
	}
	verb := e.Verb
	if e.Code == http.StatusCreated {
		// A server-side apply is a patch even if the object is new.
		verb = "create"
	}
	if reachOf(verb, e.Resource) == nothing || followsOthers(e.User) || f.Position == facts.After || !facts.IsDated(f.Time) {
		return
	}
	write := Write{User: e.User, Verb: verb, Resource: e.Resource, Namespace: e.Detail.Namespace, Name: scan.Text(e.Detail.Name)}
	if e.Resource.Name == "namespaces" {
		write.Namespace = ""
	}
	h := c.historyOf(write)
	if h == nil {
		return
	}
	// Trouble can begin before the write that caused it is answered.
	asked := facts.At(f.Time.Add(-e.Duration))
	h.count++
	h.span = h.span.Cover(asked)
	h.latest = append(h.latest, moment{Place: placeOf(f), at: asked.Start})
	slices.SortFunc(h.latest, compareMoments)
	h.latest = slices.Delete(h.latest, 0, max(0, len(h.latest)-keptWrites))
}

// historyOf returns nil if there is no room for another resource, which only a made-up log can bring about.
func (c *Changes) historyOf(write Write) *history {
	const maxResources = 64
	if c.byResource == nil {
		c.byResource = map[parser.Resource]map[Write]*history{}
	}
	writes := c.byResource[write.Resource]
	if writes == nil {
		if len(c.byResource) == maxResources {
			return nil
		}
		writes = map[Write]*history{}
		c.byResource[write.Resource] = writes
	}
	if writes[write] == nil {
		makeRoom(writes, maxObjects, func(a, b *history) int { return compareMoments(b.latest[len(b.latest)-1], a.latest[len(a.latest)-1]) })
		writes[write] = &history{}
	}
	return writes[write]
}

// isSteady tells a controller that writes one object again and again from a person who does.
func (h *history) isSteady(user string) bool {
	span := h.span.Duration()
	return strings.HasPrefix(user, "system:serviceaccount:") &&
		h.count >= steadyCount && span >= steadySpan && span/time.Duration(h.count-1) <= steadyPause
}
