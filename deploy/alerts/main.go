// Command alerts writes what follows from the catalog: the alerts, their inhibitions,
// the chart's thresholds and the runbook's table. It runs in deploy/, from generate.sh.
//
// Its templates use <% and %>, so that those of Prometheus pass through.
package main

import (
	"embed"
	"fmt"
	"log"
	"os"
	"strings"
	"text/template"

	"github.com/kubelogexporter/kubelog_exporter/internal/catalog"
)

//go:embed templates
var templates embed.FS

// output is a file, or the part of one that lies between two lines.
type output struct {
	path, template string
	after, before  string
}

func outputs() []output {
	return []output{
		{path: "prometheus/rules.yaml", template: "rules.yaml"},
		{path: "prometheus/alertmanager.yaml", template: "alertmanager.yaml"},
		{path: "helm/kubelog-exporter/files/alerts.yaml", template: "chart.yaml"},
		{path: "helm/kubelog-exporter/values.yaml", template: "thresholds", after: "\n  thresholds:\n", before: "\n\n"},
		{path: "../docs/runbook.md", template: "table.md", after: "<!-- generated -->\n", before: "\n<!-- end -->"},
	}
}

func main() {
	for _, o := range outputs() {
		text, err := o.generate(catalog.Builtin())
		if err == nil {
			err = os.WriteFile(o.path, []byte(text), 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", o.path, err)
		}
	}
}

// generate returns the whole text that the file should have.
func (o output) generate(rules *catalog.Catalog) (string, error) {
	text, err := newGenerator(rules).execute(o.template, nil)
	if err != nil || o.after == "" {
		return text, err
	}
	old, err := os.ReadFile(o.path)
	if err != nil {
		return "", err
	}
	head, rest, _ := strings.Cut(string(old), o.after)
	_, tail, found := strings.Cut(rest, o.before)
	if !found {
		return "", fmt.Errorf("there is no part between %q and %q", o.after, o.before)
	}
	return head + o.after + strings.TrimRight(text, "\n") + o.before + tail, nil
}

// generator writes one file. The templates call its methods.
type generator struct {
	catalog   *catalog.Catalog
	templates *template.Template
	// anchors holds the YAML anchor of each block that has been written, by its text.
	anchors map[string]string
}

func newGenerator(rules *catalog.Catalog) *generator {
	g := &generator{catalog: rules, anchors: map[string]string{}}
	g.templates = template.Must(template.New("").Delims("<%", "%>").Funcs(template.FuncMap{
		"alert":           g.alert,
		"alerts":          g.alerts,
		"inhibitions":     g.inhibitions,
		"kinds":           g.kinds,
		"lookupOf":        g.lookupOf,
		"lookupOfMeasure": g.lookupOfMeasure,
		"effectsOf":       g.effectsOf,
		"causesOf":        g.causesOf,
		"restartsAdd":     g.countedRestarts,
		"threshold":       g.threshold,
		"thresholds":      g.thresholds,
		"clusterwide":     clusterwideCauses,
		"successors":      successors,
		"title":           title,
		"lower":           strings.ToLower,
		"annotation":      g.annotation,
	}).ParseFS(templates, "templates/*"))
	return g
}

func (g *generator) execute(name string, data any) (string, error) {
	var text strings.Builder
	err := g.templates.ExecuteTemplate(&text, name, data)
	return text.String(), err
}

// annotation writes a template as a YAML block, or as an alias of an earlier block that is the same.
func (g *generator) annotation(name string, data any) (string, error) {
	const newLine = "\n            "
	text, err := g.execute(name, data)
	if anchor, isKnown := g.anchors[text]; isKnown {
		return "*" + anchor, err
	}
	anchor := fmt.Sprint(name, len(g.anchors)+1)
	g.anchors[text] = anchor
	return "&" + anchor + " |-" + newLine + strings.ReplaceAll(strings.TrimSpace(text), "\n", newLine), err
}
