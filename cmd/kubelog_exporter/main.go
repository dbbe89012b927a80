// Command kubelog_exporter turns the logs of a Kubernetes control plane into
// Prometheus metrics and incident reports.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/version"
)

const program = "kubelog_exporter"

// Exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

type streams struct {
	in       io.Reader
	out, err io.Writer
}

// command is a subcommand, whose flags are bound to what run closes over.
type command struct {
	clause *kingpin.CmdClause
	run    func(ctx context.Context, std streams) error
}

// exitError ends the program with a status of its own, and silently if err is nil.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }
func (e exitError) Unwrap() error { return e.err }

func main() {
	// A plain `go build` or `go install` sets no version.
	if info, ok := debug.ReadBuildInfo(); ok && version.Version == "" {
		version.Version = info.Main.Version
	}
	os.Exit(run(context.Background(), argumentsOf(os.Args), streams{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

func newApplication() (*kingpin.Application, []command) {
	app := kingpin.New(program, "Prometheus metrics and incident reports from the logs of a Kubernetes control plane.")
	app.Version(version.Print(program))
	app.HelpFlag.Short('h')
	commands := []command{newServeCommand(app), newAnalyzeCommand(app), newDemoCommand(app)}
	return app, append(commands, newRulesCommands(app)...)
}

// run returns the exit status.
func run(ctx context.Context, args []string, std streams) int {
	app, commands := newApplication()
	// kingpin asks to exit after --help and --version.
	helped := false
	app.UsageWriter(std.out).ErrorWriter(std.err).Terminate(func(int) { helped = true })
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		// Show the flags of every command, since serve needs no naming.
		app.UsageTemplate(kingpin.LongHelpTemplate)
	}
	// kingpin would take a lone dash for an empty value.
	if at := slices.Index(args, "-"); at > 0 && args[at-1] == "--source.file" {
		args = slices.Concat(args[:at-1], []string{"--source.file=-"}, args[at+1:])
	}
	// kingpin would take the start of a command's name for an argument of serve.
	if len(args) == 2 && args[0] == "--completion-bash" && !strings.HasPrefix(args[1], "-") {
		args = args[:1]
	}
	if slices.Equal(args, []string{"--help-man"}) {
		return statusOf(writeManPage(app), std.err)
	}
	chosen, err := app.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		err = exitError{code: statusUsage, err: fmt.Errorf("%w; see --help", withFlagName(args, err))}
	}
	for _, c := range commands {
		if err == nil && c.clause.FullCommand() == chosen {
			err = c.run(ctx, std)
		}
	}
	return statusOf(err, std.err)
}

// statusOf prints an error, and returns its exit status.
func statusOf(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	exit, hasStatus := errors.AsType[exitError](err)
	if !hasStatus {
		exit = exitError{code: statusFailed, err: err}
	}
	if exit.err != nil {
		fmt.Fprintf(stderr, "%s: %v\n", program, exit.err)
	}
	return exit.code
}

// withFlagName adds the flag to an error about its value, which kingpin leaves out.
func withFlagName(args []string, err error) error {
	app, _ := newApplication()
	parsed, _ := app.ParseContext(args)
	if parsed == nil {
		return err
	}
	for _, element := range parsed.Elements {
		if flag, ok := element.Clause.(*kingpin.FlagClause); ok && element.Value != nil {
			if setErr := flag.Model().Value.Set(*element.Value); setErr != nil {
				return fmt.Errorf("--%s: %w", flag.Model().Name, setErr)
			}
		}
	}
	return err
}
