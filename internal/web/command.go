package web

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
)

// analyzeArguments returns, quoted for a shell, what analyze needs to make the same report.
// It is empty if no log can be read again.
func analyzeArguments(config Config, logs []serve.LogStatus) string {
	paths := analyzePaths(logs)
	if len(paths) == 0 {
		return ""
	}
	var words []string
	for _, flag := range config.AnalyzeFlags {
		words = append(words, shellWord(flag))
	}
	for _, pattern := range config.RuleFiles {
		words = append(words, "--rules.file="+shellWord(absolute(pattern)))
	}
	for _, path := range paths {
		words = append(words, shellWord(absolute(path)))
	}
	return strings.Join(words, " ")
}

func analyzePaths(logs []serve.LogStatus) []string {
	var paths []string
	for _, log := range logs {
		switch log.Kind {
		case tailer.Container:
			podsDir := filepath.Dir(filepath.Dir(log.Path))
			paths = append(paths, podsDir)
		case tailer.Named, tailer.Matched:
			paths = append(paths, log.Path)
		default:
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// absolute lets the command run in any directory.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

var plainWord = regexp.MustCompile(`^[\w./:@%+=,-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
