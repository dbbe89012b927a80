package collector

import (
	"math"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// The native buckets grow by 2^(1/8), or 9%. Durations come in whole nanoseconds.
const (
	nativeSchema  = 3
	zeroThreshold = 1e-10
)

// histogram is classic and native at once. Its JSON is part of the snapshot.
type histogram struct {
	Sum float64 `json:"sum"`
	// Classic is not cumulative, and ends with the bucket above the last bound.
	Classic [len(metrics.Buckets) + 1]uint64 `json:"classic"`
	Zeros   uint64                           `json:"zeros,omitzero"`
	// Native is sorted, and has no empty bucket.
	Native []nativeBucket `json:"native,omitempty"`
	// Exemplars has the latest of each classic bucket.
	Exemplars []exemplar `json:"exemplars,omitempty"`
}

type nativeBucket struct {
	Index int32  `json:"i"`
	Count uint64 `json:"n"`
}

type exemplar struct {
	AuditID string    `json:"audit_id"`
	Value   float64   `json:"value"`
	Time    time.Time `json:"time"`
}

func (h *histogram) observe(value float64, auditID string, event parser.Event) {
	bucket := metrics.Bucket(value)
	h.Sum += value
	h.Classic[bucket]++
	if value <= zeroThreshold {
		h.Zeros++
	} else {
		index := nativeIndex(value)
		at := 0
		for at < len(h.Native) && h.Native[at].Index < index {
			at++
		}
		if at == len(h.Native) || h.Native[at].Index != index {
			h.Native = slices.Insert(h.Native, at, nativeBucket{Index: index})
		}
		h.Native[at].Count++
	}
	if auditID == "" {
		return
	}
	latest := exemplar{auditID, value, event.From().Time}
	for i := range h.Exemplars {
		if metrics.Bucket(h.Exemplars[i].Value) == bucket {
			h.Exemplars[i] = latest
			return
		}
	}
	h.Exemplars = append(h.Exemplars, latest)
}

// nativeIndex returns the i for which 2^((i-1)/8) < value <= 2^(i/8).
func nativeIndex(value float64) int32 {
	// The bounds within one octave, as Prometheus has them.
	bounds := [...]float64{
		0.5, 0.5452538663326288, 0.5946035575013605, 0.6484197773255048,
		0.7071067811865475, 0.7711054127039704, 0.8408964152537144, 0.9170040432046711,
	}
	fraction, exponent := math.Frexp(value)
	i := 0
	for i < len(bounds) && fraction > bounds[i] {
		i++
	}
	return int32(i + (exponent-1)*len(bounds))
}

func (h *histogram) clone() *histogram {
	if h == nil {
		return nil
	}
	clone := *h
	clone.Native, clone.Exemplars = slices.Clone(h.Native), slices.Clone(h.Exemplars)
	return &clone
}

// valid reports whether a histogram from outside is one that observe could have made.
func (h *histogram) valid() bool {
	classic, native := uint64(0), h.Zeros
	for _, n := range h.Classic {
		classic += n
	}
	for i, b := range h.Native {
		if native += b.Count; i > 0 && b.Index <= h.Native[i-1].Index {
			return false
		}
	}
	return classic == native && h.Sum >= 0 && len(h.Exemplars) <= len(h.Classic)
}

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
		parts.counts[i], parts.pointers[i] = count, &parts.buckets[i]
		parts.buckets[i].CumulativeCount = &parts.counts[i]
		if i < len(metrics.Buckets) {
			parts.buckets[i].UpperBound = &metrics.Buckets[i]
		}
	}
	out := &dto.Histogram{
		SampleCount: &count, SampleSum: new(h.Sum), Bucket: parts.pointers[:len(metrics.Buckets)],
		Schema: new(int32(nativeSchema)), ZeroThreshold: new(zeroThreshold), ZeroCount: new(h.Zeros),
	}
	out.PositiveSpan, out.PositiveDelta = h.nativeSpans()
	for _, e := range h.Exemplars {
		bucket, sample := metrics.Bucket(e.Value), e.proto()
		parts.buckets[bucket].Exemplar, out.Exemplars = sample, append(out.Exemplars, sample)
		// The last bucket is implied, unless it has an exemplar to carry.
		if bucket == len(metrics.Buckets) {
			parts.buckets[bucket].UpperBound, out.Bucket = new(math.Inf(1)), parts.pointers[:]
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
	var next int32
	var previous int64
	for i, b := range h.Native {
		if i == 0 || b.Index != next {
			spans = append(spans, &dto.BucketSpan{Offset: new(b.Index - next), Length: new(uint32(0))})
		}
		*spans[len(spans)-1].Length++
		deltas[i], previous, next = int64(b.Count)-previous, int64(b.Count), b.Index+1
	}
	return spans, deltas
}

// proto cleans the id, which a client may choose. An exemplar's labels may total 128 runes.
func (e exemplar) proto() *dto.Exemplar {
	const longest = 64
	id := metrics.CleanLabel(e.AuditID[:min(len(e.AuditID), longest)])
	return &dto.Exemplar{Label: []*dto.LabelPair{{Name: new("audit_id"), Value: &id}}, Value: &e.Value, Timestamp: timestamppb.New(e.Time)}
}
