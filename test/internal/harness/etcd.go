package harness

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// EtcdOptions configures a cluster. The zero value is one member.
type EtcdOptions struct {
	Members int
	Log     io.Writer // also receives the first member's output
	Args    []string
}

// EtcdMember is one real etcd server, on plain HTTP.
type EtcdMember struct {
	*Process
	Address string // host:port for clients

	command Command
}

// StartEtcd starts a cluster and waits until it has a leader. Its data is
// disposable, so it never waits for the disk.
func StartEtcd(t testing.TB, options EtcdOptions) []*EtcdMember {
	t.Helper()
	path := Program(t, "etcd")
	members := make([]*EtcdMember, max(1, options.Members))
	var peers []string
	for i := range members {
		peers = append(peers, fmt.Sprintf("member-%d=http://%s", i, FreeAddress(t)))
	}
	for i, peer := range peers {
		name, peerURL, _ := strings.Cut(peer, "=")
		address := FreeAddress(t)
		command := Command{Path: path, Args: append([]string{
			"--name=" + name,
			"--data-dir=" + t.TempDir(),
			"--unsafe-no-fsync",
			"--listen-client-urls=http://" + address,
			"--advertise-client-urls=http://" + address,
			"--listen-peer-urls=" + peerURL,
			"--initial-advertise-peer-urls=" + peerURL,
			"--initial-cluster=" + strings.Join(peers, ","),
		}, options.Args...)}
		if i == 0 {
			command.Tee = options.Log
		}
		members[i] = &EtcdMember{Process: Start(t, command), Address: address, command: command}
	}
	for _, member := range members {
		member.WaitHealthy(t)
	}
	return members
}

// Restart starts a member that has ended again, on the same data and addresses.
func (m *EtcdMember) Restart(t testing.TB) {
	t.Helper()
	m.Process = Start(t, m.command)
	m.WaitHealthy(t)
}

// WaitHealthy waits until the member can serve a linearizable read.
func (m *EtcdMember) WaitHealthy(t testing.TB) {
	t.Helper()
	m.Eventually(t, "etcd to be healthy", func() error { return getOK("http://" + m.Address + "/health") })
}

// Scrape returns etcd's own metrics.
func (m *EtcdMember) Scrape(t testing.TB) Metrics {
	t.Helper()
	return scrape(t, "http://"+m.Address+"/metrics", nil)
}
