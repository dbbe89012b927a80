// Package input opens saved logs in the forms that people keep them in:
// directories, archives, compressed files, support bundles and dumps. It goes by
// content and streams everything. Only archives need temporary files.
//
// A file passes through these stages: it is listed (disk.go), waits for the
// other files of its log (order.go), is unpacked (unpack.go), becomes text
// (text.go), is judged (judge.go), and goes to the Handler (offer.go).
// An export of a managed cluster or a log store is sorted first (exports.go).
package input

import (
	"bytes"
	"context"
	"io"
	"iter"
	"time"

	"github.com/kubelogexporter/kubelog_exporter/internal/identity"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

// StdinPath is the path of standard input.
const StdinPath = "-"

// bufferSize is the size of one read.
const bufferSize = 64 << 10

// Options say what to read.
type Options struct {
	Paths []string
	Stdin io.Reader
	// Opened holds files that have no path, under the names to show for them.
	Opened []Opened
	// Expected, if set, is the name of a file that is no log and that the caller
	// has read itself. It does not count as skipped.
	Expected string
	// Components, if set, says whose log some of the Paths are. Each must be a file.
	Components map[string]parser.Component
	// WrittenSince, if set, saves reading what is too old to matter. Of a pod log
	// or an audit log that was last written before it, only the start is read,
	// where a process logs its version and flags. Set it only if the files' dates
	// can be trusted.
	WrittenSince time.Time
	// Pipes, if set, lets a later Read give the same files.
	Pipes *Pipes
	// Progress, if set, is told how many of the stored bytes have been read.
	// total is 0 if a pipe is among them. It is called by one goroutine at a time.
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
	// FromKubelet is set for one of the kubelet's own files.
	FromKubelet bool
	// Place is what the path, or an export, says about the node.
	Place identity.Place
	// Entries takes the place of Reader for a log that exports held. It gives the whole log, and can be read again.
	Entries iter.Seq[*parser.Entry]
}

// Trust says how much of a File is known to be a control-plane log.
type Trust int

const (
	// Whole means that all of it is.
	Whole Trust = iota
	// FromFirstRecord is for a file that should be one, but has no record near its start.
	FromFirstRecord
	// KnownComponents is for a file that may hold other programs, or nothing else.
	KnownComponents
)

// Handler reads a file to its end, and reports whether any of it counted. The
// file is valid until it returns.
type Handler func(*File) (used bool, err error)

// Read gives each control-plane log under the paths to handle, a log's files
// oldest first where it can. No problem stops it, but ctx does.
func Read(ctx context.Context, options Options, handle Handler) Summary {
	w := &walker{
		ctx:      ctx,
		options:  options,
		handle:   handle,
		seen:     map[fileID]bool{},
		copies:   newCopies(),
		logNames: map[string]string{},
	}
	arguments := newArguments(options)
	w.progress = newProgress(options.Progress, list(arguments))
	files := newSorter(w.readBatch)
	for e := range list(arguments) {
		if ctx.Err() != nil {
			break
		}
		files.batchFor(e).add(e)
	}
	files.flush()
	w.readExports()
	for _, a := range arguments {
		if !a.accountedFor && ctx.Err() == nil {
			w.problem(&entry{name: a.name, argument: a}, a.noLogError())
		}
	}
	return w.summary
}

// walker is the state of one Read.
type walker struct {
	ctx      context.Context
	options  Options
	handle   Handler
	progress *progress
	summary  Summary

	// seen holds the files on disk that have been read, under whatever name.
	seen   map[fileID]bool
	copies copies
	// logNames holds the File.Log of each identity.Location.Log.
	logNames map[string]string
	// previous is the file that the handler read last, if it may be continued.
	previous *previousFile
	// dated is a time from the latest log that showed its year.
	dated time.Time
	// head is the buffer of the one text that is being read.
	head    bytes.Buffer
	exports exports
}

// readBatch reads files that have waited for each other.
func (w *walker) readBatch(b *batch) {
	defer b.spool.Close()
	entries := w.withoutRepeats(b.entries)
	sortOldestFirst(entries)
	for _, e := range entries {
		switch {
		case w.ctx.Err() != nil:
			return
		case e.err != nil:
			w.problem(e, e.err)
		case e.open == nil:
			w.skip(e)
		default:
			w.problem(e, w.readEntry(e))
		}
	}
}

func (w *walker) readEntry(e *entry) error {
	stored, err := w.options.Pipes.open(e)
	if err != nil {
		return err
	}
	defer stored.Close()
	var content io.Reader = stored
	if e.meter == nil {
		e.meter = &meter{ctx: w.ctx, progress: w.progress}
		content = e.meter.stored(stored)
	}
	err = w.unpack(e, content, 0)
	if err == nil && e.member != nil {
		// The archive may be damaged past the point where the member proved to be no log.
		return e.member.failure()
	}
	return err
}
