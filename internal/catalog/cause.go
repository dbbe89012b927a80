package catalog

import (
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// Cause is the origin of an incident. Each sends the operator to another place.
type Cause string

// The causes that code asks for. Causes lists them all.
const (
	CertificateCause Cause = "certificate"
	QuotaCause       Cause = "etcd_quota"
	WebhookCause     Cause = "webhook"
	ProcessStopped   Cause = "process_stopped"
	PlannedRestart   Cause = "planned_restart"
	UnknownCause     Cause = "unknown"
)

// CauseInfo describes a Cause.
type CauseInfo struct {
	Name Cause `yaml:"name"`
	// Title reads after "Cause:".
	Title string `yaml:"title"`
	// Clusterwide is set if the node that shows the trouble is not where it lies.
	Clusterwide bool `yaml:"clusterwide"`
	// SetOffBy names the resources whose change can bring it about, and the components whose new version can.
	SetOffBy []string `yaml:"set_off_by"`
}

// vocabulary is builtin/causes.yaml.
type vocabulary struct {
	Causes []CauseInfo `yaml:"causes"`
	Errors []Reason    `yaml:"errors"`
}

const vocabularyFile = "builtin/causes.yaml"

var builtinVocabulary = sync.OnceValue(func() (v vocabulary) {
	text, err := builtinFiles.ReadFile(vocabularyFile)
	if err == nil {
		err = yaml.Unmarshal(text, &v)
	}
	if err != nil {
		// The file is part of the program, and every test loads it.
		panic(err)
	}
	return v
})

// Causes lists every cause.
func Causes() []CauseInfo { return builtinVocabulary().Causes }

// Info describes the cause. That of a symptom is empty.
func (c Cause) Info() CauseInfo {
	for _, info := range Causes() {
		if info.Name == c {
			return info
		}
	}
	return CauseInfo{}
}

// IsSpecific reports whether the cause says more than that a program stopped, to which nearly anything can lead.
func (c Cause) IsSpecific() bool {
	return c != "" && c != ProcessStopped && c != PlannedRestart && c != UnknownCause
}

func causeNames() []Cause {
	var names []Cause
	for _, info := range Causes() {
		names = append(names, info.Name)
	}
	return names
}

// Errors lists the failures that read the same whichever program reports them.
func Errors() []Reason { return builtinVocabulary().Errors }

// errorsByStart has, for the hash of a phrase's start, a bit for each of Errors
// that has such a phrase. One pass over a text then rules out most of them; see BenchmarkErrorIn.
var errorsByStart = sync.OnceValue(func() *[1 << hashBits]uint64 {
	var index [1 << hashBits]uint64
	for n, failure := range Errors() {
		for _, phrase := range failure.Contains {
			index[scan.Spread(shortStartOf([]byte(phrase)), hashBits)] |= 1 << n
		}
	}
	return &index
})

// ErrorIn returns the name of the first of Errors that a text holds, or nothing.
func ErrorIn(text string) string {
	index := errorsByStart()
	var candidates uint64
	for rest := []byte(text); len(rest) >= shortStart; rest = rest[1:] {
		candidates |= index[scan.Spread(shortStartOf(rest), hashBits)]
	}
	holds := func(phrase string) bool { return strings.Contains(text, phrase) }
	failures := Errors()
	for n := range failures {
		if candidates&(1<<n) != 0 && slices.ContainsFunc(failures[n].Contains, holds) {
			return failures[n].Name
		}
	}
	return ""
}

// withErrors returns the phrases, followed by those of the named Errors.
func (k *Kind) withErrors(key string, phrases, names List) (List, error) {
	phrases = slices.Clone(phrases)
	for _, name := range names {
		i := slices.IndexFunc(Errors(), func(failure Reason) bool { return failure.Name == name })
		if i < 0 {
			return nil, k.errorAt(key, "no error is named %q", name)
		}
		phrases = append(phrases, Errors()[i].Contains...)
	}
	return phrases, nil
}
