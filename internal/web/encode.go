package web

import (
	"bufio"
	"bytes"
	"math"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// encode writes a scrape. Histograms are nine tenths of a full one, and expfmt
// checks and escapes the labels again for each of a histogram's twelve lines,
// so in the text formats they are written here. A test compares the two.
func encode(w *bufio.Writer, format expfmt.Format, families []*dto.MetricFamily) error {
	encoder, kind := expfmt.NewEncoder(w, format), format.FormatType()
	for i, family := range families {
		if family.GetType() == dto.MetricType_HISTOGRAM && (kind == expfmt.TypeTextPlain || kind == expfmt.TypeOpenMetrics) {
			writeHistograms(w, family, kind == expfmt.TypeOpenMetrics)
		} else if err := encoder.Encode(family); err != nil {
			return err
		}
		// What is written can be collected while the rest is.
		families[i] = nil
	}
	if closer, ok := encoder.(expfmt.Closer); ok {
		if err := closer.Close(); err != nil {
			return err
		}
	}
	return w.Flush()
}

// writeHistograms takes a family whose name and help need no escaping, and
// whose series have the same bounds. Errors show when w is flushed.
func writeHistograms(w *bufio.Writer, family *dto.MetricFamily, openMetrics bool) {
	name := family.GetName()
	_, _ = w.WriteString("# HELP " + name + " " + family.GetHelp() + "\n# TYPE " + name + " histogram\n")
	var bounds []string
	var labels, text []byte
	for _, series := range family.Metric {
		h := series.Histogram
		labels, text = appendLabels(labels[:0], series.Label), text[:0]
		bucketLine := func(bound string, count uint64, exemplar *dto.Exemplar) {
			text = append(append(append(text, name...), "_bucket{"...), labels...)
			text = append(append(append(text, `le="`...), bound...), `"} `...)
			if text = strconv.AppendUint(text, count, 10); openMetrics && exemplar != nil {
				text = appendExemplar(text, exemplar)
			}
			text = append(text, '\n')
		}
		var lastExemplar *dto.Exemplar
		for i, bucket := range h.Bucket {
			if math.IsInf(bucket.GetUpperBound(), 1) {
				lastExemplar = bucket.Exemplar
				break
			}
			if i == len(bounds) {
				bounds = append(bounds, string(appendFloat(nil, bucket.GetUpperBound(), openMetrics)))
			}
			bucketLine(bounds[i], bucket.GetCumulativeCount(), bucket.Exemplar)
		}
		bucketLine("+Inf", h.GetSampleCount(), lastExemplar)
		text = appendFloat(appendSeries(append(append(text, name...), "_sum"...), labels), h.GetSampleSum(), openMetrics)
		text = strconv.AppendUint(appendSeries(append(append(append(text, '\n'), name...), "_count"...), labels), h.GetSampleCount(), 10)
		text = append(text, '\n')
		_, _ = w.Write(text)
	}
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// appendLabels leaves a comma after each label.
func appendLabels(text []byte, labels []*dto.LabelPair) []byte {
	for _, label := range labels {
		text = append(append(text, label.GetName()...), `="`...)
		text = append(append(text, labelEscaper.Replace(label.GetValue())...), `",`...)
	}
	return text
}

// appendSeries appends the result of appendLabels in braces, unless it is empty, and a space.
func appendSeries(text, labels []byte) []byte {
	if len(labels) > 0 {
		text = append(append(append(text, '{'), labels[:len(labels)-1]...), '}')
	}
	return append(text, ' ')
}

func appendExemplar(text []byte, exemplar *dto.Exemplar) []byte {
	text = appendLabels(append(text, " # {"...), exemplar.Label)
	text = appendFloat(append(text[:len(text)-1], "} "...), exemplar.GetValue(), true)
	return appendFloat(append(text, ' '), float64(exemplar.Timestamp.AsTime().UnixNano())/1e9, true)
}

// appendFloat takes a finite value. OpenMetrics writes a whole one as "1.0".
func appendFloat(text []byte, value float64, openMetrics bool) []byte {
	start := len(text)
	text = strconv.AppendFloat(text, value, 'g', -1, 64)
	if openMetrics && !bytes.ContainsAny(text[start:], ".e") {
		text = append(text, ".0"...)
	}
	return text
}
