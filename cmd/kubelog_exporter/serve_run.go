package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
	"github.com/prometheus/common/version"
	toolkit "github.com/prometheus/exporter-toolkit/web"

	"github.com/kubelogexporter/kubelog_exporter/collector"
	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
	"github.com/kubelogexporter/kubelog_exporter/internal/report"
	"github.com/kubelogexporter/kubelog_exporter/internal/serve"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/internal/web"
)

// exporter follows logs and serves their metrics, for both serve and demo.
type exporter struct {
	web      webFlags
	log      logFlags
	sources  tailer.Config
	counting collector.Options
	// rules is nil for the demo.
	rules        *ruleFiles
	stateDir     string
	timezone     timezoneFlag
	enableReport bool
	// fixedReport is the demo's.
	fixedReport *report.Report
}

func (e *exporter) registerFlags(clause *kingpin.CmdClause) {
	e.web.register(clause)
	e.log.register(clause)
}

// run returns after a signal or a failure.
func (e *exporter) run(ctx context.Context, std streams) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The exporter must outlive the reader of its own log.
	signal.Ignore(syscall.SIGPIPE)
	usual := resourcesFor(e.counting.MaxSeries)
	usual.apply()

	logger, slogger := e.log.loggers(std.err)
	if err := toolkit.Validate(*e.web.toolkit.WebConfigFile); err != nil {
		return fmt.Errorf("--web.config.file=%s: %w", *e.web.toolkit.WebConfigFile, err)
	}
	rules, err := e.loadRules(logger)
	if err != nil {
		return err
	}
	collectGarbageSooner()
	pipeline, err := serve.Open(serve.Config{
		Tailer:   e.sources,
		Timezone: e.timezone.location,
		Counting: e.counting,
		Rules:    rules,
		StateDir: e.stateDir,
		Logger:   logger,
	})
	if err != nil {
		return err
	}
	endpoints := web.Config{
		Pipeline:      pipeline,
		TelemetryPath: e.web.telemetryPath,
		ZeroFirstHold: e.web.zeroFirstHold,
		FixedReport:   e.fixedReport,
		RuleFiles:     rules.Patterns,
		Logger:        slogger,
	}
	if e.timezone.location != nil {
		endpoints.AnalyzeFlags = []string{"--timezone=" + e.timezone.String()}
	}
	if e.enableReport {
		endpoints.LiveReport = usual.extendedDuring(pipeline.Report)
	}
	_ = level.Info(logger).Log("msg", "Starting "+program, "version", version.Version, "revision", version.GetRevision())

	// The last checkpoint says that nothing was served after it, so reading stops after serving does.
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	lastSave := make(chan error, 1)
	go func() { lastSave <- pipeline.Run(reading) }()
	waitForShortLogs(pipeline)
	serveErr := web.Serve(ctx, web.NewHandler(endpoints), &e.web.toolkit, slogger)
	stopReading()
	if err := <-lastSave; err != nil {
		_ = level.Error(logger).Log("msg", "Cannot save the last checkpoint", "err", err)
	}
	if serveErr != nil {
		return fmt.Errorf("cannot serve: %w; check --web.listen-address", serveErr)
	}
	return nil
}

// loadRules also makes SIGHUP reload them. It leaves that signal to end the demo when its terminal closes.
func (e *exporter) loadRules(logger log.Logger) (serve.RulesConfig, error) {
	if e.rules == nil {
		return serve.RulesConfig{}, nil
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	rules, err := catalog.Load(e.rules.patterns...)
	if err != nil {
		return serve.RulesConfig{}, exitError{code: statusUsage, err: err}
	}
	for _, pattern := range e.rules.unmatched() {
		_ = level.Warn(logger).Log("msg", "No rule file matches yet; still looking", "pattern", pattern)
	}
	return serve.RulesConfig{Patterns: e.rules.patterns, Catalog: rules, Reload: hangups}, nil
}

// waitForShortLogs lets the first scrape of a first start have all of a short log.
func waitForShortLogs(pipeline *serve.Pipeline) {
	if !pipeline.Ready() {
		return
	}
	select {
	case <-pipeline.CaughtUp():
	case <-time.After(time.Second / 2):
	}
}
