package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
	"github.com/prometheus/common/version"
	toolkit "github.com/prometheus/exporter-toolkit/web"
	sloggokit "github.com/tjhop/slog-gokit"

	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/web"
)

// serverFlags are shared by serve and demo.
type serverFlags struct {
	toolkit             toolkit.FlagConfig
	telemetryPath       string
	zeroFirstHold       time.Duration
	logLevel, logFormat string
}

func addServerFlags(clause *kingpin.CmdClause) *serverFlags {
	var f serverFlags
	f.toolkit.WebListenAddresses = clause.Flag("web.listen-address", "Address to serve on. Repeatable.").Default(":10142").Strings()
	f.toolkit.WebConfigFile = clause.Flag("web.config.file", "File that turns on TLS or basic authentication, in the Prometheus exporter-toolkit's format.").
		PlaceHolder("FILE").String()
	f.toolkit.WebSystemdSocket = clause.Flag("web.systemd-socket", "Use systemd socket activation instead of an address.").Bool()
	clause.Flag("web.telemetry-path", "Path of the metrics.").Default("/metrics").StringVar(&f.telemetryPath)
	clause.Flag("web.zero-first-hold", "How long Prometheus is shown a new series as 0, so that increase() sees its first event. "+
		"Keep it above the scrape interval; 0 turns it off.").Default("60s").DurationVar(&f.zeroFirstHold)
	clause.Flag("log.level", "Least severity of the exporter's own log: debug, info, warn or error.").
		Default("info").EnumVar(&f.logLevel, "debug", "info", "warn", "error")
	clause.Flag("log.format", "Format of the exporter's own log: logfmt or json.").Default("logfmt").EnumVar(&f.logFormat, "logfmt", "json")
	return &f
}

func (f *serverFlags) check() error {
	if path := f.telemetryPath; !strings.HasPrefix(path, "/") || path == web.HealthyPath || path == web.ReadyPath {
		return fmt.Errorf("--web.telemetry-path=%s must start with / and not be the path of a probe", path)
	}
	if f.zeroFirstHold < 0 {
		return errors.New("--web.zero-first-hold must not be negative")
	}
	return nil
}

// loggers returns one logger in two forms: the toolkit wants slog's, which adds its own time.
func (f *serverFlags) loggers(w io.Writer) (log.Logger, *slog.Logger) {
	base := log.NewLogfmtLogger(log.NewSyncWriter(w))
	if f.logFormat == "json" {
		base = log.NewJSONLogger(log.NewSyncWriter(w))
	}
	var least slog.Level
	_ = least.UnmarshalText([]byte(f.logLevel)) // The flag takes only its four names.
	filtered := level.NewFilter(base, level.Allow(level.ParseDefault(f.logLevel, level.InfoValue())))
	return log.With(filtered, "time", log.DefaultTimestampUTC), slog.New(sloggokit.NewGoKitHandler(base, least))
}

// memoryLimit makes the garbage collector work harder before the process outgrows 64 MiB.
const memoryLimit = 36 << 20

// serve runs until a signal or a failure. report is a page for /report, or nil.
func (f *serverFlags) serve(ctx context.Context, std streams, config serve.Config, report []byte) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	// One core is plenty, costs least while idle, and is all that a flood can then take from etcd.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	logger, slogger := f.loggers(std.err)
	if err := toolkit.Validate(*f.toolkit.WebConfigFile); err != nil {
		return fmt.Errorf("--web.config.file=%s: %w", *f.toolkit.WebConfigFile, err)
	}
	config.Logger = logger
	p, err := serve.Open(config)
	if err != nil {
		return err
	}
	handler, err := web.NewHandler(web.Config{
		Collector: config.Collector, TelemetryPath: f.telemetryPath, ZeroFirstHold: f.zeroFirstHold,
		Ready: p.Ready, Report: report, Logger: slogger,
	})
	if err != nil {
		return err
	}
	_ = level.Info(logger).Log("msg", "Starting "+program, "version", version.Version, "revision", version.GetRevision())

	// The last checkpoint says that nothing was served after it, so reading stops after serving does.
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	read := make(chan error, 1)
	go func() { read <- p.Run(reading) }()
	if p.Ready() {
		// A short log is served whole from the first scrape.
		select {
		case <-p.CaughtUp():
		case <-time.After(time.Second / 2):
		}
	}
	if err = web.Serve(ctx, handler, &f.toolkit, slogger); err != nil {
		err = fmt.Errorf("cannot serve: %w; check --web.listen-address", err)
	}
	stopReading()
	if saveErr := <-read; saveErr != nil {
		_ = level.Error(logger).Log("msg", "Cannot save the last checkpoint", "err", saveErr)
	}
	return err
}
