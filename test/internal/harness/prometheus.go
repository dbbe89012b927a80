package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/common/model"
)

// PrometheusOptions configures a server. The zero value is an empty one that scrapes nothing.
type PrometheusOptions struct {
	Config  string // the text of prometheus.yml
	DataDir string // an existing database, backfilled blocks for example
	Args    []string
}

// Prometheus is a real server; see Program for which one.
type Prometheus struct {
	*Process
	URL string
}

// StartPrometheus starts a server and waits until it answers queries.
func StartPrometheus(t testing.TB, options PrometheusOptions) *Prometheus {
	t.Helper()
	process := Start(t, Command{Path: Program(t, "prometheus"), Args: append([]string{
		"--config.file=" + TempFile(t, "prometheus.yml", options.Config),
		"--storage.tsdb.path=" + cmp.Or(options.DataDir, t.TempDir()),
		"--storage.tsdb.retention.time=100y", // Backfilled samples may be old.
		"--web.listen-address=127.0.0.1:0",
	}, options.Args...)})
	p := &Prometheus{process, "http://" + process.WaitForOutput(t, listeningOn)[1]}
	p.Eventually(t, "Prometheus to be ready", func() error { return getOK(p.URL + "/-/ready") })
	return p
}

// Query evaluates an expression that gives a vector, now.
func (p *Prometheus) Query(t testing.TB, expression string) Metrics {
	t.Helper()
	return p.QueryAt(t, expression, time.Now())
}

// QueryAt evaluates an expression that gives a vector.
func (p *Prometheus) QueryAt(t testing.TB, expression string, at time.Time) Metrics {
	t.Helper()
	parameters := url.Values{"query": {expression}, "time": {apiTime(at)}}
	return Metrics(PrometheusAPI[queryData[model.Vector]](t, p, "query", parameters).Result)
}

// QueryRange evaluates an expression at every step from start to end.
func (p *Prometheus) QueryRange(t testing.TB, expression string, start, end time.Time, step time.Duration) model.Matrix {
	t.Helper()
	parameters := url.Values{
		"query": {expression},
		"start": {apiTime(start)},
		"end":   {apiTime(end)},
		"step":  {strconv.FormatFloat(step.Seconds(), 'f', -1, 64)},
	}
	return PrometheusAPI[queryData[model.Matrix]](t, p, "query_range", parameters).Result
}

// WaitForQuery evaluates an expression until the series of its result add up to want.
func (p *Prometheus) WaitForQuery(t testing.TB, expression string, want float64) {
	t.Helper()
	p.Eventually(t, expression, func() error {
		t.Helper()
		return p.Query(t, expression).Expect("", nil, want)
	})
}

// PrometheusAPI returns the data of /api/v1/ENDPOINT.
func PrometheusAPI[Data any](t testing.TB, p *Prometheus, endpoint string, parameters url.Values) Data {
	t.Helper()
	response, err := Get(p.URL+"/api/v1/"+endpoint+"?"+parameters.Encode(), nil)
	Must(t, err)
	var envelope struct{ Data Data }
	if err := cmp.Or(response.Err(), json.Unmarshal([]byte(response.Body), &envelope)); err != nil {
		t.Fatalf("%s %v: %v", endpoint, parameters, err)
	}
	return envelope.Data
}

type queryData[Result model.Vector | model.Matrix] struct{ Result Result }

func apiTime(at time.Time) string {
	return fmt.Sprintf("%.3f", float64(at.UnixMilli())/1000)
}
