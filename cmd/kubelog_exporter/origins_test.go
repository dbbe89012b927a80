package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

const clusterFixtures = "../../testdata/cluster"

// injected is an entry of expected.json. A bar parts the values of which any will do.
type injected struct {
	Severity string
	wantedOrigin
	// Origins is set for several faults at once, each of which must have an incident.
	Origins []wantedOrigin
	// Needs is set if the fault may go unseen without traces.
	Needs string
}

type wantedOrigin struct {
	Cause string
	Node  *string
	Names []string
}

type reportedIncident struct {
	Severity, Title string
	Origin          struct{ Cause, Node, Subject string }
}

func isOneOf(choices, value string) bool { return slices.Contains(strings.Split(choices, "|"), value) }

func (w wantedOrigin) fits(in reportedIncident) bool {
	isUnnamed := func(name string) bool { return !strings.Contains(in.Origin.Subject+" "+in.Title, name) }
	return isOneOf(w.Cause, in.Origin.Cause) && (w.Node == nil || isOneOf(*w.Node, in.Origin.Node)) && !slices.ContainsFunc(w.Names, isUnnamed)
}

// check holds every incident of the worst severity to the fault. None may name a cause that was not injected.
func (want injected) check(t *testing.T, path string, mayGoUnseen bool) {
	t.Helper()
	var got struct {
		Severity  string
		Incidents []reportedIncident
		Sources   []struct{ Name, Node string }
		Totals    struct {
			EtcdUnavailable float64 `json:"etcd_unavailable_seconds"`
		}
	}
	if err := json.Unmarshal([]byte(analyzeWith(t, nil, "--output=json", path).wantStatus(t, 0).out), &got); err != nil {
		t.Fatal(err)
	}
	for _, source := range got.Sources {
		if source.Node == "" {
			t.Errorf("%s has no node", source.Name)
		}
	}
	if want.Cause == "webhook" && got.Totals.EtcdUnavailable > 0 {
		t.Errorf("a webhook's fault counts as %v s of unavailable etcd", got.Totals.EtcdUnavailable)
	}
	if mayGoUnseen && isOneOf("none|info", got.Severity) {
		return
	}
	if !isOneOf(want.Severity, got.Severity) {
		t.Errorf("the severity is %s, want %s", got.Severity, want.Severity)
	}
	origins := want.Origins
	if len(origins) == 0 && want.Cause != "" {
		origins = []wantedOrigin{want.wantedOrigin}
	}
	for _, origin := range origins {
		if !slices.ContainsFunc(got.Incidents, origin.fits) {
			t.Errorf("no incident has the origin %+v: %+v", origin, got.Incidents)
		}
	}
	for _, in := range got.Incidents {
		isInjected := slices.ContainsFunc(origins, func(origin wantedOrigin) bool { return origin.fits(in) })
		if in.Severity == got.Severity && !isInjected {
			t.Errorf("this was not injected: %+v", in)
		}
	}
}

// withoutTraces unpacks an archive as a cluster at default flags would have logged it.
func withoutTraces(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	input.Read(t.Context(), input.Options{Paths: []string{archive}}, func(f *input.File) (bool, error) {
		var text strings.Builder
		if _, err := io.Copy(&text, f); err != nil {
			return false, err
		}
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(text.String())), func(line string) bool { return strings.Contains(line, "Trace[") })
		_, inside, _ := strings.Cut(f.Name, ".tar.xz")
		path := filepath.Join(dir, strings.TrimLeft(inside, ":/"))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		writeFile(t, path, strings.Join(lines, ""))
		return true, nil
	})
	return dir
}

func TestEachInjectedFaultIsTheOrigin(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(clusterFixtures, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]injected
	if err := json.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		archive := filepath.Join(clusterFixtures, name)
		t.Run(name, func(t *testing.T) { want.check(t, archive, false) })
		t.Run(name+" at default flags", func(t *testing.T) { want.check(t, withoutTraces(t, archive), want.Needs != "") })
	}
}
