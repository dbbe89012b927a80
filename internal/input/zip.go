package input

import (
	"archive/zip"
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/kubelogexporter/kubelog_exporter/internal/readfault"
	"github.com/kubelogexporter/kubelog_exporter/internal/scan"
	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

// The numbers that zip gives to the methods which package zip lacks.
const (
	zipBzip2 = 12
	zipZstd  = 93
	zipXZ    = 95
)

const zipEncryptedFlag = 1

var errZipDirectory = fault(readfault.Corrupt,
	"damaged zip data: it is cut short, or its list of members is broken; zip -FF may recover the members")

// isZip recognizes the start of a member, and the end of an archive that has none.
func isZip(magic []byte) bool {
	return scan.HasPrefix(magic, "PK\x03\x04") || scan.HasPrefix(magic, "PK\x05\x06")
}

// readZipStream copies an archive to a temporary file, because its list of members is at its end.
func (w *walker) readZipStream(outer *entry, stored io.Reader) error {
	var temporary spool.File
	defer temporary.Close()
	content := &stickyReader{r: stored}
	held, err := content.copyTo(&temporary, make([]byte, bufferSize))
	if err != nil {
		return err
	}
	if err := content.failure(); err != nil {
		return err
	}
	return w.readZip(outer, held, held.Size())
}

func (w *walker) readZip(outer *entry, stored io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(stored, size)
	if errors.Is(err, zip.ErrFormat) {
		return errZipDirectory
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return explain("zip", err)
	}
	archive.RegisterDecompressor(zipBzip2, zipDecompressor(openBzip2))
	archive.RegisterDecompressor(zipZstd, zipDecompressor(openZstd))
	archive.RegisterDecompressor(zipXZ, zipDecompressor(openXZ))
	members := newSorter(w.readBatch)
	for _, file := range archive.File {
		if file.Mode().IsRegular() && !strings.HasSuffix(file.Name, `\`) {
			e := zipEntry(outer, file)
			members.batchFor(e).add(e)
		}
	}
	members.flush()
	return nil
}

func zipEntry(outer *entry, file *zip.File) *entry {
	// Windows PowerShell separates with backslashes.
	e := outer.child(strings.ReplaceAll(file.Name, `\`, "/"), file.Modified)
	if e.location.Foreign {
		return e
	}
	if file.Flags&zipEncryptedFlag != 0 {
		e.err = errEncrypted
		return e
	}
	e.open = func() (io.ReadCloser, error) {
		decoder, err := file.Open()
		if err != nil {
			return nil, explain("zip", err)
		}
		ahead := newReadAhead(e.meter.expanded(explainingReader{decoder: decoder, format: "zip"}))
		return zipMember{readAhead: ahead, decoder: decoder}, nil
	}
	return e
}

type zipMember struct {
	*readAhead
	decoder io.Closer
}

func (m zipMember) Close() error {
	m.close()
	return m.decoder.Close()
}

func zipDecompressor(open func(*bufio.Reader) (io.ReadCloser, error)) zip.Decompressor {
	return func(stored io.Reader) io.ReadCloser {
		decoder, err := open(bufio.NewReader(stored))
		if err != nil {
			return io.NopCloser(&stickyReader{err: err})
		}
		return decoder
	}
}
