package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/analyze"
	"github.com/kubelogexporter/kubelog_exporter/internal/cluster"
	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
)

// defaultClusterWindow is how far back --cluster looks without --since.
const defaultClusterWindow = time.Hour

// clusterFlags are those of analyze that fetch logs.
type clusterFlags struct {
	enabled             bool
	context, kubeconfig string
	save                string
	timeout             time.Duration
}

func addClusterFlags(clause *kingpin.CmdClause) *clusterFlags {
	c := &clusterFlags{}
	clause.Flag("cluster", "Fetch the control plane's logs through kubectl, for the last hour unless --since is given.").BoolVar(&c.enabled)
	clause.Flag("context", "The kubeconfig context for --cluster.").PlaceHolder("NAME").StringVar(&c.context)
	clause.Flag("kubeconfig", "The kubeconfig file for --cluster.").PlaceHolder("FILE").StringVar(&c.kubeconfig)
	clause.Flag("save", "Also keep what --cluster fetched, unmasked, as a .tar.gz that analyze reads.").PlaceHolder("FILE").StringVar(&c.save)
	clause.Flag("request-timeout", "How long --cluster waits for each log.").Default("30s").DurationVar(&c.timeout)
	return c
}

func (c *clusterFlags) check(options analyze.Options) error {
	switch {
	case !c.enabled && c.context+c.kubeconfig+c.save != "":
		return errors.New("--context, --kubeconfig and --save work only with --cluster")
	case c.timeout <= 0:
		return errors.New("--request-timeout must be more than 0")
	case c.save == input.StdinPath:
		return errors.New("--save needs a file, since the report goes to standard output")
	case c.enabled && len(options.Manifests) > 0:
		return errors.New("a saved bundle needs no cluster: read it with `kubelog_exporter analyze FILE` or `kubectl kubelog analyze FILE`")
	default:
		return nil
	}
}

// fetch adds the cluster's bundle to the options. The bundle must be closed.
func (c *clusterFlags) fetch(ctx context.Context, std streams, options *analyze.Options) (cluster.Bundle, error) {
	request := cluster.Options{
		Context:    c.context,
		Kubeconfig: c.kubeconfig,
		Since:      startOfFetch(options.Window, time.Now()),
		Until:      options.Window.Until,
		Timeout:    c.timeout,
	}
	if isTerminal(std.err) {
		request.Terminal = &cluster.Terminal{Out: std.err}
		if !isPiped(std.in) {
			request.Terminal.In = std.in
		}
		request.Progress = func(done, total int) {
			fmt.Fprintf(std.err, "%sFetching logs: %d of %d containers", eraseLine, done, total)
		}
		defer fmt.Fprint(std.err, eraseLine)
	}
	bundle, err := cluster.Fetch(ctx, request)
	if err != nil {
		return bundle, err
	}

	// Under the name of its saved copy, that copy gives the same report later.
	options.AddBundle(cmp.Or(c.save, "cluster"), bundle)
	return bundle, nil
}

func startOfFetch(window facts.Window, now time.Time) time.Time {
	switch {
	case !window.Since.IsZero():
		return window.Since
	case !window.Until.IsZero() && window.Until.Before(now):
		return window.Until.Add(-defaultClusterWindow)
	default:
		return now.Add(-defaultClusterWindow)
	}
}

// keep writes the file of --save, for its owner alone.
func (c *clusterFlags) keep(bundle cluster.Bundle) error {
	if c.save == "" {
		return nil
	}
	file, err := os.OpenFile(c.save, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	if err := errors.Join(bundle.CopyTo(file), file.Close()); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}

// tellUnfetched names the logs that metrics leave out, as a report does itself.
func tellUnfetched(stderr io.Writer, manifests []cluster.Manifest) {
	for _, manifest := range manifests {
		for _, container := range manifest.Containers {
			if !container.IsWhole() {
				tell(stderr, "the log of %s on %s could not be fetched whole", container.Component, container.Node)
			}
		}
	}
}
