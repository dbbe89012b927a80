// Package redact replaces the addresses and names in a report with stand-ins,
// so that the report can be shown in public.
//
// It reads the report twice. The first pass learns names from the fields that
// hold one, and from the places where Kubernetes and etcd put one in a message.
// The second replaces each wherever it stands, so a name that was recognised
// once is hidden everywhere. A name that never stands in such a place stays.
package redact

import "github.com/kubelogexporter/kubelog_exporter/internal/report"

// Report changes a report in place. One name has one stand-in throughout, and
// the same report always gets the same stand-ins. They are numbered, not
// hashed, because a hash of an address can be reversed by trying them all.
func Report(r *report.Report) {
	names := newStandIns()
	files := newFileNames(r, names)
	eachText(r, files.replace)
	files.renameNotation(&r.Notation)

	eachText(r, widenCuts)
	learnFields(r, names)
	eachText(r, func(text string) string {
		learnText(text, names)
		return text
	})
	eachText(r, names.replace)

	r.BlindSpots = append(r.BlindSpots, report.BlindSpot{
		Kind:   "redacted",
		Text:   "Addresses and names are replaced with stand-ins. A name in free text, or in a user agent, may have been missed.",
		Remedy: "Read the report before you publish it.",
	})
}
