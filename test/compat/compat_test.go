// Package compat fails when something that a release published is gone.
//
// Each directory under testdata/releases holds what one release published, and
// is never edited. To add a release, run this in its checkout and commit the
// new directory:
//
//	go test -C test ./compat -record=VERSION
//
// The logs under testdata/logs belong to the recorded checkpoints, so their
// content must not change. A new log may be added beside them.
package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var record = flag.String("record", "", "record this checkout as the release with this version")

const (
	releasesDir = "testdata/releases"
	logsDir     = "testdata/logs"
	podsDir     = logsDir + "/pods"
)

// eachRelease runs check on the directory of every release. With -record, save fills the new release's directory first.
func eachRelease(t *testing.T, save, check func(t *testing.T, dir string)) {
	t.Helper()
	if *record != "" {
		dir := filepath.Join(releasesDir, *record)
		harness.Must(t, os.MkdirAll(dir, 0o755))
		save(t, dir)
	}
	releases, err := os.ReadDir(releasesDir)
	harness.Must(t, err)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			check(t, filepath.Join(releasesDir, release.Name()))
		})
	}
}

// keepsNames fails for each line of a release's file that is not among the current names.
func keepsNames(t *testing.T, file string, current []string) {
	t.Helper()
	slices.Sort(current)
	current = slices.Compact(current)
	save := func(t *testing.T, dir string) {
		writeFile(t, filepath.Join(dir, file), []byte(strings.Join(current, "\n")+"\n"))
	}
	check := func(t *testing.T, dir string) {
		released := strings.TrimSpace(string(harness.ReadFile(t, filepath.Join(dir, file))))
		for name := range strings.SplitSeq(released, "\n") {
			if !slices.Contains(current, name) {
				t.Errorf("%q was released and is gone", name)
			}
		}
	}
	eachRelease(t, save, check)
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	harness.Must(t, os.WriteFile(path, content, 0o644))
}
