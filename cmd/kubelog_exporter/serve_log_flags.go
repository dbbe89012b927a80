package main

import (
	"io"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
	sloggokit "github.com/tjhop/slog-gokit"
)

// logFlags are shared by serve and demo.
type logFlags struct {
	level  string
	format string
}

func (f *logFlags) register(clause *kingpin.CmdClause) {
	clause.Flag("log.level", "Least severity of the exporter's own log: debug, info, warn or error.").
		Default("info").EnumVar(&f.level, "debug", "info", "warn", "error")
	clause.Flag("log.format", "Format of the exporter's own log: logfmt or json.").Default("logfmt").EnumVar(&f.format, "logfmt", "json")
}

// loggers returns one logger in two forms: the toolkit wants slog's, which adds its own time.
func (f *logFlags) loggers(w io.Writer) (log.Logger, *slog.Logger) {
	base := log.NewLogfmtLogger(log.NewSyncWriter(w))
	if f.format == "json" {
		base = log.NewJSONLogger(log.NewSyncWriter(w))
	}
	var least slog.Level
	_ = least.UnmarshalText([]byte(f.level)) // The flag takes only its four names.
	filtered := level.NewFilter(base, level.Allow(level.ParseDefault(f.level, level.InfoValue())))
	return log.With(filtered, "time", log.DefaultTimestampUTC), slog.New(sloggokit.NewGoKitHandler(base, least))
}
