package kubectl

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

// A node has a stand-in for its kubelet, which only serves logs.
type node struct {
	name       string
	containers map[string]*container
	// isDown closes each connection, and hangs takes it and says nothing.
	isDown, hangs bool
}

// A container is a static pod's only one.
type container struct {
	// runs holds what `kubectl logs --timestamps` gives for each run, oldest first.
	runs []string
	// started is that of the last run, if it is earlier than its first line.
	started time.Time
	// lastExit is the reason why the run before the last one ended.
	lastExit string
	// isWaiting is a container whose last run has ended too.
	isWaiting bool
	command   []string
}

// recordedNodes reads NODE/pods/POD/CONTAINER/RUN.log, as the runtime wrote them.
func recordedNodes(t *testing.T, dir string) map[string]*node {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*/pods/*/*/*.log"))
	harness.Must(t, err)
	nodes := map[string]*node{}
	for _, file := range files {
		parts := strings.Split(strings.TrimPrefix(file, dir+"/"), "/")
		nodeName, containerName := parts[0], parts[3]
		if nodes[nodeName] == nil {
			nodes[nodeName] = &node{name: nodeName, containers: map[string]*container{}}
		}
		containers := nodes[nodeName].containers
		if containers[containerName] == nil {
			containers[containerName] = &container{lastExit: "Error", command: []string{containerName}}
		}
		c := containers[containerName]
		c.runs = append(c.runs, withTimestamps(string(harness.ReadFile(t, file))))
	}
	if len(nodes) == 0 {
		t.Fatalf("%s holds no node", dir)
	}
	return nodes
}

// withTimestamps takes off the runtime's frames, and joins the parts of long lines.
func withTimestamps(framed string) string {
	var text strings.Builder
	continues := false
	for line := range strings.Lines(framed) {
		fields := strings.SplitN(line, " ", 4)
		if !continues {
			text.WriteString(fields[0] + " ")
		}
		continues = fields[2] == "P"
		if continues {
			fields[3] = strings.TrimSuffix(fields[3], "\n")
		}
		text.WriteString(fields[3])
	}
	return text.String()
}

// cutAt leaves out what was logged after a time.
func (c *container) cutAt(end time.Time) {
	c.runs = slices.DeleteFunc(c.runs, func(run string) bool { return timeOf(run).After(end) })
	for i, run := range c.runs {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(run)), func(line string) bool { return timeOf(line).After(end) })
		c.runs[i] = strings.Join(lines, "")
	}
}

func timeOf(line string) time.Time {
	stamp, _, _ := strings.Cut(line, " ")
	at, _ := time.Parse(time.RFC3339Nano, stamp)
	return at
}

// startKubelet returns the port of the node's kubelet, on loopback.
func (n *node) startKubelet(t *testing.T) int {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/kube-system/{pod}/{container}", n.serveLog)
	server := httptest.NewUnstartedServer(mux)
	port := server.Listener.Addr().(*net.TCPAddr).Port
	if n.isDown {
		// The port stays ours, so that no other program can get the calls.
		server.Listener = hangsUp{server.Listener}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return port
}

// hangsUp closes each connection at once.
type hangsUp struct{ net.Listener }

func (l hangsUp) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		conn.Close()
	}
}

func (n *node) serveLog(w http.ResponseWriter, r *http.Request) {
	if n.hangs {
		<-r.Context().Done()
		return
	}
	c := n.containers[r.PathValue("container")]
	run := len(c.runs) - 1
	if r.FormValue("previous") == "true" && !c.isWaiting {
		run--
	}
	if run < 0 || r.FormValue("timestamps") != "true" {
		http.Error(w, "the stand-in has no such log", http.StatusBadRequest)
		return
	}
	since := timeOf(r.FormValue("sinceTime"))
	var text strings.Builder
	for line := range strings.Lines(c.runs[run]) {
		if !timeOf(line).Before(since) {
			text.WriteString(line)
		}
	}
	limit, err := strconv.Atoi(r.FormValue("limitBytes"))
	if err != nil {
		limit = text.Len()
	}
	fmt.Fprint(w, text.String()[:min(limit, text.Len())])
}

// status returns the container's states, as JSON fields.
func (c *container) status() string {
	stamp := func(at time.Time) string { return at.Format(time.RFC3339) }
	ended := func(run string) string {
		lines := strings.Split(strings.TrimSpace(run), "\n")
		return fmt.Sprintf(`"lastState":{"terminated":{"reason":%q,"exitCode":137,"startedAt":%q,"finishedAt":%q}}`,
			c.lastExit, stamp(timeOf(run)), stamp(timeOf(lines[len(lines)-1]).Add(time.Second)))
	}
	last := len(c.runs) - 1
	started := c.started
	if started.IsZero() {
		started = timeOf(c.runs[last])
	}
	running := fmt.Sprintf(`"restartCount":%d,"state":{"running":{"startedAt":%q}}`, last, stamp(started))
	switch {
	case c.isWaiting:
		return fmt.Sprintf(`"restartCount":%d,"state":{"waiting":{"reason":"CrashLoopBackOff"}},%s`, last, ended(c.runs[last]))
	case last > 0:
		return running + "," + ended(c.runs[last-1])
	default:
		return running
	}
}
