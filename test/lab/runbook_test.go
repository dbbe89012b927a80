package lab

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// nodeStandIns take the place of sudo and crictl. They run the real etcdctl,
// with the node's absolute paths moved into $NODE_ROOT.
const nodeStandIns = `
sudo() { "$@"; }
crictl() {
	case $1 in
	ps) echo container-id ;;
	exec) shift 3; "$REAL_ETCDCTL" "${@/#\//$NODE_ROOT/}" ;;
	esac
}
`

var (
	etcdctlFunction = regexp.MustCompile(`(?ms)^etcdctl\(\) \{$.*?^\}$`)
	// etcdctlCommand finds a command on a line of its own, or between backticks.
	etcdctlCommand = regexp.MustCompile("(?m)^ *(etcdctl .*)$|`(etcdctl [^`]+)`")
)

// runbook types the commands of docs/runbook.md on the nodes of an etcd cluster.
type runbook struct{ page, etcdctl, nodeRoot string }

func openRunbook(t *testing.T) runbook {
	r := runbook{string(harness.ReadFile(t, harness.Root(t, "docs", "runbook.md"))), harness.Program(t, "etcdctl"), t.TempDir()}
	pki := filepath.Join(r.nodeRoot, "etc/kubernetes/pki/etcd")
	harness.Must(t, errors.Join(os.MkdirAll(pki, 0o700), os.MkdirAll(filepath.Join(r.nodeRoot, "var/lib/etcd"), 0o700)))
	ca := harness.NewCA(t)
	server := ca.Issue(t)
	for name, content := range map[string]string{"ca.crt": ca.CertPEM, "server.crt": server.CertPEM, "server.key": server.KeyPEM} {
		harness.Must(t, os.WriteFile(filepath.Join(pki, name), []byte(content), 0o600))
	}
	return r
}

// commands returns the etcdctl commands under a heading, of which there must be want.
func (r runbook) commands(t *testing.T, heading string, want int) []string {
	t.Helper()
	_, section, _ := strings.Cut(r.page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var commands []string
	for _, match := range etcdctlCommand.FindAllStringSubmatch(section, -1) {
		commands = append(commands, match[1]+match[2])
	}
	if len(commands) != want {
		t.Fatalf("%q has the commands %q, and this test knows %d", heading, commands, want)
	}
	return commands
}

// run returns the output of a command that must succeed on a member's node.
func (r runbook) run(t *testing.T, member *harness.EtcdMember, command string) string {
	t.Helper()
	return harness.Output(t, "env", "REAL_ETCDCTL="+r.etcdctl, "NODE_ROOT="+r.nodeRoot, "ETCDCTL_ENDPOINTS=http://"+member.Address,
		"bash", "-ec", nodeStandIns+etcdctlFunction.FindString(r.page)+"\n"+command)
}

func TestRunbookWithoutAQuorum(t *testing.T) {
	t.Parallel()
	r := openRunbook(t)
	members := harness.StartEtcd(t, harness.EtcdOptions{Members: 3})
	ask := r.commands(t, "Ask etcd", 2)
	status, statusAsJSON := ask[0], ask[1]
	survivor := members[0]

	for _, member := range members[1:] {
		member.Kill(t)
	}
	survivor.Eventually(t, "the status to show that there is no leader", func() error {
		if table := r.run(t, survivor, status); !strings.Contains(table, "no leader") {
			return errors.New(table)
		}
		return nil
	})
	if output := r.run(t, survivor, statusAsJSON); !strings.Contains(output, `"cluster_id"`) {
		t.Errorf("the status has no cluster_id: %s", output)
	}

	members[1].Restart(t)
	leader, follower := survivor, members[1]
	if !isLeader(t, leader) {
		leader, follower = follower, leader
	}
	id := regexp.MustCompile(`\| +([0-9a-f]{12,16}) +\|`).FindStringSubmatch(r.run(t, follower, status))[1]
	r.run(t, leader, strings.ReplaceAll(r.commands(t, "Move etcd's leader", 1)[0], "ID", id))
	r.run(t, follower, "etcdctl put key value")
	if !isLeader(t, follower) {
		t.Error("the leadership did not move")
	}
}

func isLeader(t *testing.T, member *harness.EtcdMember) bool {
	return member.Scrape(t).Sum("etcd_server_is_leader", nil) == 1
}

func TestRunbookWithAFullEtcd(t *testing.T) {
	t.Parallel()
	const secrets = "/api/v1/namespaces/default/secrets"
	r := openRunbook(t)
	members := harness.StartEtcd(t, harness.EtcdOptions{Members: 3, Args: []string{"--quota-backend-bytes=8000000"}})
	apiserver := harness.StartAPIServer(t, harness.APIServerOptions{Etcd: members[0].Address})
	free := r.commands(t, "Free space in etcd", 4)
	snapshot, compact, defragment, disarm := free[0], free[1], free[2], free[3]

	secret := fmt.Sprintf(`{"metadata": {"generateName": "surplus-"}, "stringData": {"key": %q}}`, strings.Repeat("x", 500_000))
	write := harness.Request{Method: http.MethodPost, Path: secrets, Body: secret}
	apiserver.Eventually(t, "etcd to be full", func() error {
		response, err := apiserver.Do(t.Context(), write)
		if err == nil && !strings.Contains(response.Body, "database space exceeded") {
			return fmt.Errorf("a write gave status %d", response.Status)
		}
		return err
	})

	r.run(t, members[0], snapshot)
	apiserver.MustDo(t, harness.Request{Method: http.MethodDelete, Path: secrets})
	r.run(t, members[0], compact)
	for _, member := range members {
		r.run(t, member, defragment)
	}
	r.run(t, members[0], disarm)

	apiserver.MustDo(t, write)
	if alarms := r.run(t, members[0], "etcdctl alarm list"); alarms != "" {
		t.Errorf("the alarm came back: %s", alarms)
	}
}
