package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/alecthomas/kingpin/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/demo"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/internal/web"
)

func newDemoCommand(app *kingpin.Application) command {
	clause := app.Command("demo", "Replay a recorded incident through the real tailer, in a loop, and serve its metrics and its report.")
	e := &exporter{}
	e.registerFlags(clause)
	return command{clause: clause, run: func(ctx context.Context, std streams) error { return runDemo(ctx, e, std) }}
}

func runDemo(ctx context.Context, e *exporter, std streams) error {
	if err := e.web.check(); err != nil {
		return exitError{code: statusUsage, err: err}
	}
	podsDir, err := os.MkdirTemp("", program+"-demo-")
	if err != nil {
		return fmt.Errorf("cannot make a directory for the demo's logs: %w; set TMPDIR to a writable one", err)
	}
	defer os.RemoveAll(podsDir)
	recorded, err := demoReport(ctx)
	if err != nil {
		return err
	}
	replay, err := demo.New(podsDir)
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	replayed := make(chan error, 1)
	go func() {
		defer stop()
		replayed <- replay.Run(ctx)
	}()
	printDemoAddresses(std.out, &e.web)
	e.fixedReport = recorded
	e.sources = tailer.Config{PodsDir: podsDir, Start: tailer.StartBeginning}
	err = e.run(ctx, std)
	stop()
	return errors.Join(err, <-replayed)
}

// printDemoAddresses leaves an address that it cannot know to the log.
func printDemoAddresses(w io.Writer, flags *webFlags) {
	address := (*flags.toolkit.WebListenAddresses)[0]
	host, port, err := net.SplitHostPort(address)
	if err != nil || port == "0" || *flags.toolkit.WebConfigFile != "" || *flags.toolkit.WebSystemdSocket {
		return
	}
	// A busy port is another program's, and serving will say so.
	trial, err := net.Listen("tcp", address)
	if err != nil {
		return
	}
	trial.Close()
	if host == "" {
		host = "localhost"
	}
	base := "http://" + net.JoinHostPort(host, port)
	fmt.Fprintf(w, "Replaying an incident, about once a minute. Stop with Ctrl-C.\n  Metrics: %s%s\n  Report:  %s%s\n",
		base, flags.telemetryPath, base, web.ReportPath)
}

func demoReport(ctx context.Context) (*report.Report, error) {
	options := analyze.Options{Input: input.Options{Paths: []string{input.StdinPath}, Stdin: demo.Archive()}, Excerpts: true}
	result := analyze.Run(ctx, options, func() analyze.Outputs { return analyze.Outputs{Report: report.NewBuilder()} })
	if result.Findings == nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot read the demo's logs: %v", result.Problems))
	}
	return result.Findings, nil
}
