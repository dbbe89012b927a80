package compat

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"

	"github.com/kubelogexporter/kubelog_exporter/test/internal/harness"
)

func TestCommandsAndFlagsStay(t *testing.T) {
	t.Parallel()
	commandLine := regexp.MustCompile(`^([a-z]+(?: [a-z]+)*)(?: \[| <|$)`)
	flagLine := regexp.MustCompile(`^ {2,6}(?:(-\w), )?--(?:\[no-\])?([\w.-]+)`)
	help := harness.Output(t, harness.ExporterPath(t), "--help-long")
	_, commands, _ := strings.Cut(help, "\nCommands:\n")

	var names []string
	command := "kubelog_exporter"
	for line := range strings.SplitSeq(help, "\n") {
		if match := commandLine.FindStringSubmatch(line); match != nil && strings.Contains(commands, line) {
			command = match[1]
			names = append(names, command)
		}
		if match := flagLine.FindStringSubmatch(line); match != nil {
			names = append(names, command+" --"+match[2])
			if match[1] != "" {
				names = append(names, command+" "+match[1])
			}
		}
	}
	keepsNames(t, "flags.txt", names)
}

// The routes are those that the landing page links to, and that answer.
func TestRoutesStay(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`<a href="(/[^"?]*)`)
	servers := map[string]*harness.Exporter{
		"serve": harness.StartExporter(t, "serve", "--source.pods-dir="+podsDir),
		"demo":  harness.StartExporter(t, "demo"),
	}
	var routes []string
	for command, exporter := range servers {
		landingPage := get(t, exporter.URL("/"))
		for _, match := range link.FindAllStringSubmatch(landingPage, -1) {
			get(t, exporter.URL(match[1]))
			routes = append(routes, command+" "+match[1])
		}
	}
	keepsNames(t, "routes.txt", routes)
}

// A metric's labels are compared as a whole, because one more label breaks queries too.
func TestMetricsKeepTheirTypesAndLabels(t *testing.T) {
	t.Parallel()
	exporter := serveLogs(t, podsDir)
	textParser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := textParser.TextToMetricFamilies(strings.NewReader(get(t, exporter.URL("/metrics"))))
	harness.Must(t, err)

	var metrics []string
	for name, family := range families {
		if !strings.HasPrefix(name, "kubelog_") {
			continue
		}
		var labels []string
		for _, label := range family.GetMetric()[0].GetLabel() {
			labels = append(labels, label.GetName())
		}
		slices.Sort(labels)
		metrics = append(metrics, fmt.Sprintf("%s{%s} %s", name, strings.Join(labels, ","), family.GetType()))
	}
	keepsNames(t, "metrics.txt", metrics)
}

func TestReportFieldsStay(t *testing.T) {
	t.Parallel()
	output := harness.Output(t, harness.ExporterPath(t), "analyze", "--output=json", "--since=2026-01-01", "--until=2027-01-01", logsDir)
	var report any
	harness.Must(t, json.Unmarshal([]byte(output), &report))
	keepsNames(t, "report-fields.txt", fields("", report))
}

func TestAlertsStay(t *testing.T) {
	t.Parallel()
	var rules struct {
		Groups []struct {
			Rules []struct{ Alert string }
		}
	}
	harness.Must(t, yaml.Unmarshal(harness.ReadFile(t, harness.Root(t, "deploy", "prometheus", "rules.yaml")), &rules))
	var alerts []string
	for _, group := range rules.Groups {
		for _, rule := range group.Rules {
			if rule.Alert != "" {
				alerts = append(alerts, rule.Alert)
			}
		}
	}
	// An alert may go if the chart and the changelog name one that took its place.
	var chart struct{ Successors map[string]string }
	harness.Must(t, yaml.Unmarshal(harness.ReadFile(t, harness.Root(t, "deploy", "helm", "kubelog-exporter", "files", "alerts.yaml")), &chart))
	changelog := harness.ReadFile(t, harness.Root(t, "CHANGELOG.md"))
	for removed, successor := range chart.Successors {
		isTold := regexp.MustCompile("`" + removed + "`.*`" + successor + "`").Match(changelog)
		if isTold && slices.Contains(alerts, successor) {
			alerts = append(alerts, removed)
		}
	}
	keepsNames(t, "alerts.txt", alerts)
}

func TestChartValuesStay(t *testing.T) {
	t.Parallel()
	path := harness.Root(t, "deploy", "helm", "kubelog-exporter", "values.yaml")
	var values any
	harness.Must(t, yaml.Unmarshal(harness.ReadFile(t, path), &values))
	keepsNames(t, "chart-values.txt", fields("", values))
}

// fields returns the path and the type of everything in a decoded JSON value, such as ".sources[].name string".
func fields(path string, value any) []string {
	var found []string
	switch value := value.(type) {
	case map[string]any:
		found = append(found, path+" object")
		for key, member := range value {
			found = append(found, fields(path+"."+key, member)...)
		}
	case []any:
		found = append(found, path+" array")
		for _, element := range value {
			found = append(found, fields(path+"[]", element)...)
		}
	case float64:
		found = append(found, path+" number")
	default:
		found = append(found, fmt.Sprintf("%s %T", path, value))
	}
	return slices.DeleteFunc(found, func(field string) bool { return field == " object" })
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := harness.Get(url, nil)
	harness.Must(t, err)
	if err := response.Err(); err != nil {
		t.Fatalf("%s: %v", url, err)
	}
	return response.Body
}
