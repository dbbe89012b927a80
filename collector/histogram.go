package collector

import (
	"bytes"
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

// octave holds the native bounds from 0.5 to 1, as Prometheus has them.
var octave = [...]float64{
	0.5, 0.5452538663326288, 0.5946035575013605, 0.6484197773255048,
	0.7071067811865475, 0.7711054127039704, 0.8408964152537144, 0.9170040432046711,
}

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
	Bucket  int       `json:"bucket"`
	AuditID auditID   `json:"audit_id"`
	Value   float64   `json:"value"`
	Time    time.Time `json:"time"`
}

// auditID is padded with zeros. Nearly every trace replaces one, so it takes no
// allocation. An exemplar's labels may total 128 runes.
type auditID [64]byte

// String is empty unless the id, which a client may choose, is printable ASCII.
func (id *auditID) String() string {
	text := bytes.TrimRight(id[:], "\x00")
	if slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c > '~' }) {
		return ""
	}
	return string(text)
}

func (id *auditID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

func (id *auditID) UnmarshalText(text []byte) error {
	*id = auditID{}
	copy(id[:], text)
	return nil
}

func (h *histogram) observe(value float64, event parser.Event) {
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
	if trace, ok := event.(*parser.Trace); ok && len(trace.AuditID) > 0 && len(trace.AuditID) <= len(auditID{}) {
		at := 0
		for at < len(h.Exemplars) && h.Exemplars[at].Bucket != bucket {
			at++
		}
		if at == len(h.Exemplars) {
			h.Exemplars = append(h.Exemplars, exemplar{Bucket: bucket})
		}
		e := &h.Exemplars[at]
		e.AuditID, e.Value, e.Time = auditID{}, value, trace.Time
		copy(e.AuditID[:], trace.AuditID)
	}
}

// nativeIndex returns the i for which 2^((i-1)/8) < value <= 2^(i/8).
func nativeIndex(value float64) int32 {
	fraction, exponent := math.Frexp(value)
	i := 0
	for i < len(octave) && fraction > octave[i] {
		i++
	}
	return int32(i + (exponent-1)*len(octave))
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
	misplaced := slices.ContainsFunc(h.Exemplars, func(e exemplar) bool { return e.Bucket != metrics.Bucket(e.Value) })
	return classic == native && h.Sum >= 0 && len(h.Exemplars) <= len(h.Classic) && !misplaced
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
	for i := range h.Exemplars {
		bucket, sample := h.Exemplars[i].Bucket, h.Exemplars[i].proto()
		if sample == nil {
			continue
		}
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

// proto returns nil for an id that cannot be shown.
func (e *exemplar) proto() *dto.Exemplar {
	id := e.AuditID.String()
	if id == "" {
		return nil
	}
	return &dto.Exemplar{Label: []*dto.LabelPair{{Name: new("audit_id"), Value: &id}}, Value: &e.Value, Timestamp: timestamppb.New(e.Time)}
}
