package input

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHolesOnDiskAreNotRead(t *testing.T) {
	const hole, mostRead = 1 << 38, 16 << 20
	path := filepath.Join(t.TempDir(), "kube-apiserver.log")
	file, err := os.Create(path)
	must(t, err)
	defer file.Close()
	for n := 1; n <= 2; n++ {
		_, err = file.WriteAt([]byte(apiserverLine(n)), int64(n)*hole)
		must(t, err)
	}
	must(t, file.Truncate(3*hole))

	var text []byte
	options := Options{Paths: []string{path}, Progress: func(done, _ int64) {
		if done > mostRead {
			panic("the holes are being read")
		}
	}}
	summary := Read(t.Context(), options, func(f *File) (bool, error) {
		text, err = io.ReadAll(f)
		return true, err
	})
	if got := strings.ReplaceAll(string(text), "\x00", ""); got != apiserverLine(1)+apiserverLine(2) || len(summary.Problems) > 0 {
		t.Errorf("got %q, with the problems %v", got, summary.Problems)
	}
}
