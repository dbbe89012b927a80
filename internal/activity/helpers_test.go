package activity_test

import (
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const (
	agent    = "system:serviceaccount:obs:agent"
	deployer = "system:serviceaccount:shop:deployer"
)

var noon = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)

type request = parser.AuditedRequest

// call returns a request that succeeded. The resource may have its group after a dot, and the object its namespace before a slash.
func call(user, verb, resource, object string) request {
	e := request{User: user, Verb: verb, Outcome: parser.OutcomeOK, Timing: parser.Timed, Stored: verb != "get" && verb != "list"}
	e.Resource.Name, e.Resource.Group, _ = strings.Cut(resource, ".")
	namespace, name, isNamespaced := strings.Cut(object, "/")
	if !isNamespaced {
		namespace, name = "", object
	}
	e.Detail = parser.AuditDetail{Namespace: namespace, Name: []byte(name)}
	return e
}

func at(since time.Duration, e request) request {
	e.Time = noon.Add(since)
	return e
}

func taking(took time.Duration, e request) request {
	e.Duration = took
	return e
}

func ending(outcome parser.Outcome, e request) request {
	e.Outcome = outcome
	return e
}

// every repeats a request between two times after noon.
func every(pause, from, to time.Duration, e request) (all []request) {
	for since := from; since < to; since += pause {
		all = append(all, at(since, e))
	}
	return all
}

// inOrder merges requests into one log.
func inOrder(parts ...[]request) []request {
	return slices.SortedStableFunc(slices.Values(slices.Concat(parts...)), func(a, b request) int { return a.Time.Compare(b.Time) })
}

func feed(take func(*facts.Fact, *request), p *facts.Process, file string, log []request) {
	for i, e := range log {
		e.Line = int64(i + 1)
		take(&facts.Fact{Event: &e, Origin: e.Origin, File: file, Process: p, Position: facts.Inside}, &e)
	}
}
