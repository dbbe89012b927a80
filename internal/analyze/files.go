package analyze

import (
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/facts"
	"github.com/kubelogexporter/kubelog_exporter/internal/input"
	"github.com/kubelogexporter/kubelog_exporter/parser"
)

const bufferSize = 64 << 10

// fileReader parses one file after another, and gives their events to the sources of a facts.Reader.
type fileReader struct {
	plan    *plan
	facts   *facts.Reader
	parsing parser.Options
	survey  *survey
	repeats *repeats
	// isDue says whether a save is read in the current round.
	isDue  func(saveID) bool
	buffer []byte
	// unrecognized becomes Result.Unrecognized.
	unrecognized []UnrecognizedFile

	// parser stays open after a file, in case the next continues it. It is nil while a save is passed over.
	parser *parser.Parser
	save   *save
	copies []*copyTrack
	// file is the latest, and source is nil until something in it has counted.
	file       input.File
	source     *facts.Source
	sourceName string
	// uncounted bytes were read while source was nil.
	uncounted int
}

// read is an input.Handler.
func (r *fileReader) read(f *input.File) (used bool, err error) {
	r.begin(f)
	switch {
	case r.parser == nil:
		return r.passOver(f)
	case f.Entries != nil:
		r.readExported(f)
		return r.source != nil, nil
	}
	for err == nil {
		var n int
		n, err = f.Read(r.buffer)
		_, _ = r.parser.Write(r.buffer[:n])
		r.uncounted += n
		r.countBytes()
	}
	if r.source == nil {
		// Its only record may lack a newline.
		r.closeParser()
		r.countBytes()
	}
	return r.source != nil, withoutEOF(err)
}

// passOver answers for a file as if it had been read, so that the files after it are offered as before.
func (r *fileReader) passOver(f *input.File) (used bool, err error) {
	if f.Entries == nil {
		_, err = io.Copy(io.Discard, f)
	}
	return r.plan.survey.has(f), err
}

func (r *fileReader) begin(f *input.File) {
	if f.Continues && r.parser != nil {
		if f.LinesBefore == 0 {
			r.noteUnrecognized()
			r.parser.NextFile()
		}
		r.setFile(f.Name)
		r.parser.SetDate(f.Date)
		return
	}
	isPassedOver := f.Continues && r.save == nil
	r.closeParser()
	r.save = nil
	if isPassedOver || !r.isDue(idOf(f)) {
		return
	}
	r.file = *f
	r.source = nil
	r.uncounted = 0
	r.save = newSave(f)
	r.copies = r.repeats.copies[r.save.saveID]
	r.parser = r.plan.newParser(f, r.parsing, r.observe)
	if r.copies == nil {
		r.parser.SetSieve(parser.Sieve{IsRepeat: r.takeSample, OnlyFirst: sampledRecords})
	} else {
		r.parser.SetSieve(parser.Sieve{IsRepeat: r.isRepeat})
	}
}

func (r *fileReader) closeParser() {
	if r.parser == nil {
		return
	}
	r.save.endsInRecord = r.parser.InRecord()
	r.parser.Close()
	r.save.dating = r.parser.Dating()
	r.repeats.endSave(r.save.saveID)
	r.noteUnrecognized()
	r.parser = nil
}

// isForeign reports whether a record is left out because it is of another program in a shared log.
func (r *fileReader) isForeign(from *parser.Origin) bool {
	return r.file.Trust == input.KnownComponents && from.Component == parser.UnknownComponent && !r.parser.SupervisesServer(from.Emitter)
}

func (r *fileReader) takeSample(record *parser.Fingerprint) (isRepeat bool) {
	if !r.isForeign(&record.Origin) {
		r.survey.takeSample(r.save, record)
	}
	return false
}

func (r *fileReader) isRepeat(record *parser.Fingerprint) bool {
	c := copyOf(r.copies, record.Emitter)
	if c == nil || r.isForeign(&record.Origin) {
		return false
	}
	r.use(record.Emitter)
	return r.repeats.isRepeat(c, record)
}

// use directs events to the source of an emitter. All the copies of a log have one source.
func (r *fileReader) use(emitter string) {
	owner := r.save
	c := copyOf(r.copies, emitter)
	if c != nil {
		owner = c.set.lead.save
	}
	if r.source == nil || owner.log != r.sourceName {
		r.source = r.facts.Source(owner.log, owner.component)
		r.sourceName = owner.log
		r.source.SetPlace(owner.place)
		r.source.SetFile(r.file.Name)
	}
	if c != nil && c.set.lead.emitter != emitter {
		r.source.Alias(emitter, c.set.lead.emitter)
	}
}

func (r *fileReader) countBytes() {
	if r.source != nil {
		r.source.CountBytes(r.uncounted)
		r.uncounted = 0
	}
}

func (r *fileReader) observe(event parser.Event) {
	from := event.From()
	if r.isForeign(from) {
		return
	}
	if _, isMalformed := event.(*parser.Malformed); isMalformed && r.source == nil && r.isHeadless() {
		return
	}
	r.use(from.Emitter)
	if t := r.survey.trackOf(r.save, from.Emitter); t != nil {
		t.take(event, from, r.file.Name)
		if t.isRepeatedStart(event) {
			return
		}
	}
	r.source.Observe(event)
}

// isHeadless reports whether what precedes the file's first record is no loss: it
// may be another program's, or the end of a record that an earlier save has whole.
func (r *fileReader) isHeadless() bool {
	return r.file.Trust != input.Whole || len(r.copies) > 0 && r.copies[0].previous != nil
}
