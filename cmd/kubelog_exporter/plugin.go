package main

import (
	"path/filepath"
	"slices"
)

// pluginName is the name under which kubectl finds `kubectl kubelog` on PATH.
const pluginName = "kubectl-kubelog"

// argumentsOf takes the whole command line. As kubectl's plugin, the program
// is `analyze --cluster` unless a command is named.
func argumentsOf(commandLine []string) []string {
	args := commandLine[1:]
	if filepath.Base(commandLine[0]) != pluginName {
		return args
	}
	app, _ := newApplication()
	switch {
	case len(args) > 0 && app.GetCommand(args[0]) != nil:
		return args
	case slices.Equal(args, []string{"help"}):
		return []string{"analyze", "--help"}
	case slices.Equal(args, []string{"version"}):
		return []string{"--version"}
	case slices.Contains(args, "--cluster"):
		return slices.Concat([]string{"analyze"}, args)
	default:
		return slices.Concat([]string{"analyze", "--cluster"}, args)
	}
}
