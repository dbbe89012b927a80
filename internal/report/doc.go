// Package report makes the Report of saved logs, which package render writes out.
//
// Trouble comes from package conditions, and incidents from package diagnosis. This
// package puts those into words: a finding is all the conditions of one kind.
//
// It also makes the report's tables. A Builder counts each event in a row of bounded
// tables, whose content does not depend on the order of the files (take_*.go).
//
// Log text is cleaned when it is kept, so a Report holds no control character and no invalid UTF-8.
package report
