package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/credential"
	"github.com/kubelogexporter/kubelog_exporter/internal/wording"
)

// loginTimeout replaces the time limit of a call once a login plugin has asked the user for something.
const loginTimeout = 5 * time.Minute

// longestMessage is in bytes.
const longestMessage = 1000

var errTimeout = errors.New("no answer")

// kubectl runs the user's own kubectl, so that every way of logging in works.
type kubectl struct {
	path    string
	flags   []string
	timeout time.Duration
	// terminal is nil for calls that run side by side.
	terminal *Terminal
}

func newKubectl(options Options) (kubectl, error) {
	path, err := exec.LookPath("kubectl")
	if err != nil {
		return kubectl{}, errors.New("kubectl is not on PATH: install it, or " + analyzeOnNode)
	}
	k := kubectl{path: path, timeout: options.Timeout}
	if options.Kubeconfig != "" {
		k.flags = append(k.flags, "--kubeconfig="+options.Kubeconfig)
	}
	if options.Context != "" {
		k.flags = append(k.flags, "--context="+options.Context)
	}
	return k, nil
}

// run returns errTimeout, or else an error that is the last line that kubectl printed.
// The time limit is kept here because --request-timeout stops kubectl from using a pod's own credentials.
func (k kubectl) run(ctx context.Context, stdout io.Writer, args ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := time.AfterFunc(k.timeout, func() { cancel(fmt.Errorf("%w in %s", errTimeout, k.timeout)) })
	defer limit.Stop()

	stderr := &lastWords{}
	cmd := exec.CommandContext(ctx, k.path, slices.Concat(args, k.flags)...)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	if k.terminal != nil {
		cmd.Stdin = k.terminal.In
		cmd.Stderr = io.MultiWriter(stderr, prompts{out: k.terminal.Out, limit: limit})
	}
	// A login plugin may outlive kubectl, and hold its output open.
	cmd.WaitDelay = time.Second

	err := cmd.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case stderr.line() == "":
		return err
	default:
		return errors.New(wording.Printable(credential.MaskString(stderr.line()), longestMessage))
	}
}

// lastWords keeps the end of what is written to it.
type lastWords struct{ text []byte }

func (w *lastWords) Write(p []byte) (int, error) {
	w.text = append(w.text, p...)
	w.text = w.text[max(0, len(w.text)-longestMessage):]
	return len(p), nil
}

func (w *lastWords) line() string {
	text := strings.TrimSpace(string(w.text))
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// kubectlsOwn matches kubectl's log records and errors, as opposed to a login plugin's questions.
var kubectlsOwn = regexp.MustCompile(`^([IWE]\d{4} |[Ee]rror|Warning: |The connection to the server|Unable to connect)`)

// prompts shows what a login plugin says, and gives the user time to answer.
type prompts struct {
	out   io.Writer
	limit *time.Timer
}

func (p prompts) Write(text []byte) (int, error) {
	if kubectlsOwn.Match(text) {
		return len(text), nil
	}
	p.limit.Reset(loginTimeout)
	return p.out.Write(text)
}
