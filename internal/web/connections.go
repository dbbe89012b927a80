package web

import (
	"crypto/tls"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"
)

const (
	// maxConnections applies twice: to connections that are between requests, and to those that are in one.
	maxConnections = 64
	// sendBuffer bounds what the kernel holds for a client that does not read. That counts towards a pod's memory too.
	sendBuffer = 128 << 10
)

// connections bounds the server's connections by closing the oldest. Refusing
// new ones instead would let idle clients lock out Prometheus and the probes.
// The two lists are apart so that no number of idle clients can cut off an answer.
type connections struct {
	mu sync.Mutex
	// waiting and active are oldest first.
	waiting []net.Conn
	active  []net.Conn
}

// track is an http.Server's ConnState.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	conn = withoutTLS(conn)
	if tcp, ok := conn.(*net.TCPConn); ok && state == http.StateNew {
		_ = tcp.SetWriteBuffer(sendBuffer) // It fails only if the connection is gone already.
	}
	surplus := c.move(conn, state)
	if surplus != nil {
		surplus.Close()
	}
	if state == http.StateNew {
		// Let earlier connections read their requests, before a burst of new ones pushes them out.
		runtime.Gosched()
	}
}

// withoutTLS returns a connection that closes at once. A TLS one would first try to say goodbye.
func withoutTLS(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}

// move puts a connection in the list for its state, and returns the one that must make room, if any.
func (c *connections) move(conn net.Conn, state http.ConnState) (surplus net.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isConn := func(other net.Conn) bool { return other == conn }
	c.waiting = slices.DeleteFunc(c.waiting, isConn)
	c.active = slices.DeleteFunc(c.active, isConn)
	switch state {
	case http.StateNew, http.StateIdle:
		c.waiting, surplus = appendBounded(c.waiting, conn)
	case http.StateActive:
		c.active, surplus = appendBounded(c.active, conn)
	default:
	}
	return surplus
}

func appendBounded(list []net.Conn, conn net.Conn) (kept []net.Conn, surplus net.Conn) {
	list = append(list, conn)
	if len(list) <= maxConnections {
		return list, nil
	}
	surplus = list[0]
	return slices.Delete(list, 0, 1), surplus
}
