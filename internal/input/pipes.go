package input

import (
	"io"

	"github.com/kubelogexporter/kubelog_exporter/internal/spool"
)

// maxKept bounds the temporary file that holds what a pipe gave.
const maxKept = 256 << 20

// Pipes keeps what pipes give, so that Read can be called again. The zero value is ready for use.
type Pipes struct {
	kept map[string]*keptPipe
}

// keptPipe is the copy of one pipe. A copy that cannot be made is only a reason not to read again.
type keptPipe struct {
	file   spool.File
	isLost bool
}

func (k *keptPipe) Write(data []byte) (int, error) {
	if k.isLost {
		return len(data), nil
	}
	_, err := k.file.Write(data)
	if err != nil || k.file.Size() > maxKept {
		k.isLost = true
		k.file.Close()
	}
	return len(data), nil
}

// open opens an entry. Of a pipe that it has opened before, it returns the copy.
func (p *Pipes) open(e *entry) (io.ReadCloser, error) {
	if p == nil || !e.piped {
		return e.open()
	}
	if kept := p.kept[e.name]; kept != nil {
		return io.NopCloser(kept.file.From(0)), nil
	}
	pipe, err := e.open()
	if err != nil {
		return nil, err
	}
	if p.kept == nil {
		p.kept = map[string]*keptPipe{}
	}
	p.kept[e.name] = &keptPipe{}
	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(pipe, p.kept[e.name]), pipe}, nil
}

// AreKept reports whether all that the pipes gave can be read again.
func (p *Pipes) AreKept() bool {
	for _, kept := range p.kept {
		if kept.isLost {
			return false
		}
	}
	return true
}

// Close frees the copies.
func (p *Pipes) Close() {
	for _, kept := range p.kept {
		kept.file.Close()
	}
}
