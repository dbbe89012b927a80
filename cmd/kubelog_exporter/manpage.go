package main

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/version"
)

// manPage takes the place of kingpin's, which puts every line of --version in the title.
//
//go:embed manpage.tmpl
var manPage string

func writeManPage(app *kingpin.Application) error {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`)
	app.UsageFuncs(template.FuncMap{"Roff": roff.Replace, "Release": func() string { return version.Version }})
	parsed, err := app.ParseContext(nil)
	if err != nil {
		return err
	}
	return app.UsageForContextWithTemplate(parsed, 0, manPage)
}
