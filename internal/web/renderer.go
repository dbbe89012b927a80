package web

import (
	"context"
	"net/http"
	"sync"

	"github.com/prometheus/common/expfmt"
)

// view tells apart the answers that are made from the counts.
type view struct {
	audience audience
	format   expfmt.Format
	// filter is the query that selects metrics by name, or empty for all.
	filter string
}

type audience int

const (
	// scrapers see new series at zero first, and others see the true values.
	scrapers audience = iota
	others
	// visitors see the landing page.
	visitors
)

// renderer makes one answer from the counts at a time, because with every cap
// full each takes tens of MiB. All the clients that wait for the same view get
// the same answer, so a crowd of them costs no more than two. No client gets an
// answer that was begun before it asked.
type renderer struct {
	// turn holds a token while an answer is being made.
	turn chan struct{}

	mu sync.Mutex
	// orders holds those that have not been begun.
	orders map[view]*order
}

// order is an answer that clients wait for. done is closed once it is set.
type order struct {
	answer *answer
	done   chan struct{}
}

func newRenderer() *renderer {
	return &renderer{turn: make(chan struct{}, 1), orders: map[view]*order{}}
}

// render gives up if ctx ends while other answers are being made, so that no work is spent on a client that has left.
func (r *renderer) render(ctx context.Context, v view, write func(http.ResponseWriter)) *answer {
	o := r.join(v)
	select {
	case r.turn <- struct{}{}:
		// With nothing to wait for, even a client that has closed its side of the connection is answered.
	default:
		select {
		case r.turn <- struct{}{}:
		case <-o.done:
			return o.answer
		case <-ctx.Done():
			if v.filter != "" {
				// Filters are countless, so an order that nobody waits for must not stay.
				r.closeOrder(v)
			}
			return busyAnswer()
		}
	}
	defer func() { <-r.turn }()
	if o.answer == nil {
		r.closeOrder(v)
		o.answer = record(write)
		close(o.done)
	}
	return o.answer
}

func (r *renderer) join(v view) *order {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.orders[v] == nil {
		r.orders[v] = &order{done: make(chan struct{})}
	}
	return r.orders[v]
}

// closeOrder makes later clients wait for the next answer.
func (r *renderer) closeOrder(v view) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.orders, v)
}
