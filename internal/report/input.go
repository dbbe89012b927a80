package report

import (
	"cmp"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

// Skipped counts files that were not control-plane logs. names are some of them, the likeliest to matter first.
func (b *Builder) Skipped(n int, names []string) {
	const named = 3
	b.skipped += uint64(max(n, 0))
	b.skippedNames = convert(firstOf(names, named), func(name string) string { return clean(name, longestPath) })
}

// problem is anything that makes the report incomplete. file and reason are set if it is about one file.
type problem struct {
	text, file string
	reason     readfault.Reason
}

func compareProblems(a, b problem) int { return cmp.Compare(a.text, b.text) }

// Problem notes that the report is incomplete. The text must hold no name, since it is never redacted.
func (b *Builder) Problem(text string) { b.Unreadable("", "", text) }

// Unreadable notes a file that could not be read in full, with the text of the error.
func (b *Builder) Unreadable(file string, reason readfault.Reason, text string) {
	b.problemCount++
	b.problems.add(problem{text: clean(text, longestPath), file: clean(file, longestPath), reason: reason})
}

// unrecognized is a file of which many lines are in no known format.
type unrecognized struct {
	lines, total uint64
	example      sample
}

func mostUnrecognizedFirst(a, b unrecognized) int {
	return cmp.Or(cmp.Compare(b.lines, a.lines), compareLocations(a.example.location, b.example.location))
}

// Unrecognized notes that so many of a file's lines were in no known format, and gives one of them.
func (b *Builder) Unrecognized(file string, lines, total int64, example string, exampleLine int64) {
	location := Location{File: clean(file, longestPath), Line: exampleLine}
	quoted := sample{location: location, text: clean(example, longestCaption)}
	b.unrecognized.add(unrecognized{lines: uint64(lines), total: uint64(total), example: quoted})
}
