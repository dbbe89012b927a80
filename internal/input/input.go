// Package input opens saved logs in the forms that people keep them in:
// directories, archives, compressed files, UTF-16 and cluster dumps. It goes by
// content, streams everything, and never writes to disk.
package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// StdinPath is the path of standard input.
const StdinPath = "-"

// Options say what to read.
type Options struct {
	Paths []string
	Stdin io.Reader
	// Progress, if set, is told how many of the stored bytes have been read.
	// total is 0 if a pipe is among them.
	Progress func(done, total int64)
}

// File is one file of a log, or one section of a dump, as UTF-8 text.
type File struct {
	io.Reader
	// Name is the file's path. A member of an archive is ARCHIVE:MEMBER.
	Name string
	// Log names the log that the file is part of, through rotations and restarts.
	Log string
	// Continues is set if the file goes on where the one before it stopped,
	// which may be inside a line.
	Continues bool
	// LinesBefore is how many lines of the file precede the Reader's.
	LinesBefore int64
	// Component and Date are for parser.Options.
	Component parser.Component
	Date      time.Time
	Trust     Trust
	Origin    Origin
}

// Origin is set for the logs that a sosreport holds several views of.
type Origin struct {
	// Host is the directory that holds var/log and sos_commands.
	Host string
	// Pod is empty for a journal or a syslog.
	Pod string
}

// Trust says how much of a File is known to be a control-plane log.
type Trust int

const (
	// Whole means that all of it is.
	Whole Trust = iota
	// FromFirstRecord is for a file that was asked for by name, but has no record near its start.
	FromFirstRecord
	// KnownComponents is for a file that may hold other programs, or nothing else.
	KnownComponents
)

// Handler reads a file to its end, and reports whether any of it counted. The
// file is valid until it returns.
type Handler func(*File) (used bool, err error)

// Problem is input that could not be read, in whole or in part. Its text holds
// file names as they are, so escape it for a terminal.
type Problem struct {
	Name      string
	Component parser.Component
	Err       error
}

func (p Problem) Error() string {
	err := p.Err
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return p.Name + ": " + err.Error()
}

// Summary says what became of the input.
type Summary struct {
	// Read counts the files that the handler used, and Skipped those that are
	// not control-plane logs. A second copy of a file is in neither.
	Read, Skipped int
	// Problems holds the first few, and MoreProblems counts the rest.
	Problems     []Problem
	MoreProblems int
}

// Read gives each control-plane log under the paths to handle, a log's files
// oldest first where it can. No problem stops it, but ctx does.
func Read(ctx context.Context, options Options, handle Handler) Summary {
	w := &walker{ctx: ctx, options: options, handle: handle, logs: map[string]*knownLog{}}
	var arguments []*argument
	var entries []*entry
	for _, path := range options.Paths {
		a := &argument{name: path}
		arguments, entries = append(arguments, a), append(entries, w.list(a)...)
	}
	w.readAll(distinct(w.withoutTenants(entries)))
	for _, a := range arguments {
		if !a.answered {
			w.problem(&entry{name: a.name, argument: a}, a.disappointment())
		}
	}
	return w.summary
}

// walker is the state of one Read.
type walker struct {
	ctx     context.Context
	options Options
	handle  Handler
	summary Summary

	done, total int64
	piped       bool

	// logs is keyed by place.log.
	logs map[string]*knownLog
	// last is the file that the handler read last, if it may be continued.
	last *piece
	// dated is from the latest log that showed its year.
	dated time.Time
	// head is the buffer of the one text that is being read.
	head bytes.Buffer
	// held is how much memory the waiting members of all open archives take.
	held int
}

// argument is one of Options.Paths.
type argument struct {
	name string
	// answered is set once it has given a log or a problem.
	answered bool
	// looksLike describes a file that is neither an archive nor a directory.
	looksLike string
	// others counts what it holds besides control-plane logs.
	others int
}

func (a *argument) disappointment() error {
	if a.looksLike != "" {
		return errors.New("no control-plane log lines: it looks like " + a.looksLike)
	}
	if a.others == 0 {
		return errors.New("no control-plane log: it holds no files")
	}
	return fmt.Errorf("no control-plane log among its files (%d skipped); to read one whatever its name or namespace, give its own path or pipe it in", a.others)
}

// entry is a stream of bytes of a kind that is not known yet.
type entry struct {
	name string
	// section is NAMESPACE/POD/CONTAINER for a part of a dump.
	section  string
	place    place
	argument *argument
	// named is set for an argument itself, rather than something found in one.
	named    bool
	modified time.Time
	// archives counts the archives that it lies in.
	archives int
	id       fileID
	open     func() (io.ReadCloser, error)
}

func (w *walker) readAll(entries []*entry) {
	sortOldestFirst(entries)
	for _, e := range entries {
		if w.ctx.Err() != nil {
			return
		}
		r, err := e.open()
		if err == nil {
			err = w.unwrap(e, r, 0)
			r.Close()
		}
		w.problem(e, err)
	}
}

func (w *walker) skip(a *argument) {
	w.summary.Skipped++
	a.others++
}

// problem ignores a nil error.
func (w *walker) problem(e *entry, err error) {
	const mostProblems = 20
	if err == nil {
		return
	}
	e.argument.answered = true
	if len(w.summary.Problems) == mostProblems {
		w.summary.MoreProblems++
		return
	}
	w.summary.Problems = append(w.summary.Problems, Problem{e.name, parser.ComponentOfContainer(e.place.container), err})
}
