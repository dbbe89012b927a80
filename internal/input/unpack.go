package input

import (
	"bufio"
	"io"
)

// maxNesting limits archives inside archives, and the layers of compression around any one file.
const maxNesting = 3

// magicSize is enough of a file to tell how it is packed.
const magicSize = 512

// unpack reads a stream of any kind. layers counts the compressions already removed from it.
func (w *walker) unpack(e *entry, stored io.Reader, layers int) error {
	size := int64(bufferSize)
	if layers == 0 && e.size > 0 {
		// A bundle has thousands of small files, and a full buffer for each would be most of its garbage.
		size = min(size, e.size+magicSize)
	}
	r := bufio.NewReaderSize(&stickyReader{r: stored}, int(size))
	// An error comes back with the read that follows the bytes.
	magic, _ := r.Peek(magicSize)
	isArchive := isTar(magic) || isZip(magic)
	format, isCompressed := compressionOf(magic)
	switch {
	case isArchive && e.archives == maxNesting, isCompressed && layers == maxNesting:
		return errNesting
	case isTar(magic):
		return w.readTar(e, r)
	case isZip(magic):
		if file, canSeek := stored.(storedFile); canSeek {
			return w.readZip(e, file, file.size)
		}
		return w.readZipStream(e, r)
	case isCompressed:
		return w.decompress(e, format, r, layers)
	default:
		if file, canSeek := stored.(storedFile); canSeek && file.hasHole() {
			r.Reset(&stickyReader{r: &holeSkipper{file: file}})
		}
		return w.readText(e, r)
	}
}

func (w *walker) decompress(e *entry, format compression, stored *bufio.Reader, layers int) error {
	decoder, err := format.open(stored)
	if err != nil {
		return explain(format.name, err)
	}
	defer decoder.Close()
	if gz, ok := decoder.(*gzipReader); ok {
		e.modified = plausibleDate(gz.ModTime, e.modified)
	}
	ahead := newReadAhead(e.meter.expanded(explainingReader{decoder: decoder, format: format.name}))
	defer ahead.close()
	return w.unpack(e, ahead, layers+1)
}
