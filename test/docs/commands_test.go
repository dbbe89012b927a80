// Package docs follows each page of the manual as a reader would, in a fresh copy
// of the repository. It runs the commands of the sh blocks, and looks for each
// text block in what they gave.
package docs

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

var (
	// needsCluster marks a block that is only checked for its syntax, because it
	// calls a cluster, a provider, a registry or another server.
	needsCluster = regexp.MustCompile(`\b(kubectl|crictl|etcdctl|helm install|aws|gcloud|az|logcli|victoria-metrics|vmalert) |REGISTRY=`)
	// isLocal is a command that touches only its directory. Any other fails the test, so that none is run by accident.
	isLocal = regexp.MustCompile(`^(make (build|help)$|(bin/kubelog_exporter (analyze|rules)|echo|grep|promtool) )`)
	// isTestedElsewhere is a command that runs tests or benchmarks itself.
	isTestedElsewhere = regexp.MustCompile(`^(make (test|bench)|go test )`)
	// optionalProgram is one without which the page is skipped, outside CI.
	optionalProgram = regexp.MustCompile(`\b(jq|promtool|prometheus)\b`)
)

// servers are the commands that do not end. Each is given a loopback address, and is otherwise run as written.
var servers = []struct {
	command     *regexp.Regexp
	addressFlag string
	// paths must answer, and their answers count as the command's output.
	paths []string
}{
	{regexp.MustCompile(`^make run$`), "RUN_FLAGS=--web.listen-address=", []string{"/metrics", "/report"}},
	{regexp.MustCompile(`^bin/kubelog_exporter serve `), "--web.listen-address=", []string{"/metrics"}},
	{regexp.MustCompile(`^prometheus `), "--web.listen-address=", []string{"/-/ready"}},
}

func TestCommandsOfEveryPage(t *testing.T) {
	if _, err := os.Stat(harness.Root(t, ".git")); err != nil {
		t.Skip("the checkout is not a git repository")
	}
	pages, err := filepath.Glob(harness.Root(t, "docs", "*.md"))
	harness.Must(t, err)
	for _, page := range append(pages, harness.Root(t, "README.md"), harness.Root(t, "CONTRIBUTING.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) { follow(t, blocksOf(string(harness.ReadFile(t, page)))) })
	}
}

func follow(t *testing.T, blocks []block) {
	r := reader{dir: freshCopy(t)}
	var shown []block
	for _, b := range blocks {
		switch {
		case b.saveAs != "":
			harness.Must(t, os.WriteFile(filepath.Join(r.dir, b.saveAs), []byte(b.text), 0o600))
		case b.language == "text":
			shown = append(shown, b)
		case b.language == "sh" && needsCluster.MatchString(b.text):
			harness.Output(t, "bash", "-n", "-c", b.text)
		case b.language == "sh":
			for _, command := range b.commands() {
				r.run(t, command)
			}
		}
	}
	check := func() error { return r.hasSeen(shown) }
	if len(r.urls) == 0 {
		harness.Must(t, check())
		return
	}
	harness.Eventually(t, "the servers to give what the page shows", check)
}

// freshCopy has what a clone would have if every tracked file were committed.
func freshCopy(t *testing.T) string {
	const script = `cd "$1" && git ls-files -z | tar --create --null --files-from=- --ignore-failed-read | tar --extract --touch --directory="$2"`
	dir := t.TempDir()
	harness.Output(t, "bash", "-o", "pipefail", "-c", script, "copy", harness.Root(t), dir)
	return dir
}

// reader is someone who types in the commands of one page.
type reader struct {
	dir    string
	output string
	// urls are those of the servers that were started.
	urls []string
}

func (r *reader) run(t *testing.T, command string) {
	t.Log(command)
	if isTestedElsewhere.MatchString(command) {
		return
	}
	for _, program := range optionalProgram.FindAllString(command, -1) {
		harness.Program(t, program)
	}
	for _, server := range servers {
		if server.command.MatchString(command) {
			r.start(t, command+" "+server.addressFlag, server.paths)
			return
		}
	}
	if !isLocal.MatchString(command) {
		t.Fatal("this test does not know the command: add it to isLocal, servers or needsCluster")
	}
	result := harness.Run(t, r.shell(command))
	if result.ExitCode != 0 {
		t.Fatalf("exit status %d\n%s", result.ExitCode, result.Stderr)
	}
	r.output += result.Stdout
}

// start takes a command that lacks only its address.
func (r *reader) start(t *testing.T, command string, paths []string) {
	address := harness.FreeAddress(t)
	process := harness.Start(t, r.shell("exec "+command+address))
	// make passes SIGTERM on to the server. The harness's SIGKILL would leave that running.
	t.Cleanup(func() { process.Stop(t) })
	for _, path := range paths {
		url := "http://" + address + path
		process.Eventually(t, url, func() error {
			_, err := fetch(url)
			return err
		})
		r.urls = append(r.urls, url)
	}
}

func (r *reader) shell(command string) harness.Command {
	// The variables of a make that runs this test must not reach the page's make.
	return harness.Command{Path: "bash", Args: []string{"-o", "pipefail", "-c", command}, Dir: r.dir, Env: []string{"MAKEFLAGS="}}
}

func (r *reader) hasSeen(shown []block) error {
	output := r.output
	for _, url := range r.urls {
		body, err := fetch(url)
		if err != nil {
			return err
		}
		output += body
	}
	var errs []error
	for _, b := range shown {
		errs = append(errs, b.findIn(output))
	}
	return errors.Join(errs...)
}

func fetch(url string) (string, error) {
	response, err := harness.Get(url, nil)
	if err != nil {
		return "", err
	}
	return response.Body, response.Err()
}
