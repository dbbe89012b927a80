package catalog

import (
	"io/fs"
	"reflect"
	"testing"
)

func readBuiltin(t testing.TB) []File {
	names, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	var files []File
	for _, name := range names {
		text, err := builtinFiles.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if name != vocabularyFile {
			files = append(files, File{Name: name, Text: text})
		}
	}
	return files
}

// Only the strict reading refuses a misspelt key.
func TestBuiltinFilesPassTheStrictReading(t *testing.T) {
	for _, file := range readBuiltin(t) {
		strict, err := decode(file)
		if err != nil {
			t.Fatal(err)
		}
		quick, err := decodeBuiltin(file)
		if err != nil || len(quick.Rules)+len(quick.Conditions) == 0 || !reflect.DeepEqual(quick, strict) {
			t.Errorf("the two readings of %s differ: %v", file.Name, err)
		}
	}
}

// go test ./internal/catalog -run '^$' -bench Decode
func BenchmarkDecode(b *testing.B) {
	files := readBuiltin(b)
	for name, read := range map[string]func(File) (document, error){"strict": decode, "builtin": decodeBuiltin} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := join(files, read); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
