package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// maxFiles is how many files get a short name. References to the others give their paths.
const maxFiles = 10_000

// fileUse says who logged to a file.
type fileUse struct {
	// began is the time of its first dated event.
	began   int64
	writers map[*facts.Process]bool
	// latest is the writer of the last event, and most likely of the next.
	latest *facts.Process
}

func (u *fileUse) take(f *facts.Fact) {
	if u.began == 0 {
		u.began = facts.At(f.Time).Start
	}
	if f.Process != u.latest && f.Process != nil {
		u.latest = f.Process
		u.writers[f.Process] = true
	}
}

// useOf returns what is known of a file. Past maxFiles, that is not kept.
func (b *Builder) useOf(file string) *fileUse {
	use := b.files[file]
	if use == nil {
		use = &fileUse{writers: map[*facts.Process]bool{}}
	}
	if len(b.files) < maxFiles {
		b.files[file] = use
	}
	return use
}

// nameFiles gives each file the short name that references use. Files that would share one are numbered, oldest first.
func (d *draft) nameFiles() map[string]string {
	oldestFirst := func(a, b string) int {
		return cmp.Or(cmp.Compare(d.files[a].began, d.files[b].began), cmp.Compare(a, b))
	}
	sharing := map[string][]string{}
	for _, file := range slices.SortedFunc(maps.Keys(d.files), oldestFirst) {
		name := d.shortName(file, slices.Collect(maps.Keys(d.files[file].writers)))
		sharing[name] = append(sharing[name], file)
	}
	names := map[string]string{}
	for name, files := range sharing {
		for i, file := range files {
			names[file] = name
			if len(files) > 1 {
				names[file] += "#" + strconv.Itoa(i+1)
			}
		}
	}
	return names
}

// shortName gives "cp3/etcd" for a file or a log, unless its own name is as short. It is redacted, and is one word.
func (d *draft) shortName(file string, writers []*facts.Process) string {
	const short = 32
	own := cmp.Or(strings.TrimPrefix(file, d.folder), file)
	writers = filter(writers, func(p *facts.Process) bool { return p.Component != parser.UnknownComponent })
	nodes := distinct(convert(writers, func(p *facts.Process) string { return p.Node }))
	programs := distinct(convert(writers, func(p *facts.Process) parser.Component { return p.Component }))
	if len(programs) == 2 && slices.Contains(programs, parser.Audit) && slices.Contains(programs, parser.APIServer) {
		programs = []parser.Component{parser.APIServer}
	}
	hasNode := len(nodes) == 1 && nodes[0] != ""

	var name string
	switch {
	case len(own) <= short && (!hasNode || !strings.Contains(own, "/")):
		return strings.ReplaceAll(d.redactor.File(own), " ", "_")
	case len(programs) == 1:
		name = string(programs[0])
	default:
		name = d.redactor.File(path.Base(own))
	}
	if hasNode {
		name = d.redactor.Node(nodes[0]) + "/" + name
	}
	return strings.ReplaceAll(name, " ", "_")
}

// shownLog names a file, or a log of several files, in a sentence.
func (d *draft) shownLog(name string) string {
	if short, found := d.Names[name]; found {
		return short
	}
	writers := filter(d.summary.Processes, func(p *facts.Process) bool { return clean(p.Source, longestPath) == name })
	if len(writers) == 0 {
		return d.redactor.File(strings.TrimPrefix(name, d.folder))
	}
	return d.shortName(name, writers)
}

// shownPlace is the reference to a line in a sentence.
func (d *draft) shownPlace(l Location) string {
	d.cited = append(d.cited, l)
	return reference(d.shownLog(l.File), l.Line)
}
