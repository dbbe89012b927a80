package input

import (
	"archive/zip"
	"testing"
)

func TestAZipMemberOfAnotherMethodHidesNothing(t *testing.T) {
	files, summary := readPaths(t, "testdata/methods.zip")
	wantProblem(t, summary, "methods.zip:b/kube-scheduler.log: refused", "unzip it first")
	log := "|" + fixture(t, "plain.log")
	if text := joined(files); text != log+log {
		t.Errorf("read %q, want the members in bzip2 and deflate", text)
	}
}

func TestACutZipNamesTheRemedy(t *testing.T) {
	archive := zipped(t, zip.Deflate, stored{name: "kube-apiserver.log", content: apiserverLines(1000)})
	_, summary := readPiped(t, archive[:len(archive)/2])
	wantProblem(t, summary, "damaged zip data", "zip -FF")
}
