package collector

import (
	"math"
	"slices"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
)

// The native buckets grow by 2^(1/8), or 9%. Durations come in whole nanoseconds.
const (
	nativeSchema  = 3
	zeroThreshold = 1e-10
)

// octave holds the native bounds from 0.5 to 1, as Prometheus has them. It is never changed.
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

// observe keeps the value as its bucket's exemplar, if it comes with an audit id.
func (h *histogram) observe(value float64, id []byte, at time.Time) {
	bucket := metrics.Bucket(value)
	h.Sum += value
	h.Classic[bucket]++
	if value <= zeroThreshold {
		h.Zeros++
	} else {
		h.native(nativeIndex(value)).Count++
	}
	if len(id) > 0 && len(id) <= len(auditID{}) {
		h.exemplar(bucket).set(id, value, at)
	}
}

// native returns the bucket of this index, and makes it if need be.
func (h *histogram) native(index int32) *nativeBucket {
	at := 0
	for at < len(h.Native) && h.Native[at].Index < index {
		at++
	}
	if at == len(h.Native) || h.Native[at].Index != index {
		h.Native = slices.Insert(h.Native, at, nativeBucket{Index: index})
	}
	return &h.Native[at]
}

// exemplar returns that of a classic bucket, and makes it if need be.
func (h *histogram) exemplar(bucket int) *exemplar {
	for i := range h.Exemplars {
		if h.Exemplars[i].Bucket == bucket {
			return &h.Exemplars[i]
		}
	}
	h.Exemplars = append(h.Exemplars, exemplar{Bucket: bucket})
	return &h.Exemplars[len(h.Exemplars)-1]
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
	clone.Native = slices.Clone(h.Native)
	clone.Exemplars = slices.Clone(h.Exemplars)
	return &clone
}

// plus adds the observations of other to h, and returns the result. Either may be nil.
func (h *histogram) plus(other *histogram) *histogram {
	if h == nil {
		return other.clone()
	}
	if other == nil {
		return h
	}
	h.Sum += other.Sum
	h.Zeros += other.Zeros
	for i, n := range other.Classic {
		h.Classic[i] += n
	}
	for _, bucket := range other.Native {
		h.native(bucket.Index).Count += bucket.Count
	}
	return h
}

// isValid reports whether a histogram from outside is one that observe could have made.
func (h *histogram) isValid() bool {
	var classic uint64
	for _, n := range h.Classic {
		classic += n
	}
	native := h.Zeros
	for i, bucket := range h.Native {
		if i > 0 && bucket.Index <= h.Native[i-1].Index {
			return false
		}
		native += bucket.Count
	}
	misplaced := slices.ContainsFunc(h.Exemplars, func(e exemplar) bool { return e.Bucket != metrics.Bucket(e.Value) })
	return classic == native && h.Sum >= 0 && len(h.Exemplars) <= len(h.Classic) && !misplaced
}
