package input

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
)

// maxWindow limits the memory that a file can ask its decompressor for.
const maxWindow = 256 << 20

type compression struct {
	name    string
	matches func(magic []byte) bool
	open    func(*bufio.Reader) (io.ReadCloser, error)
}

var compressions = []compression{
	{name: "gzip", matches: isGzip, open: openGzip},
	{name: "xz", matches: isXZ, open: openXZ},
	{name: "zstd", matches: isZstd, open: openZstd},
	{name: "bzip2", matches: isBzip2, open: openBzip2},
}

func compressionOf(magic []byte) (compression, bool) {
	for _, format := range compressions {
		if format.matches(magic) {
			return format, true
		}
	}
	return compression{}, false
}

func isGzip(magic []byte) bool { return scan.HasPrefix(magic, "\x1f\x8b") }

func isXZ(magic []byte) bool { return scan.HasPrefix(magic, "\xfd7zXZ\x00") }

// isZstd also recognizes a skippable frame, with which pzstd starts.
func isZstd(magic []byte) bool {
	isSkippable := len(magic) > 4 && magic[0]&0xf0 == 0x50 && scan.HasPrefix(magic[1:], "\x2a\x4d\x18")
	return isSkippable || scan.HasPrefix(magic, "\x28\xb5\x2f\xfd")
}

// isBzip2 looks past the letters, which text could start with, at the mark of a block or of the end.
func isBzip2(magic []byte) bool {
	return scan.HasPrefix(magic, "BZh") && len(magic) > 4 && (magic[4] == 0x31 || magic[4] == 0x17)
}

func openXZ(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := xz.NewReader(r, maxWindow)
	return io.NopCloser(decoder), err
}

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r,
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func openBzip2(r *bufio.Reader) (io.ReadCloser, error) {
	return io.NopCloser(bzip2.NewReader(r)), nil
}

func openGzip(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := gzip.NewReader(r)
	return &gzipReader{Reader: decoder, stored: r}, err
}

// gzipReader reads joined gzip streams, and allows the zeros with which bsdtar pads them.
type gzipReader struct {
	*gzip.Reader
	stored *bufio.Reader
}

func (g *gzipReader) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if err := skipZeros(g.stored); err != nil {
		return n, err
	}
	return n, g.Reset(g.stored)
}
