package catalog

import (
	"slices"
	"strings"
	"testing"
)

// This fails for a phrase too short for the index, and for more errors than it has bits.
func TestErrorInFindsWhatAPlainSearchDoes(t *testing.T) {
	for _, failure := range Errors() {
		for _, phrase := range failure.Contains {
			for _, text := range []string{phrase, "dial: " + phrase + ", twice"} {
				first := slices.IndexFunc(Errors(), func(other Reason) bool {
					return slices.ContainsFunc(other.Contains, func(p string) bool { return strings.Contains(text, p) })
				})
				if got, want := ErrorIn(text), Errors()[first].Name; got != want {
					t.Errorf("%q holds %q, want %q", text, got, want)
				}
			}
		}
	}
	if got := ErrorIn("the gadget is out of wax"); got != "" {
		t.Errorf("got %q", got)
	}
}
