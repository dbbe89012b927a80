package input

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

func TestOnlyTheStartOfAStalePodLogIsRead(t *testing.T) {
	long := apiserverLines(2 * bannerSize / len(apiserverLine(0)))
	enter(t, stored{name: podDir + "0.log", content: long}, stored{name: "syslog", content: long})
	files, _ := readOptions(t, Options{Paths: []string{"."}, WrittenSince: saved.Add(time.Second)})
	if len(files) != 2 {
		t.Fatalf("read %d files, want 2", len(files))
	}
	if start := files[0].text; len(start) > bannerSize || !strings.HasPrefix(long, start) || !strings.HasSuffix(start, "\n") {
		t.Errorf("read %d bytes of the pod's log, want the whole lines in its first %d", len(start), bannerSize)
	}
	if files[1].text != long {
		t.Errorf("read %d bytes of a log in which a process could restart, want all %d", len(files[1].text), len(long))
	}
	files, summary := readOptions(t, Options{Paths: []string{"pods"}, WrittenSince: saved})
	wantText(t, files, summary, "|"+long)
}

func TestAGivenComponentOutweighsTheName(t *testing.T) {
	enter(t, stored{name: "kubelet.log", content: anyLine})
	files, summary := readOptions(t, Options{
		Paths:      []string{"kubelet.log"},
		Components: map[string]parser.Component{"kubelet.log": parser.Scheduler},
	})
	wantText(t, files, summary, "|"+anyLine)
	if files[0].Component != parser.Scheduler {
		t.Errorf("the component is %s", files[0].Component)
	}
}

func TestSkippedFilesAreNamedLikeliestFirst(t *testing.T) {
	tree := []stored{{name: podDir + "0.log", content: apiserverLine(1)}, {name: "z/calico-apiserver.log"}, {name: "y/app.log"}}
	for n := range 2 * mostNamed {
		tree = append(tree, stored{name: "a/" + strings.Repeat("x", n+1) + ".yaml"})
	}
	enter(t, tree...)
	_, summary := readPaths(t, ".")
	if summary.Skipped != len(tree)-1 || len(summary.SkippedNames) != mostNamed {
		t.Fatalf("skipped %d files and named %d", summary.Skipped, len(summary.SkippedNames))
	}
	if want := []string{"z/calico-apiserver.log", "y/app.log", "a/x.yaml"}; !slices.Equal(summary.SkippedNames[:3], want) {
		t.Errorf("named %q first, want %q", summary.SkippedNames[:3], want)
	}
}
