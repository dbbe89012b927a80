package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/internal/metrics"
	"github.com/kubelogexporter/kubelog_exporter/internal/tailer"
	"github.com/kubelogexporter/kubelog_exporter/internal/web"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

type serveFlags struct {
	podsDir    string
	podsDirSet bool
	files      []string
	start      string
	exporter   exporter
}

func newServeCommand(app *kingpin.Application) command {
	clause := app.Command("serve", "Follow logs and serve metrics. This is the default command.").Default()
	var f serveFlags
	clause.Flag("source.pods-dir", "The kubelet's pod log directory. It is not searched if --source.file is given without it.").
		Default("/var/log/pods").IsSetByUser(&f.podsDirSet).StringVar(&f.podsDir)
	clause.Flag("source.file", "A log to follow: a path, a glob, or - for standard input. COMPONENT is kube-apiserver, etcd, "+
		"kube-controller-manager, kube-scheduler or audit, and by default comes from the path or the content. Repeatable.").
		PlaceHolder("[COMPONENT=]PATH").StringsVar(&f.files)
	clause.Flag("source.start", "Where to begin a log that is there at start-up and has no saved position: auto, beginning or end. "+
		"auto reads named files from the beginning and pod logs from the end.").
		Default(string(tailer.StartAuto)).
		EnumVar(&f.start, string(tailer.StartAuto), string(tailer.StartBeginning), string(tailer.StartEnd))
	f.exporter.timezone.register(clause)
	clause.Flag("state.dir", "Directory for the checkpoint, which carries counts and positions across restarts.").
		PlaceHolder("DIR").StringVar(&f.exporter.stateDir)
	clause.Flag("limits.series", "Most series per metric. Past it, labels that come from the log become other.").
		Default(fmt.Sprint(metrics.DefaultSeriesLimit)).IntVar(&f.exporter.counting.MaxSeries)
	clause.Flag("limits.clients", "Most distinct values of the client label.").
		Default(fmt.Sprint(metrics.DefaultClientLimit)).IntVar(&f.exporter.counting.MaxClients)
	f.exporter.rules = addRulesFlag(clause)
	addUserNamesFlag(clause, &f.exporter.counting.AuditUserNames)
	clause.Flag("web.enable-report", "Serve the incident report of the followed logs at /report?since=1h&until=&output=html|json|text. "+
		"It quotes log lines, which can name users and objects.").BoolVar(&f.exporter.enableReport)
	f.exporter.registerFlags(clause)
	return command{clause: clause, run: f.run}
}

func addUserNamesFlag(clause *kingpin.CmdClause, target *bool) {
	clause.Flag("audit.user-names", "Show the names of people in the user label of the audit metrics. Without it they are all external.").
		BoolVar(target)
}

func (f *serveFlags) run(ctx context.Context, std streams) error {
	if err := f.prepare(); err != nil {
		return exitError{code: statusUsage, err: err}
	}
	f.exporter.sources.Stdin = std.in
	return f.exporter.run(ctx, std)
}

// prepare checks the flags, and completes the exporter from them.
func (f *serveFlags) prepare() error {
	if f.exporter.counting.MaxSeries < 1 || f.exporter.counting.MaxClients < 1 {
		return errors.New("--limits.series and --limits.clients must be at least 1")
	}
	if f.exporter.enableReport && f.exporter.web.telemetryPath == web.ReportPath {
		return fmt.Errorf("--web.telemetry-path=%s is the path of --web.enable-report", web.ReportPath)
	}
	sources, err := f.sources()
	if err != nil {
		return err
	}
	f.exporter.sources = sources
	return f.exporter.web.check()
}

func (f *serveFlags) sources() (tailer.Config, error) {
	config := tailer.Config{Start: tailer.Start(f.start)}
	if f.podsDirSet || len(f.files) == 0 {
		config.PodsDir = f.podsDir
	}
	if config.PodsDir == "" && len(f.files) == 0 {
		return config, errors.New("nothing to follow: give --source.pods-dir or --source.file")
	}
	for _, value := range f.files {
		file, err := parseSourceFile(value)
		if err != nil {
			return config, fmt.Errorf("--source.file=%s: %w", value, err)
		}
		config.Files = append(config.Files, file)
	}
	return config, nil
}

// parseSourceFile takes an equals sign after a slash as part of the path.
func parseSourceFile(value string) (tailer.NamedFile, error) {
	file := tailer.NamedFile{Pattern: value}
	name, path, found := strings.Cut(value, "=")
	if found && !strings.Contains(name, "/") {
		component := identity.OfLabel(name)
		if component == parser.UnknownComponent {
			component = identity.OfLabel("kube-" + name)
		}
		if component == parser.UnknownComponent {
			return file, fmt.Errorf("%q is not kube-apiserver, etcd, kube-controller-manager, kube-scheduler or audit; "+
				"if it is part of the file's name, start the path with ./", name)
		}
		file = tailer.NamedFile{Label: string(component), Pattern: path}
	}
	if file.Pattern == "" {
		return file, errors.New("the path is empty")
	}
	_, err := filepath.Match(file.Pattern, "")
	return file, err
}
