package input

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// mostNamed is how many problems and how many skipped files a Summary names.
const mostNamed = 20

// Summary says what became of the input.
type Summary struct {
	// Read counts the files that the handler used, and Skipped those that are
	// not control-plane logs. A second copy of a file is in neither.
	Read, Skipped int
	// SkippedNames holds a few of the skipped files. Those that a reader might
	// have expected to count come first. Escape them for a terminal.
	SkippedNames []string
	// Problems holds the first few, and MoreProblems counts the rest.
	Problems     []Problem
	MoreProblems int
	// ProblemCounts counts them all.
	ProblemCounts map[ProblemKind]int

	// skippedRanks holds the skipRank of each of SkippedNames.
	skippedRanks []int
}

// ProblemKind holds the labels that a problem is counted under.
type ProblemKind struct {
	Component parser.Component
	Reason    readfault.Reason
}

// Problem is input that could not be read, in whole or in part. Its text holds
// file names as they are, so escape it for a terminal.
type Problem struct {
	ProblemKind
	Name string
	Err  error
}

func (p Problem) Error() string {
	// An error of the system repeats the name.
	if pathError, ok := p.Err.(*fs.PathError); ok { //nolint:errorlint // One that is wrapped has been explained.
		return p.Name + ": " + pathError.Err.Error()
	}
	return p.Name + ": " + p.Err.Error()
}

// problem ignores a nil error, and the error of a Read that was told to stop.
func (w *walker) problem(e *entry, err error) {
	if err == nil || errors.Is(err, w.ctx.Err()) {
		return
	}
	e.argument.accountedFor = true
	s := &w.summary
	kind := ProblemKind{Component: identity.OfContainer(e.location.Container), Reason: readfault.ReasonOf(err)}
	if s.ProblemCounts == nil {
		s.ProblemCounts = map[ProblemKind]int{}
	}
	s.ProblemCounts[kind]++
	if len(s.Problems) == mostNamed {
		s.MoreProblems++
		return
	}
	s.Problems = append(s.Problems, Problem{ProblemKind: kind, Name: e.name, Err: err})
}

func (w *walker) skip(e *entry) {
	if path.Base(e.path) == w.options.Expected {
		return
	}
	if e.argument.skipped == 0 {
		e.argument.firstSkipped = e.name
	}
	e.argument.skipped++
	s := &w.summary
	s.Skipped++
	rank := e.skipRank()
	at, _ := slices.BinarySearch(s.skippedRanks, rank+1)
	kept := min(s.Skipped, mostNamed)
	s.skippedRanks = slices.Insert(s.skippedRanks, at, rank)[:kept]
	s.SkippedNames = slices.Insert(s.SkippedNames, at, e.name)[:kept]
}

// skipRank is lowest for the files whose absence from the result would surprise most.
func (e *entry) skipRank() int {
	const (
		namedLikeComponent = iota
		otherLog
		otherFile
	)
	switch {
	case !e.location.IsLog():
		return otherFile
	case identity.OfPath(e.path) != parser.UnknownComponent, identity.IsOtherProgram(path.Base(e.path)):
		return namedLikeComponent
	default:
		return otherLog
	}
}
