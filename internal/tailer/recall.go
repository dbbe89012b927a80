package tailer

import (
	"bufio"
	"io"
	"slices"
	"time"
)

// A log that is followed from its end is recalled from the files that were
// written within recallTime, as far back as recallSize reaches.
const (
	recallTime = time.Hour
	recallSize = 16 << 20
)

// preview shows the head of a run's oldest file, where its start-up banner is.
func (f *follower) preview(files listing, run int) {
	const previewSize = 256 << 10
	oldest := slices.IndexFunc(files, func(file *listedFile) bool { return file.run == run })
	if oldest < 0 {
		return
	}
	head, err := readPrefix(files[oldest], previewSize)
	if err == nil {
		f.consumer.Preview(Chunk{Data: head, Modified: files[oldest].stat.modified})
	}
}

// recall shows the end of what precedes a skipped file's position. After a
// rotation or a crash, the trouble of the last minutes is in the files before it.
func (f *follower) recall(files listing, skipped *openFile) {
	type part struct {
		file     *listedFile
		from, to int64
	}
	var parts []part
	room := int64(recallSize)
	last := slices.IndexFunc(files, func(file *listedFile) bool { return file.stat.id == skipped.stat.id })
	for i, file := range slices.Backward(files[:last+1]) {
		if room == 0 || file.compressed() || time.Since(file.stat.modified) > recallTime {
			break
		}
		to := file.stat.size
		if i == last {
			to = skipped.position.Offset
		}
		size := min(to, room)
		room -= size
		parts = append(parts, part{file: file, from: to - size, to: to})
	}
	for _, p := range slices.Backward(parts) {
		f.recallPart(p.file, p.from, p.to)
	}
}

// recallPart counts no fault, since none of these lines would have counted.
func (f *follower) recallPart(listed *listedFile, from, to int64) {
	file, err := openListed(listed)
	if err != nil {
		return
	}
	defer file.handle.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(file.handle, from, to-from), chunkSize)
	if from > 0 {
		// The first line has lost its head.
		_, _ = lines.ReadBytes('\n')
	}
	f.consumer.Recall(lines, listed.stat.modified)
}
