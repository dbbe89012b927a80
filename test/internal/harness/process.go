package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Command describes a program to start.
type Command struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // added to the test's own environment
	Stdin io.Reader
	// Tee also receives the output of a process from Start, a PodLog for example.
	Tee io.Writer
	// User, which needs root, runs the program as someone else.
	User *syscall.Credential
}

func (c Command) cmd() *exec.Cmd {
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin = c.Stdin
	// A test binary that times out runs no cleanups, and must leave no servers.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Credential: c.User}
	// Do not wait for a Stdin that never ends once the process has.
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// Result is what a finished program left.
type Result struct {
	Stdout, Stderr string
	ExitCode       int // -1 if a signal ended it
}

// Run runs a program to its end, whatever its exit status.
func Run(t testing.TB, c Command) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.cmd()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs a program that must succeed, and returns its standard output.
func Output(t testing.TB, path string, args ...string) string {
	t.Helper()
	result := Run(t, Command{Path: path, Args: args})
	if result.ExitCode != 0 {
		t.Fatalf("%s %s: exit status %d\n%s%s", path, strings.Join(args, " "), result.ExitCode, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Process is a program running in the background.
type Process struct {
	// OutputPath is the file that holds its standard output and error.
	OutputPath string

	cmd    *exec.Cmd
	exited chan struct{}
}

// Start starts a program. It is killed when the test ends, and the end of its
// output is logged if the test failed.
func Start(t testing.TB, c Command) *Process {
	t.Helper()
	p := &Process{OutputPath: filepath.Join(t.TempDir(), "output.log"), cmd: c.cmd(), exited: make(chan struct{})}
	file, err := os.Create(p.OutputPath)
	Must(t, err)
	var output io.Writer = file
	if c.Tee != nil {
		output = io.MultiWriter(file, c.Tee)
	}
	p.cmd.Stdout, p.cmd.Stderr = output, output
	if err := p.cmd.Start(); err != nil {
		t.Fatal(errors.Join(err, file.Close()))
	}
	go func() {
		defer close(p.exited)
		defer file.Close()
		_ = p.cmd.Wait() // Wait reports the exit status.
	}()
	t.Cleanup(func() {
		p.Kill(t)
		if t.Failed() {
			output := p.Output(t)
			t.Logf("the output of %s ends:\n%s", p, output[max(0, len(output)-4096):])
		}
	})
	return p
}

func (p *Process) String() string {
	return fmt.Sprintf("%s (pid %d)", filepath.Base(p.cmd.Path), p.Pid())
}

// Pid returns the process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Output returns what the process has written so far.
func (p *Process) Output(t testing.TB) string {
	t.Helper()
	return string(ReadFile(t, p.OutputPath))
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Signal sends a signal to a process that must still be running.
func (p *Process) Signal(t testing.TB, signal syscall.Signal) {
	t.Helper()
	Must(t, p.cmd.Process.Signal(signal))
}

// Pause sends SIGSTOP and waits until it has taken effect. SIGCONT undoes it.
func (p *Process) Pause(t testing.TB) {
	t.Helper()
	p.Signal(t, syscall.SIGSTOP)
	p.Eventually(t, "the process to stop", func() error {
		threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", p.Pid()))
		for _, thread := range threads {
			if status, err := os.ReadFile(thread); err == nil && !bytes.Contains(status, []byte("State:\tT")) {
				return errors.New("a thread is still running")
			}
		}
		return err
	})
}

// Wait waits for the process to end and returns its exit status, -1 after a signal.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		t.Fatalf("%s is still running after %s", p, Patience)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends SIGTERM and returns the exit status.
func (p *Process) Stop(t testing.TB) int {
	t.Helper()
	p.Signal(t, syscall.SIGTERM)
	return p.Wait(t)
}

// Kill ends the process with SIGKILL, even a paused one, unless it has ended.
func (p *Process) Kill(t testing.TB) {
	t.Helper()
	if err := p.cmd.Process.Kill(); !errors.Is(err, os.ErrProcessDone) {
		Must(t, err)
	}
	p.Wait(t)
}

// Eventually is the package's Eventually, but gives up at once if the process ends.
func (p *Process) Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	Eventually(t, what, func() error {
		t.Helper()
		exited := p.Exited()
		err := check()
		if err != nil && exited {
			t.Fatalf("%s ended with %s while waiting for %s: %v", p, p.cmd.ProcessState, what, err)
		}
		return err
	})
}

// WaitForOutput waits until the output matches a regular expression, and
// returns the match and its groups.
func (p *Process) WaitForOutput(t testing.TB, pattern string) []string {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	p.Eventually(t, "output matching "+pattern, func() error {
		match = expression.FindStringSubmatch(p.Output(t))
		if match == nil {
			return errors.New("no match")
		}
		return nil
	})
	return match
}
