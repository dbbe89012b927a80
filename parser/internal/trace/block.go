package trace

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
	"github.com/kubelogexporter/kubelog_exporter/parser/internal/resource"
)

// block is what the lines of one trace have said so far.
type block struct {
	// logged is when the header was logged.
	logged clock.Instant
	// zone is the offset from UTC of the start in the header.
	zone time.Duration
	// inOneRecord marks a block that came in one JSON record, with a time in UTC.
	inOneRecord bool
	// hasCutLine marks a block in which brackets may be missing.
	hasCutLine bool

	root  root
	items []item
	// openSpans holds indexes into items, the innermost last.
	openSpans []int
	spanCount int
	storages  []storage
	faults    []Fault
	// text holds the names and details that an excerpt points to.
	text []byte
}

// root is what the header and the END line say.
type root struct {
	name    string
	auditID []byte
	// request has no Verb unless the trace is that of an API request.
	request  Request
	url      excerpt
	storage  storage
	start    clock.Instant
	total    time.Duration
	hasTotal bool
}

// none stands for no index into the items or the storages of a block.
const none = -1

// item is a step or a nested span.
type item struct {
	role   role
	isSpan bool
	failed bool
	// placement says what the line gave of the item's place in time.
	placement placement
	// parent indexes block.items, and is none under the root.
	parent int
	// storage indexes block.storages for a span that writes, and is none otherwise.
	storage  int
	depth    int
	duration time.Duration
	// timeOfDay is the local time of a step's end or a span's start.
	timeOfDay time.Duration
	// start and end are measured from the start of the root.
	start, end   time.Duration
	name, detail excerpt
}

type placement uint8

const (
	unplaced    placement = iota // the line was cut before its time
	byTimeOfDay                  // from Kubernetes 1.19
	byOffset                     // before that; start and end are set at once
)

// storage is a span that writes to etcd.
type storage struct {
	role     role
	resource resource.Resource
}

// excerpt is a range of block.text.
type excerpt struct{ from, to int32 }

func (b *block) keep(text []byte) excerpt {
	from := len(b.text)
	b.text = append(b.text, text[:min(len(text), scan.MaxText)]...)
	return excerpt{from: int32(from), to: int32(len(b.text))}
}

func (b *block) textOf(e excerpt) string { return scan.Text(b.text[e.from:e.to]) }

// reset empties the block, and keeps its memory.
func (b *block) reset() {
	b.hasCutLine = false
	// A literal would be built elsewhere and then copied, which shows in `make bench`.
	auditID := b.root.auditID[:0]
	b.root = root{}
	b.root.name = unknown
	b.root.auditID = auditID
	b.root.storage.resource = resource.Unknown
	b.items = b.items[:0]
	b.openSpans = b.openSpans[:0]
	b.spanCount = 0
	b.storages = b.storages[:0]
	b.faults = b.faults[:0]
	b.text = b.text[:0]
}

// closeSpansBelow closes every span that is nested deeper than depth.
func (b *block) closeSpansBelow(depth int) {
	b.openSpans = b.openSpans[:max(0, min(depth, len(b.openSpans)))]
}
