package trace

import (
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser/internal/clock"
)

// rounding is how far the times in a trace, each cut to milliseconds, can disagree.
const rounding = 3 * time.Millisecond

// placeItems sets the start and end of steps, and the start of spans. An item
// with no usable time is placed by its duration, after the item before it.
func (b *block) placeItems() {
	rootTimeOfDay := b.root.start.Add(b.zone).TimeOfDay()
	var previousEnd time.Duration
	for i := range b.items {
		it := &b.items[i]
		if it.placement != byOffset {
			end, ok := b.offsetOf(it, rootTimeOfDay)
			if !ok {
				end = previousEnd + it.duration
			}
			it.start = end - it.duration
			it.end = end
			// A span that was cut before its time began no later than its first step.
			if i > 0 && it.parent == i-1 && b.items[i-1].placement == unplaced {
				b.items[i-1].start = it.start
			}
		}
		previousEnd = it.end
	}
}

// offsetOf measures an item's time of day from that of the root's start.
func (b *block) offsetOf(it *item, rootTimeOfDay time.Duration) (time.Duration, bool) {
	if it.placement == unplaced {
		return 0, false
	}
	latest := b.root.total + rounding
	offset := withinDay(it.timeOfDay - rootTimeOfDay)
	if offset > latest {
		// Daylight-saving time may have begun or ended since the start.
		for _, change := range clockChanges {
			if corrected := withinDay(offset - change); corrected <= latest {
				offset = corrected
				break
			}
		}
	}
	if offset-it.duration >= -rounding && offset <= latest {
		return offset, true
	}
	// Up to Kubernetes 1.21.0 the seconds of every time of day are 00.
	maybeBroken := it.timeOfDay%time.Minute < time.Second
	return offset, !maybeBroken
}

// withinDay takes a difference between times of day across midnight. The
// result is negative only for a time just before the other, by rounding.
func withinDay(d time.Duration) time.Duration { return (d+rounding+2*clock.Day)%clock.Day - rounding }

// endSpans infers when each nested span ended, which the log does not say. A
// span that ends with its last step does so. Any other, or one with no step,
// lasted until the next item outside it began, or else until its parent ended.
func (b *block) endSpans() {
	for i := range b.items {
		span := &b.items[i]
		if !span.isSpan {
			continue
		}
		after, lastStep := b.extentOf(i)
		switch {
		case lastStep == nil:
			span.end = b.nextStart(i, after)
		case endsWithLastStep(span, lastStep, &b.items[after-1]):
			span.end = lastStep.end
		default:
			span.end = max(b.nextStart(i, after), lastStep.end)
		}
		span.end = max(span.start, span.end)
	}
}

// endsWithLastStep takes a span, its own last step, and the last item inside it.
func endsWithLastStep(span, lastStep, lastItem *item) bool {
	return span.role == webhookSpan || span.role == cacheListSpan && lastStep.role == cacheDoneStep && lastItem == lastStep
}

// mostNeighbours bounds the search on each side of a span, so that a huge block takes linear time.
const mostNeighbours = 256

// extentOf returns the index after the items inside a span, and the span's own last step if it has one.
func (b *block) extentOf(span int) (after int, lastStep *item) {
	limit := min(len(b.items), span+mostNeighbours)
	for after = span + 1; after < limit && b.items[after].depth > b.items[span].depth; after++ {
		if it := &b.items[after]; !it.isSpan && it.parent == span {
			lastStep = it
		}
	}
	return after, lastStep
}

// nextStart returns when the next sibling of a span or the next txn outside it
// began, or else when its parent ended.
func (b *block) nextStart(index, after int) time.Duration {
	// A span is printed only if it lasted 500 ms, so an item that began sooner ran beside it or around it.
	const shortestSpan = 495 * time.Millisecond
	span := &b.items[index]
	next := b.root.total
	if span.parent != none {
		next = b.items[span.parent].end
	}
	// Items are printed in their parents' order, so a txn printed earlier may have begun later.
	for i := max(0, index-mostNeighbours); i < min(len(b.items), index+mostNeighbours); i++ {
		other := &b.items[i]
		inside := index <= i && i < after
		if !inside && (other.parent == span.parent || other.role.isTxnCall()) && other.start >= span.start+shortestSpan {
			next = min(next, other.start)
		}
	}
	return next
}
