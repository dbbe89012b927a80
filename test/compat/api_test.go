package compat

import (
	"bytes"
	"go/token"
	"go/types"
	"path/filepath"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

const modulePath = "github.com/kubelogexporter/kubelog_exporter"

func TestGoAPIStaysCompatible(t *testing.T) {
	t.Parallel()
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: harness.Root(t)}
	loaded, err := packages.Load(config, "./parser", "./collector")
	harness.Must(t, err)
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the public packages do not compile")
	}
	current := &apidiff.Module{Path: modulePath}
	for _, pkg := range loaded {
		current.Packages = append(current.Packages, pkg.Types)
	}

	save := func(t *testing.T, dir string) {
		for _, pkg := range current.Packages {
			var export bytes.Buffer
			// Without a file set, the export data holds no paths of the checkout.
			harness.Must(t, gcexportdata.Write(&export, nil, pkg))
			writeFile(t, exportPath(dir, pkg), export.Bytes())
		}
	}
	check := func(t *testing.T, dir string) {
		released := &apidiff.Module{Path: modulePath}
		imports := map[string]*types.Package{}
		for _, pkg := range current.Packages {
			export := bytes.NewReader(harness.ReadFile(t, exportPath(dir, pkg)))
			old, err := gcexportdata.Read(export, token.NewFileSet(), imports, pkg.Path())
			harness.Must(t, err)
			released.Packages = append(released.Packages, old)
		}
		for _, change := range apidiff.ModuleChanges(released, current).Changes {
			if !change.Compatible {
				t.Error(change.Message)
			}
		}
	}
	eachRelease(t, save, check)
}

func exportPath(dir string, pkg *types.Package) string {
	return filepath.Join(dir, pkg.Name()+".export")
}
