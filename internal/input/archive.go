package input

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	"github.com/klauspost/compress/s2"
)

// maxHeld is the memory for members that wait for their older siblings. They
// wait compressed, so it is enough for about 100 MiB of logs.
const maxHeld = 16 << 20

// archive yields regular files. next returns io.EOF after the last, and a
// member can be read until it is called again.
type archive interface {
	next() (member, error)
}

type member struct {
	io.Reader
	name     string
	modified time.Time
}

// readArchive reads the members in one pass. They come in any order, so the
// files of logs are held back and sorted for as long as they fit in maxHeld.
func (w *walker) readArchive(outer *entry, a archive) error {
	if outer.archives == maxNesting {
		return errNesting
	}
	var waiting []*entry
	heldOutside := w.held
	release := func() {
		w.readAll(waiting)
		waiting, w.held = nil, heldOutside
	}
	defer release()
	packer := s2.NewWriter(nil, s2.WriterConcurrency(1), s2.WriterBlockSize(bufferSize))
	content := &sticky{}
	for w.ctx.Err() == nil {
		m, err := a.next()
		// The error of a member that was cut short has been reported under its name.
		if errors.Is(err, io.EOF) || err != nil && content.err != nil && err.Error() == content.err.Error() {
			break
		} else if err != nil {
			return err
		}
		name := path.Clean("/" + m.name)
		e := &entry{
			name: outer.name + ":" + name[1:], place: locate(outer.place.path + name), argument: outer.argument,
			modified: plausible(m.modified, outer.modified), archives: outer.archives + 1,
		}
		content = &sticky{r: m}
		switch {
		case e.place.foreign:
			w.skip(e.argument)
		case e.place.mayHaveSiblings():
			waiting = append(waiting, e)
			if whole := w.hold(e, content, packer); !whole {
				release()
			}
		default:
			w.problem(e, w.unwrap(e, content, 0))
		}
	}
	return nil
}

// hold packs a member into memory and sets e.open. If it does not fit, e.open
// goes on to read the rest from the archive.
func (w *walker) hold(e *entry, content *sticky, packer *s2.Writer) (whole bool) {
	const overhead = 1 << 10
	// Pieces of their exact size, since one growing buffer would take twice the memory.
	var pieces []io.Reader
	var packed bytes.Buffer
	var err error
	packer.Reset(&packed)
	for w.held += overhead; err == nil && content.err == nil && w.held < maxHeld; packed.Reset() {
		// content keeps its error, and gives it to the reader in its turn.
		_, _ = io.CopyN(struct{ io.Writer }{packer}, content, 4*bufferSize)
		err = packer.Flush()
		pieces = append(pieces, bytes.NewReader(bytes.Clone(packed.Bytes())))
		w.held += packed.Len()
	}
	e.open = func() (io.ReadCloser, error) {
		// The MultiReader lets go of each piece that has been read.
		held := io.MultiReader(pieces...)
		pieces = nil
		return io.NopCloser(io.MultiReader(s2.NewReader(held, s2.ReaderMaxBlockSize(bufferSize)), content)), err
	}
	return content.err != nil
}

const tarBlock = 512

func isTar(magic []byte) bool {
	const at = 257
	return len(magic) > at && (hasPrefix(magic[at:], "ustar\x00") || hasPrefix(magic[at:], "ustar  \x00"))
}

type tarArchive struct {
	stored *counted
	r      *tar.Reader
}

func newTar(r io.Reader) *tarArchive {
	stored := &counted{r: r}
	return &tarArchive{stored, tar.NewReader(stored)}
}

// next leaves out links, whose targets count under their own names.
func (a *tarArchive) next() (member, error) {
	for {
		if _, err := io.Copy(io.Discard, a.r); err != nil {
			return member{}, damaged("tar", err)
		}
		before := a.stored.size
		header, err := a.r.Next()
		switch {
		case errors.Is(err, io.EOF) && a.stored.size-before >= tarBlock:
			// The checksum of the compression around it comes after the blocks that end it.
			if _, err := io.Copy(io.Discard, a.stored); err != nil {
				return member{}, fmt.Errorf("after its last member: %w", err)
			}
			return member{}, io.EOF
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return member{}, damaged("tar", err)
		case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
			return member{decoded{a.r, "tar"}, header.Name, header.ModTime}, nil
		}
	}
}

// counted knows how much was read through it, and the last byte of that.
type counted struct {
	r    io.Reader
	size int64
	last byte
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if n > 0 {
		c.size, c.last = c.size+int64(n), p[n-1]
	}
	return n, err
}
