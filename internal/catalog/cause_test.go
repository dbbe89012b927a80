package catalog

import (
	"slices"
	"strings"
	"testing"
)

func searchForEachError(text string) string {
	holds := func(phrase string) bool { return strings.Contains(text, phrase) }
	for _, failure := range Errors() {
		if slices.ContainsFunc(failure.Contains, holds) {
			return failure.Name
		}
	}
	return ""
}

// go test -run='^$' -bench=ErrorIn ./internal/catalog
func BenchmarkErrorIn(b *testing.B) {
	const text = `Gadget could not be polished: gadgets.example.com "gadget-17" is out of wax`
	run := func(find func(string) string) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				find(text)
			}
		}
	}
	b.Run("indexed", run(ErrorIn))
	b.Run("plain", run(searchForEachError))
}

// This fails for a phrase too short for the index, and for more errors than it has bits.
func TestErrorInFindsWhatAPlainSearchDoes(t *testing.T) {
	for _, failure := range Errors() {
		for _, phrase := range failure.Contains {
			for _, text := range []string{phrase, "dial: " + phrase + ", twice"} {
				if got, want := ErrorIn(text), searchForEachError(text); got != want {
					t.Errorf("%q holds %q, want %q", text, got, want)
				}
			}
		}
	}
	if got := ErrorIn("the gadget is out of wax"); got != "" {
		t.Errorf("got %q", got)
	}
}
