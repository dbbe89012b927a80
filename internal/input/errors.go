package input

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
)

var (
	errNesting = refused("archives or compression nested deeper than the limit of %d; unpack the outer layers first", maxNesting)
	errWindow  = refused("it needs a decompressor window above the limit of %d MiB; decompress it and pipe it in", maxWindow>>20)

	errExpansion = refused("it expands past the limit of %d MiB plus %d times its size; if it really is a log, unpack it first",
		freeExpansion>>20, maxExpansionRatio)

	errEncrypted  = refused("it is encrypted; unzip it first")
	errZipMethod  = refused("it is compressed by a method other than deflate, bzip2, xz and zstd; unzip it first")
	errBrokenLink = fault(readfault.NotFound, "it links to a file that is not there; copy the tree with cp -rL or tar -h")
)

func fault(reason readfault.Reason, format string, values ...any) error {
	return &readfault.Error{Reason: reason, Err: fmt.Errorf(format, values...)}
}

func refused(format string, values ...any) error {
	return fault(readfault.Refused, "refused: "+format, values...)
}

func unrecognized(format string, values ...any) error {
	return fault(readfault.Unrecognized, format, values...)
}

func noLinesError(looksLike string) error {
	return unrecognized("no control-plane log lines: it looks like %s", looksLike)
}

// explain turns the error of a format's decoder into one for people. It leaves
// alone an error that comes from an outer layer.
func explain(format string, err error) error {
	_, isExplained := errors.AsType[*readfault.Error](err)
	_, isFromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case isExplained, isFromSystem:
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, xz.ErrMemlimit):
		return errWindow
	case errors.Is(err, zip.ErrAlgorithm):
		return errZipMethod
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, xz.ErrBuf):
		return fault(readfault.Corrupt, "damaged %s data: it is cut short", format)
	default:
		return fault(readfault.Corrupt, "damaged %s data: %w", format, err)
	}
}

// explainingReader explains the errors of a decoder.
type explainingReader struct {
	decoder io.Reader
	format  string
}

func (r explainingReader) Read(p []byte) (int, error) {
	n, err := r.decoder.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = explain(r.format, err)
	}
	return n, err
}
