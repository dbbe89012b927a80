package identity

import (
	"slices"
	"testing"
)

func TestSplitRotation(t *testing.T) {
	for name, want := range map[string]string{
		"a.log.1":                       "a.log",
		"a.log.12":                      "a.log",
		"a.log-20260101":                "a.log",
		"a.log.20260101-101010":         "a.log",
		"a.log.old":                     "a.log",
		"a.log.2026-01-01":              "a.log",
		"a-2026-01-01T10-10-10.000.log": "a.log",
		"node-1":                        "node-1",
		"a-1.34.3.log":                  "a-1.34.3.log",
	} {
		current, rotation := SplitRotation(name)
		if current != want || (rotation == Current) != (name == want) {
			t.Errorf("%s: got %s and rotation %q, want %s", name, current, rotation, want)
		}
	}
}

func TestRotationsSortOldestFirst(t *testing.T) {
	for _, want := range [][]Rotation{
		{".10", ".2", ".1", ".0", Current},
		{".20261225-090000", ".20261225-100000", Current},
		{"-20251231", "-20260101", Current},
		{"-2026-01-01T10-10-10.000", "-2026-01-01T10-10-10.001", Current},
	} {
		got := slices.Clone(want)
		slices.Reverse(got)
		slices.SortFunc(got, Rotation.Compare)
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
