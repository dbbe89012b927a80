package report

// convert never returns nil, which JSON would give as null.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

// filter returns the items that keep accepts, in a new slice.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// firstOf returns at most n items.
func firstOf[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// distinct drops the repeats of an item, and keeps the order.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	kept := []T{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
