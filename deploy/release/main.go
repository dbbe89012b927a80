// Command release packs binaries that are already built into the container
// image and the release archives. `make image` and `make dist` run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const (
	program = "kubelog_exporter"
	// plugin is the name under which kubectl finds the same binary.
	plugin = "kubectl-kubelog"
)

const usage = `usage: release image [-registry REGISTRY] FLAGS
       release dist -homepage URL FLAGS [FILE...]
FLAGS: -version VERSION -platforms "OS_ARCH..." -dir DIR
Binaries are read from DIR/OS_ARCH/` + program + `, and results are written to DIR`

// A platform is a GOOS and a GOARCH.
type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "_" + p.arch }

// A release is one version of the program, built for some platforms.
type release struct {
	version   string
	platforms []platform
	dir       string
	// homepage is the GitHub repository from which the archives will be downloaded.
	homepage string
}

// binary returns the program for p as an archive member.
func (r release) binary(p platform) (member, error) {
	content, err := os.ReadFile(filepath.Join(r.dir, p.String(), program))
	return member{name: program, mode: 0o755, content: content}, err
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout io.Writer) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	var r release
	flags := flag.NewFlagSet("release", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&r.version, "version", "", "")
	flags.StringVar(&r.dir, "dir", "", "")
	flags.StringVar(&r.homepage, "homepage", "", "")
	platforms := flags.String("platforms", "", "")
	registry := flags.String("registry", "", "")
	if err := flags.Parse(args[1:]); err != nil {
		return fmt.Errorf("%w\n%s", err, usage)
	}
	for field := range strings.FieldsSeq(*platforms) {
		goos, goarch, ok := strings.Cut(field, "_")
		if !ok {
			return fmt.Errorf("platform %q is not of the form OS_ARCH", field)
		}
		r.platforms = append(r.platforms, platform{os: goos, arch: goarch})
	}
	if r.version == "" || r.dir == "" || len(r.platforms) == 0 {
		return errors.New(usage)
	}

	switch args[0] {
	case "image":
		return r.image(*registry, stdout)
	case "dist":
		return r.dist(flags.Args(), stdout)
	default:
		return errors.New(usage)
	}
}
