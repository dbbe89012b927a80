package collector

import (
	"math"

	dto "github.com/prometheus/client_model/go"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// proto takes a nil histogram as an empty one.
func (h *histogram) proto() *dto.Histogram {
	if h == nil {
		h = &histogram{}
	}
	// A scrape makes thousands of these, so each makes its buckets in one allocation.
	parts := new(struct {
		buckets  [len(h.Classic)]dto.Bucket
		pointers [len(h.Classic)]*dto.Bucket
		counts   [len(h.Classic)]uint64
	})
	var count uint64
	for i, n := range h.Classic {
		count += n
		parts.counts[i] = count
		parts.pointers[i] = &parts.buckets[i]
		parts.buckets[i].CumulativeCount = &parts.counts[i]
		if i < len(metrics.Buckets) {
			parts.buckets[i].UpperBound = &metrics.Buckets[i]
		}
	}
	out := &dto.Histogram{
		SampleCount:   &count,
		SampleSum:     new(h.Sum),
		Bucket:        parts.pointers[:len(metrics.Buckets)],
		Schema:        new(int32(nativeSchema)),
		ZeroThreshold: new(zeroThreshold),
		ZeroCount:     new(h.Zeros),
	}
	out.PositiveSpan, out.PositiveDelta = h.nativeSpans()
	for i := range h.Exemplars {
		bucket := h.Exemplars[i].Bucket
		exemplar := h.Exemplars[i].proto()
		if exemplar == nil {
			continue
		}
		parts.buckets[bucket].Exemplar = exemplar
		out.Exemplars = append(out.Exemplars, exemplar)
		// The last bucket is implied, unless it has an exemplar to carry.
		if bucket == len(metrics.Buckets) {
			parts.buckets[bucket].UpperBound = new(math.Inf(1))
			out.Bucket = parts.pointers[:]
		}
	}
	return out
}

// nativeSpans encodes the buckets as runs and differences. An empty span marks
// a histogram with no observations as native.
func (h *histogram) nativeSpans() (spans []*dto.BucketSpan, deltas []int64) {
	if len(h.Native) == 0 {
		return []*dto.BucketSpan{{Offset: new(int32(0)), Length: new(uint32(0))}}, nil
	}
	deltas = make([]int64, len(h.Native))
	var nextIndex int32
	var previousCount int64
	for i, bucket := range h.Native {
		if i == 0 || bucket.Index != nextIndex {
			spans = append(spans, &dto.BucketSpan{Offset: new(bucket.Index - nextIndex), Length: new(uint32(0))})
		}
		*spans[len(spans)-1].Length++
		deltas[i] = int64(bucket.Count) - previousCount
		previousCount = int64(bucket.Count)
		nextIndex = bucket.Index + 1
	}
	return spans, deltas
}
