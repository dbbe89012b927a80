package activity

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	// How long before an incident a change may lie, if nothing links the two and if something does.
	unlinkedLookBack = 15 * time.Minute
	linkedLookBack   = time.Hour
	// clockSkew allows for the clocks of two nodes.
	clockSkew = 2 * time.Second
	// restartTime is how long after it was stopped a program may log its new version.
	restartTime = 2 * time.Minute
	// maxRanked is how many changes an incident lists.
	maxRanked = 10
)

// Restart is the verb of a change that is a program's start in a new version. It
// has no user. Its resource is the component, and its name the version.
const Restart = "restart"

// Link is what a change has to do with the origin of an incident. A later one is closer.
type Link int

// SameKind is a resource that is known to bring about the origin's cause.
const (
	Unlinked Link = iota
	SameKind
	SameNamespace
	SameSubject
)

// Change is a write that may have set off an incident.
type Change struct {
	Write
	Place
	Time time.Time
	Link Link
}

// Trouble is what is known of an incident's origin.
type Trouble struct {
	Start         time.Time
	Node, Subject string
	// Resources are the resources and components whose change can bring about its cause.
	Resources []string
	// Quotes are its records, which may hold the address of a service.
	Quotes string
}

// Before returns the changes shortly before some trouble, the likeliest first.
// The processes are those of a facts.Summary, and give the restarts into a new version.
func (c *Changes) Before(trouble Trouble, processes []*facts.Process) []Change {
	changes := slices.DeleteFunc(newVersions(processes), func(restart Change) bool {
		return restart.Time.After(trouble.Start.Add(restartTime))
	})
	latest := trouble.Start.Add(clockSkew).UnixNano()
	for _, writes := range c.byResource {
		for write, h := range writes {
			next, _ := slices.BinarySearchFunc(h.latest, latest, func(m moment, at int64) int { return cmp.Compare(m.at, at) })
			if next > 0 && !h.isSteady(write.User) {
				last := h.latest[next-1]
				changes = append(changes, Change{Write: write, Place: last.Place, Time: time.Unix(0, last.at).UTC()})
			}
		}
	}

	var recent []Change
	for _, change := range changes {
		age := trouble.Start.Sub(change.Time)
		if age > linkedLookBack {
			continue
		}
		change.Link = trouble.linkTo(change)
		if change.Link != Unlinked || age <= unlinkedLookBack {
			recent = append(recent, change)
		}
	}
	slices.SortFunc(recent, trouble.likeliestFirst)
	return recent[:min(len(recent), maxRanked)]
}

func (t Trouble) likeliestFirst(a, b Change) int {
	return cmp.Or(
		cmp.Compare(b.Link, a.Link),
		cmp.Compare(t.nearness(b), t.nearness(a)),
		cmp.Compare(t.sharedWords(b), t.sharedWords(a)),
		cmp.Compare(b.reach(), a.reach()),
		cmp.Compare(t.Start.Sub(a.Time).Abs(), t.Start.Sub(b.Time).Abs()),
		comparePlaces(a.Place, b.Place),
	)
}

// nearness is coarse, so that among the changes of one rollout other things than their order decide.
func (t Trouble) nearness(change Change) int {
	switch age := t.Start.Sub(change.Time); {
	case age <= 30*time.Second:
		return 2
	case age <= 5*time.Minute:
		return 1
	default:
		return 0
	}
}

func (c Change) reach() reach {
	if c.Verb == Restart {
		return everyRequest
	}
	return reachOf(c.Verb, c.Resource)
}

func (t Trouble) linkTo(change Change) Link {
	if change.Verb == Restart {
		return t.linkToRestart(change)
	}
	namespace := change.Namespace
	if change.Resource.Name == "namespaces" {
		namespace = change.Name
	}
	isOwnNamespace := strings.HasPrefix(t.Subject, "system:serviceaccount:"+namespace+":") || holdsName(t.Quotes, namespace+".svc")
	isOwnNamespace = isOwnNamespace && namespace != ""
	// A short name such as "agent" means something only within its namespace.
	isNamedBy := holdsName(t.Subject, change.Name) && (isOwnNamespace || strings.ContainsAny(change.Name, ".:-"))
	isService := namespace != "" && holdsName(t.Quotes, change.Name+"."+namespace+".svc")
	switch {
	case isNamedBy || isService || holdsName(change.Name, t.Subject):
		return SameSubject
	case isOwnNamespace:
		return SameNamespace
	case slices.Contains(t.Resources, change.Resource.Name):
		return SameKind
	default:
		return Unlinked
	}
}

func (t Trouble) linkToRestart(change Change) Link {
	switch {
	case t.Node != "" && t.Node != change.Process.Node:
		return Unlinked
	case t.Subject == change.Resource.Name:
		return SameSubject
	case slices.Contains(t.Resources, change.Resource.Name):
		return SameKind
	default:
		return Unlinked
	}
}

// holdsName reports whether text has name in it, and not as a part of a longer word.
func holdsName(text, name string) bool {
	if name == "" {
		return false
	}
	for from := 0; ; from++ {
		i := strings.Index(text[from:], name)
		if i < 0 {
			return false
		}
		from += i
		end := from + len(name)
		if (from == 0 || isBreak(rune(text[from-1]))) && (end == len(text) || isBreak(rune(text[end]))) {
			return true
		}
	}
}

func isBreak(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// sharedWords tells that "policy-hooks" is a likelier home of "validate.policy.example.com" than "cert-manager" is.
func (t Trouble) sharedWords(change Change) (count int) {
	if change.Link == Unlinked {
		return 0
	}
	for _, word := range strings.FieldsFunc(change.Name, isBreak) {
		if holdsName(t.Subject, word) {
			count++
		}
	}
	return count
}

// newVersions compares the runs of each program on each node. An upgraded static pod logs to another folder.
func newVersions(processes []*facts.Process) []Change {
	type program struct {
		place     string
		component parser.Component
	}
	starts := map[program][]Change{}
	for _, p := range processes {
		key := program{place: cmp.Or(p.Node, p.Source+p.Emitter), component: p.Component}
		for _, run := range p.Runs {
			if run.HasBanner() && facts.IsDated(run.Since) {
				write := Write{Verb: Restart, Resource: parser.Resource{Name: string(p.Component)}, Name: run.Version}
				starts[key] = append(starts[key], Change{Write: write, Place: Place{Process: p, File: run.File, Line: run.Line}, Time: run.Since.UTC()})
			}
		}
	}
	var changes []Change
	for _, runs := range starts {
		slices.SortStableFunc(runs, func(a, b Change) int { return a.Time.Compare(b.Time) })
		changes = append(changes, slices.CompactFunc(runs, func(a, b Change) bool { return a.Name == b.Name })[1:]...)
	}
	return changes
}
