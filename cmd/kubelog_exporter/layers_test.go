package main

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kubelogexporter/kubelog_exporter/"

// layers is the diagram in docs/architecture.md. A package may import only those of earlier rows.
var layers = [][]string{
	{"internal/credential", "internal/identity", "internal/readfault", "internal/redact", "internal/sorting", "internal/spool", "internal/wording"},
	{"internal/scan", "internal/tailer"},
	{"internal/catalog", "internal/jsonscan", "internal/recent"},
	{"parser"},
	{"internal/cluster", "internal/export", "internal/metrics", "internal/rulecheck"},
	{"internal/facts", "internal/input"},
	{"collector", "internal/activity"},
	{"internal/conditions"},
	{"internal/backfill", "internal/diagnosis"},
	{"internal/report"},
	{"internal/analyze", "internal/render"},
	{"internal/demo", "internal/serve"},
	{"internal/web"},
	{"cmd/kubelog_exporter"},
}

// layerOf counts the parser's own packages as the parser. It returns -1 for a package that has no layer.
func layerOf(path string) int {
	path, _, _ = strings.Cut(path, "/internal/")
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, path) })
}

// importsOfBinary returns the imports of each of the module's packages that the binary holds.
func importsOfBinary(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	pending := []string{"cmd/kubelog_exporter"}
	for len(pending) > 0 {
		path := pending[0]
		pending = pending[1:]
		if _, isKnown := imports[path]; isKnown {
			continue
		}
		found, err := build.ImportDir(filepath.Join("..", "..", path), 0)
		if err != nil {
			t.Fatal(err)
		}
		imports[path] = found.Imports
		for _, imported := range found.Imports {
			if own, isOwn := strings.CutPrefix(imported, module); isOwn {
				pending = append(pending, own)
			}
		}
	}
	return imports
}

func TestEachPackageImportsOnlyEarlierLayers(t *testing.T) {
	for path, imports := range importsOfBinary(t) {
		if layerOf(path) < 0 {
			t.Errorf("%s has no layer", path)
			continue
		}
		for _, imported := range imports {
			own, isOwn := strings.CutPrefix(imported, module)
			isInsideParser := strings.HasPrefix(own, "parser/internal/")
			if isOwn && !isInsideParser && layerOf(own) >= layerOf(path) {
				t.Errorf("%s imports %s, which is not of an earlier layer", path, own)
			}
		}
	}
}

func TestThePureStagesImportNoFilesOrLoggers(t *testing.T) {
	pure := []string{"parser", "internal/identity", "internal/facts", "internal/activity", "internal/conditions", "internal/diagnosis"}
	for path, imports := range importsOfBinary(t) {
		stage, _, _ := strings.Cut(path, "/internal/")
		if !slices.Contains(pure, stage) {
			continue
		}
		for _, imported := range imports {
			root, _, _ := strings.Cut(imported, "/")
			isLibrary := strings.Contains(root, ".") && !strings.HasPrefix(imported, module)
			if isLibrary || root == "os" || root == "log" || root == "syscall" {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}
