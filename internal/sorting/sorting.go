// Package sorting has the one comparison that package cmp lacks.
package sorting

// TrueFirst compares two tests so that the one that holds sorts first.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
