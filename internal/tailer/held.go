package tailer

import "sync"

// heldFiles is the set of files that any follower has open.
type heldFiles struct {
	mu    sync.Mutex
	count map[inode]int
}

func (h *heldFiles) add(id inode, change int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.count == nil {
		h.count = map[inode]int{}
	}
	h.count[id] += change
	if h.count[id] == 0 {
		delete(h.count, id)
	}
}

func (h *heldFiles) has(id inode) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.count[id] > 0
}
