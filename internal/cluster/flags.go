package cluster

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/parser"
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

// firstQuietMinor is the first release of Kubernetes that logs traces only if a flag asks for them.
const firstQuietMinor = 31

var imageMinor = regexp.MustCompile(`:v?1\.(\d+)\.`)

// flagsOf reads an apiserver's command, which may be a shell script.
func flagsOf(command []string, image string) *Flags {
	values := flagValues(command)
	flags := &Flags{Traces: Unknown, Audit: Unknown}
	// Every apiserver has this flag. If it does not show, the others may be hidden too.
	_, showsAll := values["etcd-servers"]

	minor, showsVersion := minorOf(image)
	isVerbose := parser.TurnsOnTraces("v", values["v"]) || parser.TurnsOnTraces("vmodule", values["vmodule"])
	switch {
	case isVerbose, showsVersion && minor < firstQuietMinor:
		flags.Traces = On
	case showsAll && showsVersion:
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

// minorOf reads the minor version of Kubernetes in an image's tag.
func minorOf(image string) (minor int, found bool) {
	match := imageMinor.FindStringSubmatch(image)
	if match == nil {
		return 0, false
	}
	minor, err := strconv.Atoi(match[1])
	return minor, err == nil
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
