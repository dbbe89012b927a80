// Package report diagnoses saved logs. It makes a Report, which package render writes out.
//
// It works in two steps. First a Builder folds facts into summaries of bounded
// size, whose content does not depend on the order of the files (take_*.go):
//
//   - An occurrence is one event: when, where, by which process and how long.
//     A sample is an occurrence that is kept, to be quoted.
//   - A stat sums up occurrences. Its bursts are their runs with no long pause,
//     and its witnesses are the processes that logged them.
//   - A table holds a stat for each key. A key with its stat is a row.
//   - A series counts occurrences in cells of equal time, for the timeline.
//   - A track is a stat and a series of the same occurrences.
//
// Then a diagnosis reads those summaries:
//
//   - Each find_*.go file makes the drafts of the findings of one subject.
//   - A spell is one stretch of time in which a draft's finding held.
//   - An incident is a group of spells that are close in time, and its story
//     names the likely origin and what followed.
//
// Log text is cleaned when it is kept, so a Report holds no control character
// and no invalid UTF-8.
package report
