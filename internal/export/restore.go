package export

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// unpackSubscription returns the record that Lambda gets gzipped and in base64.
func unpackSubscription(m *match) ([]byte, error) {
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(m.text.text())))
	if err != nil {
		return nil, errDamaged
	}
	text, err := io.ReadAll(io.LimitReader(unzipped, MaxRecord))
	if err != nil || !json.Valid(text) {
		return nil, errDamaged
	}
	return text, nil
}

// subscriptionMessage leaves out the messages with which CloudWatch tests a destination.
func subscriptionMessage(m *match) ([]byte, error) {
	if m.record.get("messagetype") == "CONTROL_MESSAGE" {
		return nil, nil
	}
	return m.text.text(), nil
}

func foreignRecord(m *match) ([]byte, error) {
	m.writer.foreign = true
	return m.text.text(), nil
}

// dockerLine marks a line without its newline as a piece.
func dockerLine(m *match) ([]byte, error) {
	text := m.text.text()
	m.partial = !scan.HasSuffix(text, "\n")
	return text, nil
}

// loggerMembers are the members that klog and zap write first, in their order.
var loggerMembers = []string{"level", "ts", "logger", "caller", "msg"}

// shipperMembers are those that a shipper adds to a line that it has parsed.
var shipperMembers = []string{"kubernetes", "log", "stream", "time", "date", "_p", "logtag", "@timestamp"}

// loggerRecord writes a record of klog or zap with the logger's own members first, where the parser looks for them.
func loggerRecord(m *match) ([]byte, error) {
	rank := func(candidate member) int {
		if i := slices.Index(loggerMembers, candidate.key); i >= 0 {
			return i
		}
		return len(loggerMembers)
	}
	byRank := func(a, b member) int { return rank(a) - rank(b) }
	members := slices.Clone(m.record.members)
	if _, shipped := m.record.find("kubernetes"); shipped {
		members = slices.DeleteFunc(members, func(candidate member) bool { return slices.Contains(shipperMembers, candidate.key) })
	} else if m.alone && slices.IsSortedFunc(members, byRank) {
		return nil, errNoExport
	}
	slices.SortStableFunc(members, byRank)
	// The line is whole now, and must not be taken for a record again.
	m.depth = maxWrappings
	return appendObject(nil, members), nil
}

func appendObject(b []byte, members []member) []byte {
	b = append(b, '{')
	for i, m := range members {
		if i > 0 {
			b = append(b, ',')
		}
		key, _ := json.Marshal(m.key)
		b = append(b, key...)
		b = append(b, ':')
		b = append(b, m.value...)
	}
	return append(b, '}')
}
