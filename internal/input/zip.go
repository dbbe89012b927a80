package input

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
)

const (
	zipMemberMagic     = "PK\x03\x04"
	zipDescriptorMagic = "PK\x07\x08"
	zipDirectoryMagic  = "PK\x01\x02"
	zipEndMagic        = "PK\x05\x06"

	zipEncrypted     = 1 << 0
	zipHasDescriptor = 1 << 3

	zipStored   = 0
	zipDeflated = 8
	zip64Field  = 1
)

func isZip(magic []byte) bool {
	return hasPrefix(magic, zipMemberMagic) || hasPrefix(magic, zipEndMagic)
}

// zipArchive goes by the header before each member. archive/zip needs the
// directory at the end, which a pipe cannot seek to and a cut file has lost.
type zipArchive struct {
	r       *bufio.Reader
	current *zipMember
}

// zipHeader is a local file header, after its magic number.
type zipHeader struct {
	Version, Flags, Method, Time, Date uint16
	CRC, StoredSize, Size              uint32
	NameLength, ExtraLength            uint16
}

func (a *zipArchive) next() (member, error) {
	for {
		if err := a.current.skip(); err != nil {
			return member{}, damaged("zip", err)
		}
		magic, err := a.r.Peek(len(zipMemberMagic))
		switch {
		case err != nil:
			return member{}, damaged("zip", err)
		case hasPrefix(magic, zipDirectoryMagic), hasPrefix(magic, zipEndMagic):
			if _, err := io.Copy(io.Discard, a.r); err != nil {
				return member{}, err
			}
			return member{}, io.EOF
		case !hasPrefix(magic, zipMemberMagic):
			return member{}, damaged("zip", errors.New("no member starts where the last one ended"))
		}
		m, err := a.open()
		if err != nil {
			return member{}, damaged("zip", err)
		}
		if !strings.HasSuffix(m.name, "/") {
			return m, nil
		}
	}
}

func (a *zipArchive) open() (member, error) {
	var h zipHeader
	_, _ = a.r.Discard(len(zipMemberMagic))
	if err := binary.Read(a.r, binary.LittleEndian, &h); err != nil {
		return member{}, err
	}
	variable := make([]byte, int(h.NameLength)+int(h.ExtraLength))
	if _, err := io.ReadFull(a.r, variable); err != nil {
		return member{}, err
	}
	// Windows PowerShell separates with backslashes.
	name := strings.ReplaceAll(string(variable[:h.NameLength]), `\`, "/")
	if h.Flags&zipEncrypted != 0 || h.Method != zipStored && h.Method != zipDeflated {
		return member{}, fmt.Errorf("%w: %s is encrypted, or compressed by a method other than deflate; unzip it first", errRefused, name)
	}

	m := &zipMember{archive: a.r, want: h.CRC}
	var stored io.Reader
	switch {
	case h.Flags&zipHasDescriptor == 0:
		m.stored = &io.LimitedReader{R: a.r, N: storedSize(h, variable[h.NameLength:])}
		stored = m.stored
	case h.Method == zipStored:
		stored = &untilDescriptor{r: a.r}
	default:
		// Deflate finds its own end, and reads no further from a bufio.Reader.
		stored = a.r
	}
	if m.content.r = stored; h.Method == zipDeflated {
		m.content.r = flate.NewReader(stored)
	}
	a.current = m
	modified := time.Date(1980+int(h.Date>>9), time.Month(h.Date>>5&15), int(h.Date&31), int(h.Time>>11), int(h.Time>>5&63), 0, 0, time.UTC)
	return member{decoded{m, "zip"}, name, modified}, nil
}

func storedSize(h zipHeader, extra []byte) int64 {
	for h.StoredSize == 1<<32-1 && len(extra) >= 20 {
		if binary.LittleEndian.Uint16(extra) == zip64Field {
			return int64(binary.LittleEndian.Uint64(extra[12:]))
		}
		extra = extra[min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra)):]
	}
	return int64(h.StoredSize)
}

// zipMember checks the content against its checksum.
type zipMember struct {
	archive *bufio.Reader
	// stored is nil if the sizes and the checksum follow the content, in a descriptor.
	stored    *io.LimitedReader
	content   sticky
	crc, want uint32
	ended     bool
}

var errZipChecksum = errors.New("wrong checksum")

func (m *zipMember) Read(p []byte) (int, error) {
	n, err := m.content.Read(p)
	m.crc = crc32.Update(m.crc, crc32.IEEETable, p[:n])
	if errors.Is(err, io.EOF) && !m.ended {
		m.ended = true
		m.content.err = m.end()
	}
	return n, m.content.err
}

func (m *zipMember) end() error {
	if m.stored == nil {
		const short, long = 12, 20
		if magic, _ := m.archive.Peek(len(zipDescriptorMagic)); hasPrefix(magic, zipDescriptorMagic) {
			_, _ = m.archive.Discard(len(magic))
		}
		// Its sizes have 32 or 64 bits, which only the next header tells for sure.
		descriptor, _ := m.archive.Peek(long + len(zipMemberMagic))
		if len(descriptor) < short {
			return io.ErrUnexpectedEOF
		}
		m.want = binary.LittleEndian.Uint32(descriptor)
		length := long
		if hasPrefix(descriptor[short:], zipMemberMagic) || hasPrefix(descriptor[short:], zipDirectoryMagic) {
			length = short
		}
		_, _ = m.archive.Discard(length)
	} else if _, err := m.archive.Peek(1); m.stored.N > 0 && err != nil {
		return io.ErrUnexpectedEOF
	}
	if m.crc != m.want {
		return errZipChecksum
	}
	return io.EOF
}

// skip goes to the next member, which damage to the content of this one need not prevent.
func (m *zipMember) skip() error {
	if m == nil {
		return nil
	}
	var rest io.Reader = m
	if m.stored != nil {
		rest = m.stored
	}
	if _, err := io.Copy(io.Discard, rest); !errors.Is(err, errZipChecksum) {
		return err
	}
	return nil
}

// untilDescriptor reads an uncompressed member of unknown size. It ends at the
// first descriptor that states the size read so far.
type untilDescriptor struct {
	r    *bufio.Reader
	size uint32
}

func (u *untilDescriptor) Read(p []byte) (int, error) {
	const sizeAt, shortest = 8, 16
	next, err := u.r.Peek(max(shortest, u.r.Buffered()))
	if errors.Is(err, io.EOF) {
		return 0, io.ErrUnexpectedEOF
	} else if err != nil {
		return 0, err
	}
	if hasPrefix(next, zipDescriptorMagic) && binary.LittleEndian.Uint32(next[sizeAt:]) == u.size {
		return 0, io.EOF
	}
	safe := min(len(p), len(next)-len(zipDescriptorMagic))
	if at := bytes.Index(next[1:safe+len(zipDescriptorMagic)], []byte(zipDescriptorMagic)); at >= 0 {
		safe = 1 + at
	}
	n, err := u.r.Read(p[:safe])
	u.size += uint32(n)
	return n, err
}
