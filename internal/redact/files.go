package redact

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// fileNames gives each file a short name, because a path can hold a user, a node, a cluster and a customer.
type fileNames struct {
	folder   string
	names    *standIns
	renamed  map[string]string
	replacer *strings.Replacer
}

const components = `kube-apiserver|kube-controller-manager|kube-scheduler|etcd|apiserver|audit`

var (
	// harmlessFile says only which component wrote it.
	harmlessFile = regexp.MustCompile(`^(` + components + `)(\.log)?(\.\d+)?(\.gz)?$`)
	// staticPod is named after its node.
	staticPod = regexp.MustCompile(`\b(?:` + components + `)-([a-z0-9][a-z0-9.-]*?)(?:_|/|\.log|$)`)
	// fileInSentence is how a sentence about the input names a file that is no source.
	fileInSentence = regexp.MustCompile(`[^\s,:]*(/|\.[A-Za-z])[^\s,:]*[^\s,:.]`)
)

func newFileNames(r *report.Report, names *standIns) *fileNames {
	f := &fileNames{folder: r.Notation.Folder, names: names, renamed: map[string]string{}}
	for _, source := range r.Sources {
		f.add(source.Name)
	}
	eachLocation(r, f.add)
	for _, spot := range r.BlindSpots {
		if !slices.Contains([]string{"input_problem", "skipped_files", "unrecognized_lines"}, spot.Kind) {
			continue
		}
		for _, name := range fileInSentence.FindAllString(spot.Text, -1) {
			f.add(name)
		}
	}

	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(f.renamed), longestFirst) {
		pairs = append(pairs, name, f.renamed[name])
	}
	f.replacer = strings.NewReplacer(pairs...)
	return f
}

// add takes a path, which sentences give without the report's folder.
func (f *fileNames) add(full string) {
	short := strings.TrimPrefix(full, f.folder)
	if short == "" || f.renamed[full] != "" {
		return
	}
	for _, match := range staticPod.FindAllStringSubmatch(full, -1) {
		f.names.hide(host, match[1])
	}
	renamed := cmp.Or(f.renamed[short], short)
	if f.renamed[short] == "" && !harmlessFile.MatchString(short) {
		renamed = f.names.issue(file)
		if component := identity.OfPath(full); component != parser.UnknownComponent {
			renamed = path.Join(renamed, string(component))
		}
	}
	f.renamed[full] = renamed
	// A name that could be any word of a sentence is replaced only before its line number.
	if strings.ContainsAny(short, "./-_") {
		f.renamed[short] = renamed
	} else {
		f.renamed[short+":"] = renamed + ":"
	}
}

func (f *fileNames) replace(text string) string { return f.replacer.Replace(text) }

func (f *fileNames) renameNotation(notation *report.Notation) {
	shared := map[string]bool{}
	for name := range notation.SharedLogs {
		shared[f.replace(name)] = true
	}
	notation.SharedLogs = shared
	notation.Folder = ""
}

func withoutComponent(name string) string {
	if match := staticPod.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return name
}
