package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const (
	// maxNesting limits archives inside archives, and the layers of compression around any one file.
	maxNesting = 3
	maxWindow  = 256 << 20
	bufferSize = 64 << 10
)

var (
	// ErrDamaged is in the Err of a Problem with an archive or a compressed file.
	ErrDamaged = errors.New("damaged")

	errRefused = errors.New("refused")
	errNesting = fmt.Errorf("%w: archives or compression nested deeper than the limit of %d; unpack the outer layers first", errRefused, maxNesting)
	errWindow  = fmt.Errorf("%w: it needs a decompressor window above the limit of %d MiB; decompress it and pipe it in", errRefused, maxWindow>>20)
)

// unwrap reads a stream of any kind. layers counts the compressions already removed from it.
func (w *walker) unwrap(e *entry, stored io.Reader, layers int) error {
	r := bufio.NewReaderSize(&sticky{r: stored}, bufferSize)
	// An error comes back with the read that follows the bytes.
	magic, _ := r.Peek(tarBlock)
	format, decompress := compressionOf(magic)
	switch {
	case isTar(magic):
		return w.readArchive(e, newTar(r))
	case isZip(magic):
		return w.readArchive(e, &zipArchive{r: r})
	case decompress == nil:
		return w.readText(e, toUTF8(r, magic))
	case layers == maxNesting:
		return errNesting
	}
	plain, err := decompress(r)
	if err != nil {
		return damaged(format, err)
	}
	defer plain.Close()
	if gz, ok := plain.(*gzipReader); ok {
		e.modified = plausible(gz.ModTime, e.modified)
	}
	return w.unwrap(e, decoded{plain, format}, layers+1)
}

// plausible returns a stored date, unless it is one of the fixed ones that stand for none.
func plausible(stored, otherwise time.Time) time.Time {
	const firstKubernetes = 2014
	if stored.Year() < firstKubernetes {
		return otherwise
	}
	return stored
}

type decompressor func(*bufio.Reader) (io.ReadCloser, error)

func compressionOf(magic []byte) (format string, open decompressor) {
	switch {
	case hasPrefix(magic, "\x1f\x8b"):
		return "gzip", openGzip
	case hasPrefix(magic, "\xfd7zXZ\x00"):
		return "xz", openXZ
	case hasPrefix(magic, "\x28\xb5\x2f\xfd"), len(magic) > 4 && magic[0]>>4 == 5 && hasPrefix(magic[1:], "\x2a\x4d\x18"):
		// The second is a skippable frame, with which pzstd starts.
		return "zstd", openZstd
	case hasPrefix(magic, "BZh") && len(magic) > 4 && (magic[4] == '1' || magic[4] == 0x17):
		return "bzip2", func(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	default:
		return "", nil
	}
}

func hasPrefix(b []byte, prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) }

// sticky repeats its first error, which bufio would report only once.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// decoded names the format in a decoder's errors.
type decoded struct {
	r      io.Reader
	format string
}

func (d decoded) Read(p []byte) (int, error) {
	n, err := d.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(d.format, err)
	}
	return n, err
}

// damaged leaves alone an error that an outer layer has explained.
func damaged(format string, err error) error {
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, errRefused):
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errWindow
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("%w %s data: it is cut short", ErrDamaged, format)
	default:
		return fmt.Errorf("%w %s data: %w", ErrDamaged, format, err)
	}
}

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// gzipReader reads joined gzip streams, and allows the zeros with which bsdtar pads them.
type gzipReader struct {
	*gzip.Reader
	stored *bufio.Reader
}

func openGzip(r *bufio.Reader) (io.ReadCloser, error) {
	gz, err := gzip.NewReader(r)
	return &gzipReader{gz, r}, err
}

func (g *gzipReader) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for {
		next, err := g.stored.Peek(1)
		if err != nil {
			return n, err
		}
		if next[0] != 0 {
			return n, g.Reset(g.stored)
		}
		_, _ = g.stored.Discard(1)
	}
}

func openXZ(r *bufio.Reader) (io.ReadCloser, error) {
	plain, err := xz.NewReader(&xzGuard{r: r})
	return io.NopCloser(plain), err
}

// xzGuard supplies two checks that the xz decoder lacks: of the window that
// each block asks for, and for a file that stops between two blocks. It relies
// on the decoder starting a new read at each block header.
type xzGuard struct {
	r *bufio.Reader
	// last is the latest byte that was not padding.
	last byte
}

func (g *xzGuard) Read(p []byte) (int, error) {
	const longestHeader = 1024
	if next, _ := g.r.Peek(longestHeader); xzWindow(next) > maxWindow {
		return 0, errWindow
	}
	n, err := g.r.Read(p)
	for _, b := range p[:n] {
		if b != 0 {
			g.last = b
		}
	}
	if errors.Is(err, io.EOF) && g.last != 'Z' {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// xzWindow returns the dictionary size in the LZMA2 block header that b starts with, or 0.
func xzWindow(b []byte) uint64 {
	const sizeFlags, lzma2Filter = 0xc0, "\x21\x01"
	if len(b) < 12 || b[0] < 2 || b[1]&^sizeFlags != 0 || len(b) < int(b[0])*4+4 {
		return 0
	}
	header, checksum := b[:int(b[0])*4], b[int(b[0])*4:]
	// Only zeros follow the filter, and its last byte is 0 only for the smallest window.
	filter := bytes.TrimRight(header, "\x00")
	if len(filter) < 5 || !hasPrefix(filter[len(filter)-3:], lzma2Filter) || crc32.ChecksumIEEE(header) != binary.LittleEndian.Uint32(checksum) {
		return 0
	}
	code := min(filter[len(filter)-1], 40)
	return uint64(2|code&1) << (code/2 + 11)
}
