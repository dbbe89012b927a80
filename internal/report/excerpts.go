package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/credential"
	"github.com/kubelogexporter/kubelog_exporter/internal/diagnosis"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/redact"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// ExcerptReach is how many lines an excerpt has on each side of a reference.
const ExcerptReach = 5

// How many lines all excerpts have together, and how many bytes each line has.
const (
	maxExcerptLines    = 2000
	longestExcerptLine = 500
)

// Excerpt holds those lines of one file that lie around the references to it.
type Excerpt struct {
	// Name is the file's in a reference, and File is its path.
	Name, File string
	Lines      []ExcerptLine
}

// ExcerptLine is one line, made fit to be quoted.
type ExcerptLine struct {
	Number int64
	Text   string
}

// Excerpter takes the lines for a Report's excerpts as the logs are read again.
type Excerpter struct {
	redactor *redact.Redactor
	files    map[string]*FileExcerpter
}

// FileExcerpter takes the lines of one file.
type FileExcerpter struct {
	name     string
	hasAudit bool
	// wanted holds the lines that are still to come.
	wanted map[int64]bool
	lines  []ExcerptLine
}

// Excerpter must follow Report.
func (b *Builder) Excerpter() *Excerpter { return b.excerpter }

// planExcerpts chooses the lines, the most telling first. It comes before the locations are redacted.
func (d *draft) planExcerpts() {
	d.excerpter = &Excerpter{redactor: d.redactor, files: map[string]*FileExcerpter{}}
	room := maxExcerptLines
	for _, l := range slices.Concat(d.provingPlaces(), d.cited, d.listedPlaces()) {
		use := d.files[l.File]
		if use == nil || l.Line == 0 || room <= 2*ExcerptReach {
			continue
		}
		file := d.excerpter.files[l.File]
		if file == nil {
			isAudit := func(p *facts.Process) bool { return p.Component == parser.Audit }
			hasAudit := slices.ContainsFunc(slices.Collect(maps.Keys(use.writers)), isAudit)
			file = &FileExcerpter{name: d.Names[l.File], hasAudit: hasAudit, wanted: map[int64]bool{}}
			d.excerpter.files[l.File] = file
		}
		before := len(file.wanted)
		for line := max(l.Line-ExcerptReach, 1); line <= l.Line+ExcerptReach; line++ {
			file.wanted[line] = true
		}
		room -= len(file.wanted) - before
	}
}

// provingPlaces returns the proofs of the worst incidents.
func (d *draft) provingPlaces() []Location {
	const mostIncidents, mostEach = 5, 10
	worstFirst := slices.Clone(d.incidents)
	slices.Reverse(worstFirst)
	slices.SortStableFunc(worstFirst, func(a, b diagnosis.Incident) int { return b.Severity.Compare(a.Severity) })
	var places []Location
	for _, in := range firstOf(worstFirst, mostIncidents) {
		for _, c := range firstOf(in.Conditions, mostEach) {
			places = append(places, locationOf(proofOf(c).Quote()))
		}
	}
	return places
}

// listedPlaces returns those of the first rows of the tables, and then those of the timeline.
func (d *draft) listedPlaces() []Location {
	const rows = 8
	r := d.report
	places := slices.Concat(
		convert(firstOf(r.SlowestRequests, rows), func(t Trace) Location { return t.Location }),
		convert(firstOf(r.Unexplained, rows), func(row Unexplained) Location { return row.First }),
		convert(firstOf(r.WebhookFailures, rows), func(row WebhookRow) Location { return row.First }),
		convert(firstOf(r.Clients, rows), func(row ClientRow) Location { return row.Slowest }),
		convert(firstOf(r.Txns, rows), func(row TxnRow) Location { return row.Slowest }),
		convert(firstOf(r.EtcdOperations, rows), func(row EtcdRow) Location { return row.Slowest }),
	)
	for _, chart := range r.Charts {
		for _, lane := range chart.Lanes {
			for _, mark := range lane.Marks {
				places = append(places, convert(mark.Events, func(e Event) Location { return e.Location })...)
			}
		}
	}
	return places
}

// File returns nil if no line of the file is wanted.
func (e *Excerpter) File(name string) *FileExcerpter { return e.files[clean(name, longestPath)] }

// Take keeps a line if it is wanted. The text is as it stands in the file, and may be cut short.
func (f *FileExcerpter) Take(line int64, text []byte) {
	if f != nil && f.wanted[line] {
		delete(f.wanted, line)
		f.lines = append(f.lines, ExcerptLine{Number: line, Text: clean(credential.MaskString(f.quotable(text)), longestExcerptLine)})
	}
}

// Excerpts returns what was taken, in the order of the files' names.
func (e *Excerpter) Excerpts() []Excerpt {
	var excerpts []Excerpt
	for _, path := range slices.Sorted(maps.Keys(e.files)) {
		file := e.files[path]
		slices.SortFunc(file.lines, func(a, b ExcerptLine) int { return cmp.Compare(a.Number, b.Number) })
		each(file.lines, func(line *ExcerptLine) {
			if line.Text != leftOut {
				day := klogDay.FindString(line.Text)
				line.Text = day + e.redactor.Text(line.Text[len(day):])
			}
		})
		excerpts = append(excerpts, Excerpt{Name: file.name, File: e.redactor.File(path), Lines: file.lines})
	}
	return excerpts
}

const leftOut = "(Left out, since it may be part of an audit event.)"

var (
	runtimePrefix = regexp.MustCompile(`^\S+ std(out|err) [FP] `)
	// plainRecord matches the start of a line of klog or etcd, after a prefix that is no JSON.
	plainRecord = regexp.MustCompile(`^[^{"]{0,200}?([IWEF]\d{4} \d\d:\d\d:\d\d|Trace\[\d+\]: |\{"(ts|level)":["\d][^{]*"msg":)`)
	// klogDay would be taken for a name.
	klogDay = regexp.MustCompile(`^[IWEF]\d{4} `)
	// emailName is kept out of the rest of a report too, where it is a user agent.
	emailName  = regexp.MustCompile(`[\w.+-]+(@[a-zA-Z][\w-]*\.[a-zA-Z])`)
	auditField = regexp.MustCompile(`(auditID|requestURI|requestObject|responseObject)\\*"\s*:`)
)

// quotable returns a line without its runtime's prefix. An audit event can hold a Secret and may be
// split over lines, so a file that has any shows only their outlines and what is surely another record.
func (f *FileExcerpter) quotable(line []byte) string {
	line = bytes.TrimRight(line[len(runtimePrefix.Find(line)):], "\r\n")
	if plainRecord.Match(line) || !f.hasAudit && !auditField.Match(line) {
		return emailName.ReplaceAllString(string(line), credential.Masked+"$1")
	}
	var event struct {
		StageTimestamp, Verb, RequestURI string
		User                             struct{ Username string }
		ResponseStatus                   struct{ Code int }
	}
	object := line[max(bytes.IndexByte(line, '{'), 0):]
	if json.Unmarshal(object, &event) != nil || event.Verb == "" {
		return leftOut
	}
	path, _, _ := strings.Cut(event.RequestURI, "?")
	return fmt.Sprintf("%s %s %s user=%q code=%d", event.StageTimestamp, event.Verb, path, event.User.Username, event.ResponseStatus.Code)
}
