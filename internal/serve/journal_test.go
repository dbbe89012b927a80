package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// history returns documents that each differ from the last in a few lines, and the journal that leads through them.
func history(t *testing.T, steps int) (docs []document, journal []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	// Lines repeat, as those of series at zero do.
	newLine := func() []byte { return fmt.Appendf(nil, `{"labels":["é%d"]},`, random.IntN(300)) }
	var doc document
	for range 200 {
		doc = append(doc, newLine())
	}
	docs = append(docs, doc)
	seed := maphash.MakeSeed()
	for range steps {
		next := slices.Clone(doc)
		next[random.IntN(len(next))] = newLine()
		next = slices.Insert(next, random.IntN(len(next)), newLine())
		removed := random.IntN(len(next))
		next = slices.Delete(next, removed, removed+1)

		entry, err := json.Marshal(diff(digestOf(doc, seed), digestOf(next, seed), next))
		if err != nil {
			t.Fatal(err)
		}
		if len(entry) > next.size()/8 {
			t.Errorf("three changes to %d bytes take %d", next.size(), len(entry))
		}
		journal = append(append(journal, entry...), '\n')
		docs = append(docs, next)
		doc = next
	}
	return docs, journal
}

func TestJournalCutAnywhereGivesItsLastWholeEntry(t *testing.T) {
	docs, journal := history(t, 10)
	for size := range len(journal) {
		// An entry is whole without its newline.
		whole := bytes.Count(journal[:size+1], newline)
		if got := replayJournal(docs[0], journal[:size]); !bytes.Equal(got.bytes(), docs[whole].bytes()) {
			t.Fatalf("cut at %d, the journal does not give document %d", size, whole)
		}
	}
}

func TestJournalThatDoesNotFitIsIgnored(t *testing.T) {
	docs, journal := history(t, 3)
	first, last := docs[0], docs[3]
	for name, test := range map[string]struct {
		base    document
		journal []byte
	}{
		"left over from the checkpoint before": {base: last, journal: journal},
		"with a wrong byte":                    {base: first, journal: bytes.ReplaceAll(journal, []byte("é"), []byte("e"))},
		"with lines that do not exist":         {base: first, journal: bytes.ReplaceAll(journal, []byte(`"keep":`), []byte(`"keep":99`))},
	} {
		if got := replayJournal(test.base, test.journal); !bytes.Equal(got.bytes(), test.base.bytes()) {
			t.Errorf("a journal %s has changed the checkpoint", name)
		}
	}
}

func TestJournalIsTakenIntoTheCheckpoint(t *testing.T) {
	dir := t.TempDir()
	// As a kill in the middle of a write leaves it.
	leftOver := filepath.Join(dir, "."+checkpointName+"123")
	if err := os.WriteFile(leftOver, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	state := newStateDir(dir)
	defer state.close()
	docs, _ := history(t, 100)
	expectFiles := func(doc document, want int) {
		t.Helper()
		if err := state.update(doc); err != nil {
			t.Fatal(err)
		}
		if files, _ := os.ReadDir(dir); len(files) != want {
			t.Fatalf("the directory holds %v, want %d files", files, want)
		}
	}
	expectFiles(docs[0], 1)

	state.rewritten = time.Now().Add(time.Hour)
	expectFiles(docs[1], 2)
	state.rewritten = time.Now().Add(-time.Hour)
	expectFiles(docs[2], 1)

	state.rewritten = time.Now().Add(time.Hour)
	expectFiles(docs[3], 2)
	state.journalSize = state.size
	expectFiles(docs[100], 1)
}

// The fixture is what a killed exporter left. Never regenerate it.
func TestJournalOfEveryReleaseOpens(t *testing.T) {
	n := newNode(t)
	n.must(os.CopyFS(n.path("state"), os.DirFS("testdata/journal-1")))
	saved, err := newStateDir(n.path("state")).read()
	n.must(err)
	got := saved.Sources["pod:kube-system_kube-apiserver-a_1/kube-apiserver"].Position.Offset
	if want := int64(2 * len(failureLine)); got != want {
		t.Errorf("the offset is %d, want %d", got, want)
	}
}
