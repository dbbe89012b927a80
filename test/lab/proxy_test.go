package lab

import (
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// delayProxy is a slow network on the way to etcd. Replies are not delayed.
type delayProxy struct {
	address string
	delay   atomic.Int64 // a time.Duration
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

func startDelayProxy(t *testing.T, target string) *delayProxy {
	listener := listen(t)
	p := &delayProxy{address: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.forward(client, target)
		}
	}()
	return p
}

// forward stamps each chunk as it arrives and sends it from a queue. A sleep
// after each read would add up over the HTTP/2 frames of one request.
func (p *delayProxy) forward(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(client, server) // Any end of one side is passed on to the other.
		client.Close()
	}()

	type chunk struct {
		due  time.Time
		data []byte
	}
	queue := make(chan chunk, 1024)
	defer close(queue)
	go func() {
		defer server.Close()
		for c := range queue {
			time.Sleep(time.Until(c.due))
			_, _ = server.Write(c.data) // A broken connection ends the copy above.
		}
	}()
	buffer := make([]byte, 32<<10)
	for {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		queue <- chunk{time.Now().Add(time.Duration(p.delay.Load())), append([]byte(nil), buffer[:n]...)}
	}
}
