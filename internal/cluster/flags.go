package cluster

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Flags is what an apiserver's command line turns on.
type Flags struct {
	Traces Switch `json:"traces"`
	Audit  Switch `json:"audit"`
	// AuditPath is the audit log's place in the container, or "-" for standard output.
	AuditPath string `json:"audit_path,omitempty"`
}

// Switch is the state of a feature.
type Switch string

// A feature is Unknown if the pod does not show the flags, or the version that decides their meaning.
const (
	On      Switch = "on"
	Off     Switch = "off"
	Unknown Switch = "unknown"
)

const (
	// From Kubernetes 1.31, traces are logged only at this verbosity.
	traceVerbosity  = 2
	firstQuietMinor = 31
)

var imageMinor = regexp.MustCompile(`:v?1\.(\d+)\.`)

// flagsOf reads an apiserver's command, which may be a shell script.
func flagsOf(command []string, image string) *Flags {
	values := flagValues(command)
	flags := &Flags{Traces: Unknown, Audit: Unknown}
	// Every apiserver has this flag. If it does not show, the others may be hidden too.
	_, showsAll := values["etcd-servers"]

	minor := imageMinor.FindStringSubmatch(image)
	switch {
	case verbosityOfTraces(values) >= traceVerbosity, minor != nil && number(minor[1]) < firstQuietMinor:
		flags.Traces = On
	case showsAll && minor != nil:
		flags.Traces = Off
	}

	hasBackend := values["audit-log-path"] != "" || values["audit-webhook-config-file"] != ""
	switch {
	case hasBackend && values["audit-policy-file"] != "":
		flags.Audit = On
		flags.AuditPath = values["audit-log-path"]
	case showsAll:
		flags.Audit = Off
	}
	return flags
}

// flagValues returns the last value of each flag, written as --name=value or --name value.
func flagValues(command []string) map[string]string {
	words := strings.Fields(strings.Join(command, " "))
	values := map[string]string{}
	for i, word := range words {
		if !strings.HasPrefix(word, "-") {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !hasValue && i+1 < len(words) {
			value = words[i+1]
		}
		values[name] = strings.Trim(value, `"'`)
	}
	return values
}

// verbosityOfTraces is the greater of -v and the first pattern of --vmodule that matches trace.go.
func verbosityOfTraces(values map[string]string) int {
	verbosity := number(values["v"])
	for setting := range strings.SplitSeq(values["vmodule"], ",") {
		pattern, level, _ := strings.Cut(setting, "=")
		matches, _ := path.Match(pattern, "trace")
		if matches {
			return max(verbosity, number(level))
		}
	}
	return verbosity
}

// number is 0 for a text that is not one.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
