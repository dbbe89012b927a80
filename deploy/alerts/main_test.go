package main

import (
	"os"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

func TestGeneratedFilesFollowTheCatalog(t *testing.T) {
	t.Chdir("..")
	for _, o := range outputs() {
		want, err := o.generate(catalog.Builtin())
		if err != nil {
			t.Fatal(err)
		}
		got, err := os.ReadFile(o.path)
		if err != nil || string(got) != want {
			t.Errorf("%s is out of date; run `make generate-deploy` (%v)", o.path, err)
		}
	}
}

func TestEachSeverityOfEachKindHasOneAlert(t *testing.T) {
	g := newGenerator(catalog.Builtin())
	for _, severity := range []catalog.Severity{catalog.Warning, catalog.Critical} {
		for _, kind := range g.all().reaching(severity) {
			var names []string
			for _, a := range g.alerts() {
				if a.Severity == severity && a.Kinds().has(kind) {
					names = append(names, a.Name)
				}
			}
			if len(names) != 1 {
				t.Errorf("%s as %s has the alerts %q, want one", kind.Name, severity, names)
			}
		}
	}
}
