package metrics

// recentSeries is a cache that spares most events the hashing of four strings.
// A collision costs only time. BenchmarkGet compares it with the map alone.
type recentSeries[T any] [1024]*Series[T]

// slot returns where the series of these labels may be.
func (r *recentSeries[T]) slot(labels *LabelValues) **Series[T] {
	hash := cheapHash(labels[0]) + cheapHash(labels[1])*5 + cheapHash(labels[2])*11 + uint(len(labels[3]))
	return &r[hash%uint(len(r))]
}

func cheapHash(value string) uint {
	if value == "" {
		return 0
	}
	n := len(value)
	return uint(n*41 + int(value[n/4])*131 + int(value[n/2])*29 + int(value[n*3/4])*7 + int(value[n-1]))
}

// equal is ==, without a call for each label that a metric lacks.
func (l *LabelValues) equal(other *LabelValues) bool {
	same := func(a, b string) bool { return len(a) == len(b) && (a == "" || a == b) }
	return same(l[0], other[0]) && same(l[1], other[1]) && same(l[2], other[2]) && same(l[3], other[3])
}
