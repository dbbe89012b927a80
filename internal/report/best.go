package report

import "slices"

// best keeps the first limit items by compare, in whatever order they come.
type best[T any] struct {
	limit   int
	compare func(a, b T) int
	items   []T
	// pruned is set once items have been dropped. The first limit items are then sorted.
	pruned bool
}

func (b *best[T]) add(item T) {
	b.items = append(b.items, item)
	if len(b.items) == 2*b.limit {
		slices.SortFunc(b.items, b.compare)
		b.items = slices.Delete(b.items, b.limit, len(b.items))
		b.pruned = true
	}
}

// toBeat returns an item that a new one must beat to be kept, or nil while any may be.
func (b *best[T]) toBeat() *T {
	if !b.pruned {
		return nil
	}
	return &b.items[b.limit-1]
}

// sorted returns a copy, which is never nil.
func (b *best[T]) sorted() []T {
	items := append([]T{}, b.items...)
	slices.SortFunc(items, b.compare)
	return firstOf(items, b.limit)
}
