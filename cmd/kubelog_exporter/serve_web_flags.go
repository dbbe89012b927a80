package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"
	toolkit "github.com/prometheus/exporter-toolkit/web"

	"github.com/kubelogexporter/kubelog_exporter/internal/web"
)

// webFlags are shared by serve and demo.
type webFlags struct {
	toolkit       toolkit.FlagConfig
	telemetryPath string
	zeroFirstHold time.Duration
}

func (f *webFlags) register(clause *kingpin.CmdClause) {
	f.toolkit.WebListenAddresses = clause.Flag("web.listen-address", "Address to serve on. Repeatable.").Default(":10142").Strings()
	f.toolkit.WebConfigFile = clause.
		Flag("web.config.file", "File that turns on TLS or basic authentication, in the Prometheus exporter-toolkit's format.").
		PlaceHolder("FILE").String()
	f.toolkit.WebSystemdSocket = clause.Flag("web.systemd-socket", "Use systemd socket activation instead of an address.").Bool()
	clause.Flag("web.telemetry-path", "Path of the metrics.").Default("/metrics").StringVar(&f.telemetryPath)
	clause.Flag("web.zero-first-hold", "How long Prometheus is shown a new series as 0, so that increase() sees its first event. "+
		"Keep it above the scrape interval; 0 turns it off.").Default("60s").DurationVar(&f.zeroFirstHold)
}

func (f *webFlags) check() error {
	path := f.telemetryPath
	if !strings.HasPrefix(path, "/") || path == web.HealthyPath || path == web.ReadyPath {
		return fmt.Errorf("--web.telemetry-path=%s must start with / and not be the path of a probe", path)
	}
	if f.zeroFirstHold < 0 {
		return errors.New("--web.zero-first-hold must not be negative")
	}
	return nil
}
